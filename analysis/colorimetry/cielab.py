"""The CIELAB space and its polar form (ISO/CIE 11664-4)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.arrays import Floats, floats


def components(colours: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """The three coordinates of colours shaped (..., 3)."""
    array = floats(colours)
    if array.shape[-1:] != (3,):
        raise ValueError(f"a colour has three coordinates, but these are shaped {array.shape}")
    return array[..., 0], array[..., 1], array[..., 2]


def xyz_to_lab(xyz: ArrayLike, white: ArrayLike) -> Floats:
    ratio = floats(xyz) / floats(white)
    x, y, z = components(np.where(ratio > (24 / 116) ** 3, np.cbrt(ratio), 841 / 108 * ratio + 16 / 116))
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def lab_to_lch(lab: ArrayLike) -> Floats:
    """Lightness, chroma, and hue angle in degrees from 0 to 360."""
    lightness, a, b = components(lab)
    return np.stack([lightness, np.hypot(a, b), np.degrees(np.arctan2(b, a)) % 360], axis=-1)


def lch_differences(reference: ArrayLike, tested: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """ΔL*, ΔC* and the signed ΔH* between CIELAB colours, tested minus reference."""
    l1, c1, h1 = components(lab_to_lch(reference))
    l2, c2, h2 = components(lab_to_lch(tested))
    turn = h2 - h1
    turn = np.where(_beyond_half_turn(turn), turn - np.copysign(360, turn), turn)
    return l2 - l1, c2 - c1, 2 * np.sqrt(c1 * c2) * np.sin(np.radians(turn / 2))


def midpoint_lch(reference: ArrayLike, tested: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """Mean lightness, chroma and hue of two CIELAB colours, the hue along the shorter arc."""
    l1, c1, h1 = components(lab_to_lch(reference))
    l2, c2, h2 = components(lab_to_lch(tested))
    hue = (h1 + h2) / 2 + 180 * _beyond_half_turn(h2 - h1)
    return (l1 + l2) / 2, (c1 + c2) / 2, hue % 360


def _beyond_half_turn(degrees: Floats) -> NDArray[np.bool_]:
    # Exactly opposite hues must fall on the near side, whichever way their angles were rounded.
    return np.abs(degrees) > 180 + 1e-9
