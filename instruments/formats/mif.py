"""X-Rite Color Master's MIF, after X-Rite's note "Color Master Transfer Formats".

A [STANDARD] or [SAMPLE] section names a colour. The [MEASUREMENT] after it has an ANGL line for each
geometry, in percent.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from analysis.colorimetry import Grid
from instruments.formats.numerals import from_percent, listed_numbers
from instruments.measurements import Export, Refusal, Spectrum, is_simulator, printable

GRID = Grid(start=400, step=10, count=31)
_GEOMETRIES = {"IN": "SCI", "EX": "SCE", "45": "45/0"}
_COLOURS = ("STANDARD", "SAMPLE")
_SIGN = re.compile(r"\[(?:FILE INFO|MEASUREMENT)\][ \t]*[\r\n]", re.IGNORECASE)


@dataclass
class _Section:
    header: str
    place: str
    entries: dict[str, str] = field(default_factory=dict)
    angles: list[tuple[str, str]] = field(default_factory=list)  # the place and text of each ANGL line


def recognises(text: str) -> bool:
    return bool(_SIGN.search(text))


def read(text: str) -> Export:
    export = Export()
    owner = end = _Section("", "")
    for section, following in pairwise([*_sections(text), end]):
        if section.header != "MEASUREMENT":
            owner = section
        name = owner.entries.get("NAME", "")
        if section.header in _COLOURS and following.header != "MEASUREMENT":
            export.refusals.append(Refusal(name, section.place, "no [MEASUREMENT] follows it"))
        elif section.header == "MEASUREMENT" and owner.header != "COLORANT":
            for place, values in section.angles or [(section.place, "")]:
                with export.refusing(name, place):
                    export.spectra.append(_spectrum(owner, section, place, values))
    return export


def _sections(text: str) -> Iterator[_Section]:
    section = _Section("", "line 1")
    for number, raw in enumerate(io.StringIO(text, newline=None), start=1):
        line = printable(raw)
        key, _, value = (part.strip() for part in line.partition("="))
        if line.startswith("["):
            yield section
            section = _Section(line.strip("[] ").upper(), f"line {number}")
        elif key.upper() == "ANGL":
            section.angles.append((f"line {number}", value))
        else:
            section.entries[key.upper()] = value
    yield section


def _spectrum(owner: _Section, measurement: _Section, place: str, values: str) -> Spectrum:
    if owner.header not in _COLOURS or not owner.entries.get("NAME"):
        raise ValueError("the measurement follows no [STANDARD] or [SAMPLE] with a NAME")
    angle, _, listed = values.partition(" ")
    if not listed:
        raise ValueError("there is no ANGL line with reflectance values")
    if angle.upper() not in _GEOMETRIES:
        raise ValueError(f"the angle “{angle[:20]}” is not In, Ex or 45")
    percent = listed_numbers(listed)
    if len(percent) != GRID.count:
        raise ValueError(f"ANGL holds {len(percent)} values, but 400–700 nm needs {GRID.count}")
    # A cut within the last value leaves the count right, but takes that value's exponent with it.
    *others, last = (bool(re.search(r"[eE][+-][0-9]{3}$", word)) for word in listed.split())
    if all(others) and not last:
        raise ValueError("ANGL is cut off in its last value")
    instrument = measurement.entries.get("INST", "")
    return Spectrum(
        name=owner.entries["NAME"],
        place=place,
        grid=GRID,
        reflectance=from_percent(percent, "MIF"),
        specular=_GEOMETRIES[angle.upper()],
        instrument=instrument,
        simulated=is_simulator(instrument),
        standard=owner.header == "STANDARD",
    )
