"""What the heading of a column means, however it is spelt."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from instruments.formats.numerals import number
from instruments.formats.table.layout import LAB

FEWEST_WAVELENGTHS = 8  # in a row or column, before it is taken for the wavelengths of spectra

# Each list is in order of preference.
_NAMES = (
    *("name", "samplename", "batchname", "trialname", "dataname", "colourname", "colorname", "shadename"),
    *("sample", "specimen", "batch", "trial", "shade", "colour", "color", "swatch", "patch", "label"),
    *("sampleid", "specimenid", "batchid", "id", "sampleno", "samplenumber", "code", "lot"),
)
_SPECULAR = ("specular", "specularcomponent", "specularmode", "scisce", "geometry")
_DETAILS = {
    "aperture": ("aperture",),
    "uv": ("uv", "uvfilter"),
    "instrument": ("instrument",),
    "serial": ("serial", "serialno", "serialnumber"),
    "measured_at": ("measuredat", "datetime", "timestamp"),
    "standard": ("standard",),
    "unit": ("unit", "units"),
}
_QUANTITY = r"(?:spectralnm|spectral|spec|reflectance|refl|ref|wavelength|wl|nm|λ|r)"
_BAND = re.compile(rf"{_QUANTITY}?([0-9]{{3,4}}(?:[.,][0-9]+)?)(?:nm)?(?:r|reflectance)?")
_WAVELENGTHS = re.compile(r"(?:wavelengths?|wl|lambda|λ)(?:in)?(?:nm)?|nm")
_UNIT = re.compile(r"(?:r|refl|reflectance)?(?:percent|fraction)?")
_AXIS = re.compile(r"(?:cielab|cie|lab)?([lab])(?:star|value)?")
_VIEWING_NOTE = re.compile(r"[(\[].*|(?:d[5-7][05]|tl84|f[0-9]+|(?<=[ *])[ac](?=/)).*")


def key(heading: str) -> str:
    """A heading without its case, spacing and punctuation."""
    return "".join(filter(str.isalnum, _folded(heading)))


@lru_cache(maxsize=4096)
def wavelength(heading: str) -> float | None:
    """The nanometres in "400", "400 nm", "R400", "%R 400", "SPECTRAL_NM_400" and the like."""
    band = _BAND.fullmatch(re.sub(r"[\s_%#@:()\[\]]|(?<=[a-z])-", "", _folded(heading)))
    value = number(band[1] if band else heading)
    return value if value and 190 <= value <= 2500 else None


def heads_wavelengths(heading: str) -> bool:
    return bool(_WAVELENGTHS.fullmatch(key(heading)))


def heads_names(heading: str) -> bool:
    return key(heading) in _NAMES


def heads_specular(heading: str) -> bool:
    return key(heading) in _SPECULAR


def is_unit(cell: str) -> bool:
    """Whether a cell says no more than "%" or "Reflectance"."""
    return bool(_UNIT.fullmatch(key(cell)))


def is_heading_row(cells: Sequence[str]) -> bool:
    """Whether a row heads spectra or CIELAB in rows."""
    words = [cell for cell in cells if (value := number(cell)) is None or value >= 190]
    bands = sum(wavelength(cell) is not None for cell in words)
    return bands >= FEWEST_WAVELENGTHS or set(LAB) <= set(map(_axis, words))


def roles_of(headings: Sequence[str]) -> list[str]:
    """The role that each heading declares. One that two columns claim is given to both."""
    roles = ["reflectance" if wavelength(heading) else "ignore" for heading in headings]
    if roles.count("reflectance") < FEWEST_WAVELENGTHS:
        roles = [_axis(heading) or "ignore" for heading in headings]
        # Beside b*, a plain B is the blue of RGB, or Hunter's b.
        starred = {role for role, heading in zip(roles, headings, strict=True) if "*" in heading}
        roles = [
            "ignore" if role in starred and "*" not in heading else role
            for role, heading in zip(roles, headings, strict=True)
        ]
    keys = [key(heading) for heading in headings]
    for role, spellings in (("name", _NAMES), ("specular", _SPECULAR)):
        if spelling := next((spelling for spelling in spellings if spelling in keys), None):
            roles = [role if each == spelling else other for each, other in zip(keys, roles, strict=True)]
    return roles


def detail_columns(headings: Sequence[str]) -> dict[str, int]:
    """Where the conditions of measurement are. These are known by heading alone, and need no role."""
    columns = {key(heading): column for column, heading in enumerate(headings)}
    return {detail: columns[each] for detail, keys in _DETAILS.items() for each in keys if each in columns}


def viewing_columns(headings: Sequence[str]) -> list[int]:
    words = re.compile("illum|illobs|observer|viewing|condition|lightsource")
    return [column for column, heading in enumerate(headings) if words.search(key(heading))]


def _axis(heading: str) -> str:
    axis = _AXIS.fullmatch(key(_VIEWING_NOTE.sub("", _folded(heading))))
    if not axis or "hunter" in heading.casefold() or "∆" in heading:
        return ""
    return axis[1].replace("l", "L")


def _folded(heading: str) -> str:
    return unicodedata.normalize("NFKC", heading).casefold()
