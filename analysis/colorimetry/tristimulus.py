"""Reflectance to XYZ and CIELAB, as one matrix product."""

from numpy.typing import ArrayLike

from analysis.arrays import Floats, floats
from analysis.colorimetry.cielab import xyz_to_lab
from analysis.colorimetry.grid import Grid
from analysis.colorimetry.weights import tristimulus_weights


def spectra_to_xyz(reflectance: ArrayLike, grid: Grid, illuminant: str = "D65", observer: int = 10) -> Floats:
    spectra = floats(reflectance)
    if spectra.shape[-1:] != (grid.count,):
        raise ValueError(f"the grid has {grid.count} wavelengths, but the spectra are shaped {spectra.shape}")
    return spectra @ tristimulus_weights(grid, illuminant, observer)


def spectra_to_lab(reflectance: ArrayLike, grid: Grid, illuminant: str = "D65", observer: int = 10) -> Floats:
    xyz = spectra_to_xyz(reflectance, grid, illuminant, observer)
    return xyz_to_lab(xyz, white_point(grid, illuminant, observer))


def white_point(grid: Grid, illuminant: str = "D65", observer: int = 10) -> Floats:
    """XYZ of the perfect diffuser by the sample's own weights, so that a flat spectrum is exactly neutral."""
    return floats(tristimulus_weights(grid, illuminant, observer).sum(axis=0))
