"""ISO 105-A04: instrumental assessment of the staining of adjacent fabrics."""

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import floats
from analysis.colorimetry import delta_e_ab
from analysis.colorimetry.cielab import components
from analysis.fastness.grades import Ratings, nearest_half_step


def rate(reference: ArrayLike, tested: ArrayLike) -> Ratings:
    """ΔE_GS, the staining-scale rating SSR and its grade, from unstained and stained CIELAB."""
    _, da, db = components(floats(tested) - floats(reference))
    difference = delta_e_ab(reference, tested) - 0.4 * np.hypot(da, db)
    with np.errstate(divide="ignore"):  # No difference gives infinity, and so takes the linear branch.
        logarithmic = 6.1 - 1.45 * np.log(difference)
    value = np.clip(np.where(logarithmic > 4, 5 - 0.23 * difference, logarithmic), 1, 5)
    return Ratings(difference, value, nearest_half_step(value))
