"""What reading an instrument's file gives, whatever its format."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime

from analysis.colorimetry import Grid

SIMULATOR = "Tenter simulator"  # the instrument name that marks a record in a file as simulated
MAX_TEXT = 200
MAX_REFLECTANCE = 3.0  # Fluorescent dyes return more light than a perfect white at some wavelengths.

# Control characters, line breaks, stray surrogates, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]+")


class UnreadableFileError(ValueError):
    """The file as a whole cannot be read. The message says why."""


@dataclass(frozen=True)
class Spectrum:
    """One reflectance measurement. Implausible values or text unfit to store are a ValueError."""

    name: str
    place: str  # where it begins in its file: "line 12"
    grid: Grid
    reflectance: tuple[float, ...]  # fractions
    specular: str = ""  # "SCI" or "SCE"; like the rest, empty when unknown
    aperture: str = ""  # "LAV", "SAV", …
    uv: str = ""  # "included", "excluded", "calibrated" or "400 nm cut-off"
    instrument: str = ""
    serial: str = ""
    measured_at: datetime | None = None  # in UTC
    simulated: bool = False

    def __post_init__(self) -> None:
        if len(self.reflectance) != self.grid.count:
            raise ValueError(f"{len(self.reflectance)} values do not fit {self.grid.count} wavelengths")
        for band, value in enumerate(self.reflectance):
            if not 0 <= value <= MAX_REFLECTANCE:
                raise ValueError(
                    f"{100 * value:g} % at {self.grid.wavelengths[band]} nm is outside "
                    f"the plausible 0–{100 * MAX_REFLECTANCE:g} %"
                )
        for label in ("name", "instrument", "serial"):
            text = getattr(self, label)
            if len(text) > MAX_TEXT:
                raise ValueError(f"the {label} is longer than {MAX_TEXT} characters")
            if _UNPRINTABLE.search(text):
                raise ValueError(f"the {label} holds a control character")


@dataclass(frozen=True)
class Refusal:
    """A record that was not read, and why."""

    name: str  # empty if the record has none
    place: str
    cause: str


@dataclass(frozen=True)
class Export:
    """The records of one file, each list in file order."""

    spectra: list[Spectrum]
    refusals: list[Refusal]
    cautions: list[str] = field(default_factory=list)  # sentences on what was read but should be checked


def printable(text: str) -> str:
    """Text fit to store and show: trimmed, accents composed, and a space for anything unprintable."""
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub(" ", text)).strip()
