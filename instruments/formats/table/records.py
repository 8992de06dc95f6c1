"""From rows, and the role of each column, to spectra and colours."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from analysis.colorimetry import Grid
from instruments.formats import conditions
from instruments.formats.numerals import apparent_unit, required_number
from instruments.formats.table.cells import CUT, Row, is_number, without_percent
from instruments.formats.table.headings import detail_columns, is_unit, key, viewing_columns, wavelength
from instruments.formats.table.layout import LAB, check_roles
from instruments.measurements import (
    MAX_REFLECTANCE,
    Colour,
    Export,
    Spectrum,
    UnreadableFileError,
    is_simulator,
    printable,
)

# Spreadsheets run a cell that begins so as a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
NOT_REFLECTANCE = re.compile(r"(?<![a-z])(?:k/s|% ?t|transmittance|transmission|absorbance)(?![a-z])", re.I)
_SPECULAR_WORDS = {
    **dict.fromkeys(("i", "in", "inc", "incl", "included", "spin"), "SCI"),
    **dict.fromkeys(("e", "ex", "exc", "excl", "excluded", "spex"), "SCE"),
}
_JOINT = re.compile(r"[ _-]+(?=2|10)")  # as in "A-10", which only a column of viewings makes plain
_UNITS = {"%": "percent", "%r": "percent", "percent": "percent", "fraction": "fraction"}
_SUMMARIES = {"total", "totals", "subtotal", "grandtotal", "sum", "sd", "stdev", "stddev"}
_SAY_THE_UNIT = "write % after each value, or add a column “unit” that says percent or fraction"


@dataclass(frozen=True)
class Defaults:
    """What holds for every row that does not say otherwise."""

    unit: str = ""
    viewing: str = ""
    specular: str = ""
    instrument: str = ""
    serial: str = ""
    wavelengths: Sequence[float] = ()  # of the reflectance columns, if their headings give none


class _Values(NamedTuple):
    grid: Grid
    numbers: list[float]
    unit: str  # if the row itself says


def read_rows(
    headings: Sequence[str], roles: Sequence[str], rows: Sequence[Row], defaults: Defaults
) -> Export:
    try:
        check_roles(roles)
    except ValueError as error:
        raise UnreadableFileError(f"The columns cannot be read. {error}") from None
    return _Reader(headings, roles, defaults).read(rows)


def specular_of(cell: str) -> str:
    return conditions.stated_specular(cell) or _SPECULAR_WORDS.get(key(cell), "")


class _Reader:
    def __init__(self, headings: Sequence[str], roles: Sequence[str], defaults: Defaults) -> None:
        self.headings, self.defaults = headings, defaults
        self.columns = detail_columns(headings) | {role: column for column, role in enumerate(roles)}
        self.others = [column for column, role in enumerate(roles) if role == "ignore"]
        self.viewing_columns = viewing_columns(headings)
        bands = [column for column, role in enumerate(roles) if role == "reflectance"]
        wavelengths = defaults.wavelengths or [wavelength(headings[column]) or 0 for column in bands]
        self.bands = sorted(zip(wavelengths, bands, strict=True))
        self.measured = bands or [self.columns[axis] for axis in LAB]

    def read(self, rows: Sequence[Row]) -> Export:
        export = Export()
        records = [row for row in rows if self._is_record(row)]
        unit = self.defaults.unit or self._commonest_unit(records) if self.bands else ""
        for count, row in enumerate(records, start=1):
            name = self._text(row, "name") if "name" in self.columns else f"Record {count}"
            with export.refusing(name, row.place):
                self._check_alignment(row)
                record = self._spectrum(row, name, unit) if self.bands else self._colour(row, name)
                export.spectra.append(record)
        export.cautions.extend(self._cautions(rows, export))
        return export

    def _is_record(self, row: Row) -> bool:
        """Notes, units and totals are not. A record that has slipped out of its columns still is."""
        if key(self._text(row, "name")) in _SUMMARIES and not self._text(row, "unit"):
            return False
        cells = [row.cell(column) for column in self.measured]
        return any(map(is_number, cells)) or len(re.findall("[0-9][.,][0-9]", " ".join(row.cells))) > 2

    def _check_alignment(self, row: Row) -> None:
        held, width = len(row.cells), len(self.headings)
        if any(map(is_number, row.cells[width:])) or (row.positional and held > width):
            raise ValueError(
                f"it has {held} cells for {width} columns; look for a decimal comma or an unquoted name"
            )
        if held <= max(self.measured) or (row.positional and held < width):
            raise ValueError(
                f"it has only {held} cells for {width} columns; it is cut off or has lost a value"
            )

    def _spectrum(self, row: Row, name: str, table_unit: str) -> Spectrum:
        for column in self.others:
            if NOT_REFLECTANCE.fullmatch(row.cell(column)):
                raise ValueError(f"it is marked “{row.cell(column)}”, so it is not reflectance")
        grid, numbers, unit = self._values(row)
        if not unit:
            apparent = apparent_unit(numbers)
            if not table_unit:
                raise ValueError(f"the values could be percent or fractions; {_SAY_THE_UNIT}")
            if apparent not in ("", table_unit):
                raise ValueError(
                    f"its unit looks like {apparent}, but the table's is {table_unit}; {_SAY_THE_UNIT}"
                )
        scale = 100 if (unit or table_unit) == "percent" else 1
        return Spectrum(
            grid=grid, reflectance=tuple(each / scale for each in numbers), **self._details(row, name)
        )

    def _values(self, row: Row) -> _Values:
        # Instruments differ in range and step, so a row may leave some wavelengths empty.
        filled = [(nm, cell) for nm, column in self.bands if (cell := row.cell(column))]
        numbers = [_number(without_percent(cell), f"the value at {nm:g} nm") for nm, cell in filled]
        try:
            grid = _grid([nm for nm, _ in filled])
        except ValueError:
            empty = [nm for nm, column in self.bands if not row.cell(column)]
            if not empty:
                raise
            raise ValueError(
                f"the value at {min(empty, key=lambda nm: abs(nm - 550)):g} nm is missing"
            ) from None
        bare = [value for value, (_, cell) in zip(numbers, filled, strict=True) if not cell.endswith("%")]
        if len(bare) == len(numbers):
            return _Values(grid, numbers, _UNITS.get(self._text(row, "unit").casefold(), ""))
        if bare and min(bare) <= MAX_REFLECTANCE:
            raise ValueError(
                f"only some values have a % sign, so {min(bare):g} could be percent or a fraction"
            )
        return _Values(grid, numbers, "percent")

    def _commonest_unit(self, rows: Sequence[Row]) -> str:
        votes: Counter[str] = Counter()
        for row in rows[:1000]:
            with suppress(ValueError):
                values = self._values(row)
                votes[values.unit or apparent_unit(values.numbers)] += 1
        return max(("", "percent", "fraction"), key=lambda unit: votes[unit] if unit else 0)

    def _colour(self, row: Row, name: str) -> Colour:
        lightness, a, b = (_number(row.cell(self.columns[axis]), f"{axis}*") for axis in LAB)
        in_row = "; ".join(
            f"{self.headings[column]} {_JOINT.sub('/', row.cell(column))}" for column in self.viewing_columns
        )
        elsewhere = "; ".join(cell for column in self.others if "/" in (cell := row.cell(column)))
        illuminant, _, observer = self.defaults.viewing.partition("/")
        viewing = conditions.stated_viewing(
            in_row, elsewhere, f"illuminant {illuminant}; observer {observer}"
        )
        return Colour(lab=(lightness, a, b), viewing=viewing, **self._details(row, name))

    def _details(self, row: Row, name: str) -> dict[str, Any]:
        if not name:
            raise ValueError("the name is missing")
        if "specular" in self.columns:
            specular = specular_of(self._text(row, "specular"))
        else:
            specular = conditions.stated_specular(name)
        instrument = self._text(row, "instrument") or self.defaults.instrument
        return {
            "name": name,
            "place": row.place,
            "specular": specular or self.defaults.specular,
            "aperture": conditions.stated_aperture(self._text(row, "aperture")),
            "uv": conditions.stated_uv(f"UV {self._text(row, 'uv')}"),
            "instrument": instrument,
            "serial": self._text(row, "serial") or self.defaults.serial,
            "measured_at": conditions.stated_time(self._text(row, "measured_at")),
            "simulated": any(map(is_simulator, [instrument, *map(row.cell, self.others)])),
            "standard": self._text(row, "standard").casefold() in ("yes", "true"),
        }

    def _text(self, row: Row, role: str) -> str:
        text = printable(row.cell(self.columns[role]).removesuffix(CUT)) if role in self.columns else ""
        return text.removeprefix("'") if FORMULA.match(text) else text

    def _cautions(self, rows: Sequence[Row], export: Export) -> list[str]:
        cautions = []
        notes = [row for row in rows if not self._is_record(row) and not self._gives_units(row)]
        if notes:
            more = f", and so were {len(notes) - 1} more" if notes[1:] else ""
            text = printable(" ".join(filter(None, notes[0].cells))[:40])
            cautions.append(f"“{text}” ({notes[0].place}) is no measurement and was passed over{more}.")
        for row in rows:
            if (word := self._text(row, "specular")) and not specular_of(word) and self._is_record(row):
                cautions.append(f"“{word[:20]}” ({row.place}) is not SCI, SCE or 45/0, so was not kept.")
                break
        for each in export.spectra:
            if isinstance(each, Spectrum) and each.grid.count < len(self.bands):
                cautions.append(
                    f"Some spectra leave wavelengths empty: “{each.name}” was read as "
                    f"{each.grid.start}–{each.grid.end} nm by {each.grid.step}."
                )
                break
        return cautions

    def _gives_units(self, row: Row) -> bool:
        return all(row.cell(column) and is_unit(row.cell(column)) for column in self.measured)


def _number(cell: str, label: str) -> float:
    if cell.endswith(CUT):
        raise ValueError(f"the file seems cut off at “{cell[:-1]}”; if that value is complete, end the line")
    return required_number(cell, label)


def _grid(wavelengths: list[float]) -> Grid:
    steps = [after - before for before, after in pairwise(wavelengths)]
    if not steps:
        raise ValueError("there are no reflectance values")
    for (before, after), step in zip(pairwise(wavelengths), steps, strict=True):
        if not step:
            raise ValueError(f"{before:g} nm is given twice; give each spectrum its own row or column")
        if before % 1 or after % 1 or step != steps[0]:
            raise ValueError(
                f"the wavelengths are not in even, whole steps: {after:g} nm follows {before:g} nm"
            )
    return Grid(int(wavelengths[0]), int(steps[0]), len(wavelengths))
