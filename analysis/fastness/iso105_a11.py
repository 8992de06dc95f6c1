"""ISO 105-A11: the staining formula for digital imaging, built on CIEDE2000."""

import numpy as np
from numpy.typing import ArrayLike

from analysis.colorimetry.difference import ciede2000_parts
from analysis.fastness.grades import Ratings, nearest_half_step


def rate(reference: ArrayLike, tested: ArrayLike) -> Ratings:
    """ΔE_GRS, the rating GRS and its grade, from unstained and stained CIELAB.

    ΔL00 is the weighted ΔL′/S_L with k_L = 1, the reading that gives each ISO 105-A03 step its own grade.
    """
    lightness, chromatic = ciede2000_parts(reference, tested)
    difference = np.hypot(lightness, chromatic) - 0.423 * chromatic
    value = np.clip(2.474 * (1 + np.exp(-0.191 * difference)) - 0.061 * difference, 1, 5)
    return Ratings(difference, value, nearest_half_step(value))
