"""From QTX records to spectra. What cannot be read without guessing is refused, with its cause."""

import re
from datetime import UTC, datetime

from analysis.colorimetry import Grid
from instruments.formats.numerals import NUMBER, from_percent
from instruments.formats.qtx.records import Record, records, tidy
from instruments.formats.qtx.viewing import parse_viewing
from instruments.measurements import Export, Spectrum, is_simulator

_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,10})(?:\.0*)?")
_PLAUSIBLE_TIMES = range(315_532_800, 4_102_444_800)  # Unix seconds, from 1980 to 2100


def read(text: str) -> Export:
    export = Export()
    for record in records(text):
        place = f"line {record.line}"
        with export.refusing(_name_if_any(record), place):
            export.spectra.append(_spectrum(record, place))
    return export


def _spectrum(record: Record, place: str) -> Spectrum:
    prefix = record.prefix
    if prefix == "BAT_" and ("STD_R" in record.entries or "STD_REFLPOINTS" in record.entries):
        raise ValueError("a standard and a batch are mixed in one section; a section header may be missing")
    name = record.text(f"{prefix}NAME")
    if not name:
        raise ValueError(f"{prefix}NAME is missing")
    viewing = parse_viewing(record.text(f"{prefix}VIEWING"))
    cells = _cells(record, f"{prefix}R")
    grid = Grid(
        start=_whole_number(record, f"{prefix}REFLLOW"),
        step=_whole_number(record, f"{prefix}REFLINTERVAL"),
        count=_points(record, f"{prefix}REFLPOINTS", held=len(cells)),
    )
    instrument = record.text(f"{prefix}INST_TYPE")
    return Spectrum(
        name=name,
        place=place,
        grid=grid,
        reflectance=from_percent([float(cell) for cell in cells], "QTX"),
        specular=viewing.specular,
        aperture=viewing.aperture,
        uv=viewing.uv,
        instrument=instrument,
        serial=record.text(f"{prefix}INSTRUMENT_SERIAL_NO"),
        measured_at=_time(record.text(f"{prefix}DATETIME")),
        simulated=is_simulator(instrument),
        standard=prefix == "STD_",
    )


def _name_if_any(record: Record) -> str:
    occurrences = record.entries.get(f"{record.prefix}NAME")
    return tidy(occurrences[0][0]) if occurrences else ""


def _cells(record: Record, key: str) -> list[str]:
    """The values as written, each of them a number."""
    # Mail programs wrap a line even within a number. If a break swallowed a comma, the count will show it.
    written = "".join(record.lines(key))
    if not written.strip(", "):
        raise ValueError(f"there are no reflectance values in {key}")
    if ";" in written:
        raise ValueError(f"{key} has semicolons; export with commas between values and a decimal point")
    cells = [cell.strip() for cell in written.rstrip(", ").split(",")]
    for position, cell in enumerate(cells, start=1):
        if not NUMBER.fullmatch(cell):
            raise ValueError(f"value {position} of {key}, “{tidy(cell[:20])}”, is not a number")
    if not written.endswith(",") and _last_is_cut(cells, ends_file=record.open_ended == key):
        raise ValueError(f"{key} seems cut off at “{cells[-1][:20]}”; if that value is complete, add a comma")
    return cells


def _last_is_cut(cells: list[str], *, ends_file: bool) -> bool:
    """A cut within the last value leaves the count right, so only its missing digits give it away."""
    if len(cells) < 2:
        return False
    *decimals, last = (len(cell.partition(".")[2]) for cell in cells)
    if ends_file:
        return last < decimals[-1] or (last == 0 and len(cells[-1]) < len(cells[-2]))
    return last == 0 and min(decimals) >= 2


def _points(record: Record, key: str, held: int) -> int:
    declared = _whole_number(record, key)
    if held != declared:
        hint = "; if these are decimal commas, export with a decimal point" if held > 1.5 * declared else ""
        raise ValueError(f"{key} declares {declared} values, but the record holds {held}{hint}")
    return declared


def _whole_number(record: Record, key: str) -> int:
    text = record.text(key)
    if number := _WHOLE_NUMBER.fullmatch(text):
        return int(number[1])
    raise ValueError(f"{key}, “{text[:20]}”, is not a whole number" if text else f"{key} is missing")


def _time(text: str) -> datetime | None:
    """The time of measurement, or None: a bad clock is no reason to lose a spectrum."""
    number = _WHOLE_NUMBER.fullmatch(text)
    if number and int(number[1]) in _PLAUSIBLE_TIMES:
        return datetime.fromtimestamp(int(number[1]), UTC)
    return None
