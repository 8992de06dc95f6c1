"""ISO 105-A05: instrumental assessment of change in colour."""

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats, floats
from analysis.colorimetry.cielab import lch_differences, midpoint_lch
from analysis.fastness.grades import Ratings

BY_TABLE = "the table of ΔE_F limits"

# The ΔE_F at which grades 4-5, 4, … 1 begin: midway between the steps of the ISO 105-A02 grey scale.
_LIMITS = (0.40, 1.25, 2.10, 2.95, 4.10, 5.80, 8.20, 11.60)


def rate(reference: ArrayLike, tested: ArrayLike) -> Ratings:
    """ΔE_F, the grey-scale rating GS_c and the grade, from original and tested CIELAB.

    The grade comes from the table, which in narrow bands differs from rounding GS_c.
    """
    difference = _delta_e_f(reference, tested)
    with np.errstate(divide="ignore"):  # No difference takes the linear branch.
        value = np.where(difference <= 3.4, 5 - difference / 1.7, 5 - np.log2(difference / 0.85))
    # Rounded so that 41.6 − 41.2 is on the limit of 0.40, whichever way the subtraction errs.
    steps_down = np.digitize(np.round(difference, 9), _LIMITS)
    grade = np.where(np.isnan(difference), np.nan, 5 - steps_down / 2)
    return Ratings(difference, np.clip(value, 1, 5), floats(grade))


def _delta_e_f(reference: ArrayLike, tested: ArrayLike) -> Floats:
    dl, dc, dh = lch_differences(reference, tested)
    _, chroma, hue = midpoint_lch(reference, tested)
    from_blue = (hue - 280 + 180) % 360 - 180
    d = dc * chroma * np.exp(-((from_blue / 30) ** 2)) / 100
    dc_f = (dc - d) / (1 + (20 * chroma / 1000) ** 2)
    dh_f = (dh - d) / (1 + (10 * chroma / 1000) ** 2)
    return np.sqrt(dl**2 + dc_f**2 + dh_f**2)
