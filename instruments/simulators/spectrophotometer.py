"""Simulated readings of dyed cotton, by single-constant Kubelka-Munk theory with smooth absorption bands.

A reading's noise is seeded by its name, so the same call always gives the same spectrum.
"""

from zlib import crc32

import numpy as np

from analysis.arrays import Floats, floats
from analysis.colorimetry import Grid, spectra_to_lab
from analysis.fastness import FORMULAE
from instruments.adapter import Specimen
from instruments.measurements import SIMULATOR, Spectrum

GRID = Grid(start=400, step=10, count=31)
_NOISE = 0.0005  # of the reading: a repeatability of a few hundredths of ΔE*ab, as on a bench instrument
_SURFACE = 0.012  # light that the fibres reflect before it meets any dye


def _band(peak: float, width: float) -> Floats:
    return floats(np.exp(-0.5 * ((GRID.wavelengths - peak) / width) ** 2))


# K/S of bleached cotton, and of a unit of each dye.
_COTTON = 0.008 + 0.022 * _band(380, 50)
_YELLOW = _band(420, 38) + 0.002 * _band(500, 90)
_ORANGE = _band(480, 38) + 0.55 * _band(405, 40)
_RED = _band(540, 26) + 0.6 * _band(500, 32) + 0.15 * _band(410, 45)
_BLUE = _band(615, 42) + 0.3 * _band(545, 45) + 0.1 * _band(400, 50)
_TURQUOISE = _band(665, 32) + 0.6 * _band(612, 30) + 0.2 * _band(380, 28)
_NAVY = _band(600, 52) + 0.36 * _band(495, 55) + 0.22 * _band(395, 45)

_DYEINGS = {
    "Navy": 12 * _NAVY + 12 * _BLUE + 1.5 * _RED,
    "Scarlet": 13 * _RED + 11 * _ORANGE + 0.03 * _NAVY,
    "Bottle green": 12 * _YELLOW + 6 * _NAVY + 7 * _TURQUOISE,
    "Black": 36 * _NAVY + 17 * _ORANGE + 14 * _YELLOW + 6 * _RED + 10 * _TURQUOISE,
    "Mustard": 8 * _YELLOW + 0.9 * _ORANGE + 0.25 * _NAVY + 0.15 * _RED,
    "Burgundy": 16 * _RED + 7 * _ORANGE + 4 * _YELLOW + 2.6 * _NAVY,
    "Royal blue": 11 * _BLUE + 0.6 * _RED,
    "Teal": 8 * _TURQUOISE + 2 * _NAVY + 1.8 * _YELLOW,
    "Olive": 7 * _YELLOW + 2.4 * _NAVY + 1.2 * _ORANGE + 0.6 * _TURQUOISE,
    "Rust": 8 * _ORANGE + 5 * _YELLOW + 2.4 * _RED + 0.7 * _NAVY,
    "Plum": 6 * _RED + 3.2 * _NAVY + 1.2 * _YELLOW,
    "Charcoal": 6.5 * _NAVY + 2.4 * _ORANGE + 2.4 * _YELLOW + 0.8 * _RED + 2 * _TURQUOISE,
}
SHADES = tuple(_DYEINGS)


def reading_of(specimen: Specimen, name: str) -> Spectrum:
    """A reading of whatever is presented. The same specimen always has the same shade and grade."""
    shade = specimen.colourway
    if shade not in SHADES:
        shade = SHADES[crc32(shade.encode()) % len(SHADES)]
    worst, best = (2.0, 3.5) if "Wet" in specimen.label else (3.6, 4.8)
    grade = np.random.default_rng(crc32(specimen.label.encode())).uniform(worst, best)
    match specimen.what:
        case "unstained":
            return white_cloth(name)
        case "stained":
            return stained_cloth(name, shade, grade)
        case "faded":
            return faded_fabric(name, shade, grade)
        case _:
            return fabric(name, shade)


def fabric(name: str, shade: str) -> Spectrum:
    """Cotton dyed to one of SHADES."""
    return _reading(name, _reflectance(_dye(shade)))


def white_cloth(name: str) -> Spectrum:
    """An unstained rubbing cloth or adjacent fabric."""
    return _reading(name, _reflectance(0.0))


def stained_cloth(name: str, shade: str, grade: float) -> Spectrum:
    """A white cloth that has taken up enough of the shade's dyes to get this grade by ISO 105-A04."""
    taken_up = np.append(0, np.geomspace(1e-5, 1, 2000))
    return _reading(name, _first_at(grade, "A04", _reflectance(np.outer(taken_up, _dye(shade)))))


def faded_fabric(name: str, shade: str, grade: float) -> Spectrum:
    """The fabric after losing enough dye to get this grade by ISO 105-A05."""
    remaining = np.geomspace(1, 0.02, 2000)
    return _reading(name, _first_at(grade, "A05", _reflectance(np.outer(remaining, _dye(shade)))))


def _dye(shade: str) -> Floats:
    if shade not in _DYEINGS:
        raise ValueError(f"unknown shade {shade!r}; use one of {', '.join(SHADES)}")
    return _DYEINGS[shade]


def _reflectance(dye: Floats | float) -> Floats:
    k_over_s = _COTTON + dye
    return floats(_SURFACE + (1 - _SURFACE) * (1 + k_over_s - np.sqrt(k_over_s**2 + 2 * k_over_s)))


def _first_at(grade: float, formula: str, series: Floats) -> Floats:
    """The first of a series of ever more changed spectra that rates as low as `grade` against its start."""
    if not 1 <= grade <= 5:
        raise ValueError(f"a grade is from 1 to 5, not {grade}")
    lab = spectra_to_lab(series, GRID)
    return floats(series[FORMULAE[formula].rate(lab[0], lab).value <= grade][0])


def _reading(name: str, reflectance: Floats) -> Spectrum:
    gain = np.random.default_rng(crc32(name.encode())).normal(1, _NOISE, GRID.count)
    return Spectrum(
        name=name,
        place="",
        grid=GRID,
        reflectance=tuple(np.round(reflectance * gain, 5).tolist()),
        specular="SCI",
        aperture="LAV",
        uv="included",
        instrument=SIMULATOR,
        simulated=True,
    )
