"""Tristimulus weighting factors by ASTM E308, derived from the CIE tables in colour-science."""

import threading
import warnings
from functools import cache, lru_cache
from importlib import import_module
from types import ModuleType

import numpy as np

from analysis.arrays import Floats, floats
from analysis.colorimetry.grid import Grid

# Our names, and colour-science's.
ILLUMINANTS = {"D65": "D65", "D50": "D50", "A": "A", "F2": "FL2", "F11": "FL11"}
OBSERVERS = {10: "CIE 1964 10 Degree Standard Observer", 2: "CIE 1931 2 Degree Standard Observer"}

_FIRST, _LAST = 360, 780  # the range of the practice, in nm
_importing = threading.Lock()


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
        wavelengths = np.arange(_FIRST, _LAST + 1, grid.step)
        nearest = np.clip((wavelengths - grid.start) // grid.step, 0, grid.count - 1)
        weights = np.zeros((grid.count, 3))
        np.add.at(weights, nearest, _full_range_weights(grid.step, illuminant, observer))
    weights.setflags(write=False)
    return weights


def _full_range_weights(step: int, illuminant: str, observer: int) -> Floats:
    colour = _colour_science()
    every_nm = colour.SpectralShape(_FIRST, _LAST, 1)
    matching = colour.MSDS_CMFS[OBSERVERS[observer]].copy().trim(every_nm)
    # Straight lines between its 5 nm values would broaden a fluorescent lamp's peaks and shift its white.
    interpolator = colour.SpragueInterpolator if illuminant.startswith("F") else colour.LinearInterpolator
    power = colour.SDS_ILLUMINANTS[ILLUMINANTS[illuminant]].copy().align(every_nm, interpolator)
    if step == 10:
        # Sampling every 10 nm would miss the lines of a fluorescent lamp; ASTM E2022 shares them out.
        weights = colour.colorimetry.tristimulus_weighting_factors_ASTME2022(
            matching, power, colour.SpectralShape(_FIRST, _LAST, step)
        )
    else:
        weights = (power.values[:, np.newaxis] * matching.values)[::step]
    return floats(100 * weights / weights[:, 1].sum())


def _midpoint_interpolation(count: int) -> Floats:
    """The matrix that takes 20 nm readings to 10 nm: cubic midpoints, and quadratic ones at the ends."""
    known = np.eye(count)
    extrapolate = np.array([3, -3, 1])
    padded = np.vstack([extrapolate @ known[:3], known, extrapolate @ known[:-4:-1]])
    matrix = np.empty((2 * count - 1, count))
    matrix[::2] = known
    matrix[1::2] = (9 * (padded[1:-2] + padded[2:-1]) - (padded[:-3] + padded[3:])) / 16
    return matrix


@cache
def _colour_science() -> ModuleType:
    """Import late, since it takes seconds, and undo its changes to warning filters and NumPy's printing."""
    with _importing, warnings.catch_warnings(action="ignore"), np.printoptions():
        return import_module("colour")
