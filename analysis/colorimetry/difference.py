"""Colour differences between CIELAB values. CMC and CIE94 are asymmetric: the reference sets the weights."""

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats, floats
from analysis.colorimetry.cielab import components, lab_to_lch, lch_differences, midpoint_lch


def delta_e_ab(reference: ArrayLike, tested: ArrayLike) -> Floats:
    """ΔE*ab (ISO/CIE 11664-4)."""
    return _length(*components(floats(tested) - floats(reference)))


def delta_e_cmc(reference: ArrayLike, tested: ArrayLike, l: float = 2, c: float = 1) -> Floats:  # noqa: E741
    """CMC(l:c) (ISO 105-J03)."""
    lightness, chroma, hue = components(lab_to_lch(reference))
    s_l = np.where(lightness < 16, 0.511, 0.040975 * lightness / (1 + 0.01765 * lightness))
    s_c = 0.0638 * chroma / (1 + 0.0131 * chroma) + 0.638
    f = np.sqrt(chroma**4 / (chroma**4 + 1900))
    t = np.where(
        (hue >= 164) & (hue <= 345),
        0.56 + np.abs(0.2 * _cos(hue + 168)),
        0.36 + np.abs(0.4 * _cos(hue + 35)),
    )
    s_h = s_c * (f * t + 1 - f)
    dl, dc, dh = lch_differences(reference, tested)
    return _length(dl / (l * s_l), dc / (c * s_c), dh / s_h)


def delta_e_94(reference: ArrayLike, tested: ArrayLike, *, textiles: bool = False) -> Floats:
    """CIE94 (CIE 116), under its reference conditions or with the constants customary for textiles."""
    k_l, k_1, k_2 = (2, 0.048, 0.014) if textiles else (1, 0.045, 0.015)
    _, chroma, _ = components(lab_to_lch(reference))
    dl, dc, dh = lch_differences(reference, tested)
    return _length(dl / k_l, dc / (1 + k_1 * chroma), dh / (1 + k_2 * chroma))


def delta_e_2000(reference: ArrayLike, tested: ArrayLike, *, k_l: float = 1) -> Floats:
    """CIEDE2000 (ISO/CIE 11664-6)."""
    lightness, chromatic = ciede2000_parts(reference, tested)
    return np.hypot(lightness / k_l, chromatic)


def ciede2000_parts(reference: ArrayLike, tested: ArrayLike) -> tuple[Floats, Floats]:
    """CIEDE2000 as two sides of a right angle: ΔL′/S_L, and all that chroma and hue contribute."""
    _, chroma, _ = midpoint_lch(reference, tested)
    one_plus_g = 1.5 - _vividness(chroma) / 2
    stretch = np.stack(np.broadcast_arrays(1.0, one_plus_g, 1.0), axis=-1)
    primed = floats(reference) * stretch, floats(tested) * stretch

    # The standard's special mean hue for a neutral colour is left out: it only ever weights a ΔH′ of zero.
    lightness, chroma, hue = midpoint_lch(*primed)
    t = 1 - 0.17 * _cos(hue - 30) + 0.24 * _cos(2 * hue) + 0.32 * _cos(3 * hue + 6) - 0.2 * _cos(4 * hue - 63)
    s_l = 1 + 0.015 * (lightness - 50) ** 2 / np.sqrt(20 + (lightness - 50) ** 2)
    s_c = 1 + 0.045 * chroma
    s_h = 1 + 0.015 * chroma * t
    r_t = -2 * _vividness(chroma) * np.sin(np.radians(60 * np.exp(-(((hue - 275) / 25) ** 2))))

    dl, dc, dh = lch_differences(*primed)
    dl, dc, dh = dl / s_l, dc / s_c, dh / s_h
    return dl, np.sqrt(dc**2 + dh**2 + r_t * dc * dh)


def _vividness(chroma: Floats) -> Floats:
    return np.sqrt(chroma**7 / (chroma**7 + 25.0**7))


def _cos(degrees: Floats) -> Floats:
    return np.cos(np.radians(degrees))


def _length(x: Floats, y: Floats, z: Floats) -> Floats:
    return np.sqrt(x**2 + y**2 + z**2)
