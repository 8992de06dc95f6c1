"""What reading an instrument's file gives, whatever its format."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from analysis.colorimetry import Grid

SIMULATOR = "Tenter simulator"  # the instrument name that marks a record in a file as simulated
MAX_TEXT = 200
MAX_REFLECTANCE = 3.0  # Fluorescent dyes return more light than a perfect white at some wavelengths.
MAX_LIGHTNESS = 152  # the L* of that reflectance
MAX_OPPONENT = 200  # of a* and b*, either way; no surface colour comes near it

# Control characters, line breaks, stray surrogates, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]+")


class UnreadableFileError(ValueError):
    """The file as a whole cannot be read. The message says why."""


@dataclass(frozen=True)
class Spectrum:
    """One reflectance measurement. Implausible values or text unfit to store are a ValueError."""

    name: str
    place: str  # where it begins in its file: "line 12"
    grid: Grid
    reflectance: tuple[float, ...]  # fractions
    specular: str = ""  # "SCI", "SCE" or "45/0"; like the rest, empty when unknown
    aperture: str = ""  # "LAV", "SAV", …
    uv: str = ""  # "included", "excluded", "calibrated" or "400 nm cut-off"
    instrument: str = ""
    serial: str = ""
    measured_at: datetime | None = None  # in UTC
    simulated: bool = False
    standard: bool = False  # a standard or target, as against a batch or sample

    def __post_init__(self) -> None:
        if len(self.reflectance) != self.grid.count:
            raise ValueError(f"{len(self.reflectance)} values do not fit {self.grid.count} wavelengths")
        for band, value in enumerate(self.reflectance):
            if not 0 <= value <= MAX_REFLECTANCE:
                raise ValueError(
                    f"{100 * value:g} % at {self.grid.wavelengths[band]} nm is outside "
                    f"the plausible 0–{100 * MAX_REFLECTANCE:g} %"
                )
        _check_text(self)

    @property
    def marked_instrument(self) -> str:
        """The instrument as a file must name it. No format has another place for the simulated mark."""
        return SIMULATOR if self.simulated else self.instrument


@dataclass(frozen=True)
class Colour:
    """A measurement that a file gives only as CIELAB. The other fields are those of a Spectrum."""

    name: str
    place: str
    lab: tuple[float, float, float]
    viewing: str = ""  # "D65/10"; "D65/?" or "?/10" if the file gives only half, and empty if neither
    specular: str = ""
    aperture: str = ""
    uv: str = ""
    instrument: str = ""
    serial: str = ""
    measured_at: datetime | None = None
    simulated: bool = False
    standard: bool = False

    def __post_init__(self) -> None:
        lightness, a, b = self.lab
        if not 0 <= lightness <= MAX_LIGHTNESS:
            raise ValueError(f"L* {lightness:g} is outside the plausible 0–{MAX_LIGHTNESS}")
        for label, value in (("a*", a), ("b*", b)):
            if not abs(value) <= MAX_OPPONENT:
                raise ValueError(f"{label} {value:g} is outside the plausible ±{MAX_OPPONENT}")
        _check_text(self)


@dataclass(frozen=True)
class Refusal:
    """A record that was not read, and why."""

    name: str  # empty if the record has none
    place: str
    cause: str


@dataclass(frozen=True)
class Export:
    """The records of one file, each list in file order."""

    spectra: list[Spectrum | Colour] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)  # sentences on what was read but should be checked

    @contextmanager
    def refusing(self, name: str, place: str) -> Iterator[None]:
        """Read one record within this. A ValueError refuses that record, and spares the rest."""
        try:
            yield
        except ValueError as damage:
            self.refusals.append(Refusal(printable(name[:MAX_TEXT]), place, printable(str(damage))))

    def extend(self, other: "Export") -> None:
        self.spectra.extend(other.spectra)
        self.refusals.extend(other.refusals)
        self.cautions.extend(other.cautions)


def is_simulator(instrument: str) -> bool:
    return instrument.casefold() == SIMULATOR.casefold()


def printable(text: str) -> str:
    """Text fit to store and show: trimmed, accents composed, and a space for anything unprintable."""
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub(" ", text)).strip()


def _check_text(record: Spectrum | Colour) -> None:
    for label in ("name", "instrument", "serial"):
        text = getattr(record, label)
        if len(text) > MAX_TEXT:
            raise ValueError(f"the {label} is longer than {MAX_TEXT} characters")
        if _UNPRINTABLE.search(text):
            raise ValueError(f"the {label} holds a control character")
