"""Swatch colours for a screen (IEC 61966-2-1)."""

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats, floats
from analysis.colorimetry.cielab import components
from analysis.colorimetry.grid import Grid
from analysis.colorimetry.tristimulus import spectra_to_xyz, white_point

_XYZ_TO_RGB = np.array([[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]])
_WHITE = np.linalg.solve(_XYZ_TO_RGB, np.ones(3))


def spectra_to_srgb(reflectance: ArrayLike, grid: Grid) -> Floats:
    """Encoded sRGB from 0 to 1, under sRGB's own D65 and 2° observer. Colours out of gamut are clipped."""
    white = _XYZ_TO_RGB @ white_point(grid, "D65", 2)
    return _encoded(spectra_to_xyz(reflectance, grid, "D65", 2) @ _XYZ_TO_RGB.T / white)


def spectra_to_hex(reflectance: ArrayLike, grid: Grid) -> list[str]:
    """A CSS colour such as "#1f2a44" for each row."""
    return _hex(spectra_to_srgb(reflectance, grid))


def lab_to_hex(lab: ArrayLike) -> list[str]:
    """A CSS colour for each D65/10° colour. With no spectrum to go by, the 2° observer is taken to agree."""
    lightness, a, b = components(lab)
    y = (lightness + 16) / 116
    roots = np.stack([y + a / 500, y, y - b / 200], axis=-1)
    ratios = np.where(roots > 24 / 116, roots**3, 108 / 841 * (roots - 16 / 116))
    return _hex(_encoded(ratios * _WHITE @ _XYZ_TO_RGB.T))


def _encoded(linear: Floats) -> Floats:
    linear = np.clip(linear, 0, 1)
    return floats(np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055))


def _hex(srgb: Floats) -> list[str]:
    levels = np.rint(255 * srgb).astype(np.uint8)
    return [f"#{rgb.tobytes().hex()}" for rgb in levels.reshape(-1, 3)]
