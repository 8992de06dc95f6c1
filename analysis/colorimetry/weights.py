"""Tristimulus weighting factors by ASTM E308, fitted to an instrument's wavelengths."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from analysis.arrays import Floats
from analysis.colorimetry.grid import Grid

# Our names, and colour-science's.
ILLUMINANTS = {"D65": "D65", "D50": "D50", "A": "A", "F2": "FL2", "F11": "FL11"}
OBSERVERS = {10: "CIE 1964 10 Degree Standard Observer", 2: "CIE 1931 2 Degree Standard Observer"}

FIRST, LAST = 360, 780  # the range of the practice, in nm
TABLE = Path(__file__).with_name("e308_weights.npz")  # written by the derivation module


@lru_cache(maxsize=256)
def tristimulus_weights(grid: Grid, illuminant: str = "D65", observer: int = 10) -> Floats:
    """The read-only (bands, 3) matrix that takes reflectance to XYZ, with Y = 100 for a perfect white."""
    if illuminant not in ILLUMINANTS:
        raise ValueError(f"unknown illuminant {illuminant!r}; use one of {', '.join(ILLUMINANTS)}")
    if observer not in OBSERVERS:
        raise ValueError(f"unknown observer {observer!r}; use 10 or 2")

    if grid.step == 20:
        finer = Grid(grid.start, 10, 2 * grid.count - 1)
        weights = _midpoint_interpolation(grid.count).T @ tristimulus_weights(finer, illuminant, observer)
    else:
        # The weight of a wavelength that was not measured goes to the nearest one that was.
        wavelengths = np.arange(FIRST, LAST + 1, grid.step)
        nearest = np.clip((wavelengths - grid.start) // grid.step, 0, grid.count - 1)
        weights = np.zeros((grid.count, 3))
        with np.load(TABLE) as table:
            np.add.at(weights, nearest, table[table_name(grid.step, illuminant, observer)])
    weights.setflags(write=False)
    return weights


def table_name(step: int, illuminant: str, observer: int) -> str:
    return f"{illuminant}-{observer}-{step}nm"


def _midpoint_interpolation(count: int) -> Floats:
    """The matrix that takes 20 nm readings to 10 nm: cubic midpoints, and quadratic ones at the ends."""
    known = np.eye(count)
    extrapolate = np.array([3, -3, 1])
    padded = np.vstack([extrapolate @ known[:3], known, extrapolate @ known[:-4:-1]])
    matrix = np.empty((2 * count - 1, count))
    matrix[::2] = known
    matrix[1::2] = (9 * (padded[1:-2] + padded[2:-1]) - (padded[:-3] + padded[3:])) / 16
    return matrix
