"""CGATS.17 (ISO 28178): keyword lines, then a table whose columns are named between two markers."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from instruments.formats.conditions import stated_specular, stated_viewing
from instruments.formats.numerals import number
from instruments.formats.table.cells import Row, bounded
from instruments.formats.table.headings import roles_of
from instruments.formats.table.records import Defaults, read_rows
from instruments.measurements import Export, Refusal, UnreadableFileError, printable

_SIGN = re.compile(r"(?<![^\r\n])[ \t]{0,80}BEGIN_DATA_FORMAT\b", re.IGNORECASE)
_WORD = re.compile(r'"((?:[^"]|"")*)"|(#(?:\s|$).*|(?<=\s)#.*|^#.*)|(\S+)')
_VIEWING_KEYWORDS = ("ILLUMINANT", "ILLUMINATION_NAME", "OBSERVER", "OBSERVER_ANGLE", "WEIGHTING_FUNCTION")
_UNITS = {1.0: "fraction", 100.0: "percent"}


@dataclass
class _Table:
    keywords: dict[str, list[str]]
    fields: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    end: str = ""  # the place of END_DATA

    def keyword(self, name: str) -> str:
        return self.keywords.get(name, [""])[-1]


def recognises(text: str) -> bool:
    return bool(_SIGN.search(text))


def read(text: str) -> Export:
    # Profiling programs add tables of calibration curves, which hold no colour.
    tables = [table for table in _tables(text) if {"reflectance", "L"} & set(roles_of(table.fields))]
    if not tables:
        raise UnreadableFileError(
            "The CGATS file has no spectral or LAB_L, LAB_A and LAB_B fields, separated by tabs or spaces. "
            "Export it again with spectral data."
        )
    export = Export()
    for table in tables:
        export.extend(_read_table(table))
    return export


def _tables(text: str) -> Iterator[_Table]:
    table, part = _Table({}), "keywords"
    for line in bounded(_lines(text)):
        first, *rest = line.cells
        match part, first.upper():
            case _, "BEGIN_DATA_FORMAT":
                part = "fields"
                table.fields = rest
            case _, "END_DATA_FORMAT":
                part = "keywords"
            case _, "BEGIN_DATA":
                part = "data"
            case "data", "END_DATA":
                yield replace(table, end=line.place)
                table, part = _Table({}), "keywords"
            case "data", _:
                table.rows.append(line)
            case "fields", _:
                table.fields += line.cells
            case _, keyword:
                table.keywords.setdefault(keyword, []).append(printable(" ".join(rest)))
    yield table


def _lines(text: str) -> Iterator[Row]:
    for count, line in enumerate(io.StringIO(text, newline=None), start=1):
        found = _WORD.findall(line.strip("\ufeff\x1a\n"))
        yield Row(
            f"line {count}", [bare or quoted.replace('""', '"') for quoted, note, bare in found if not note]
        )


def _read_table(table: _Table) -> Export:
    if table.keyword("DEVICE_CLASS").upper() == "DISPLAY":
        raise UnreadableFileError("The CGATS file measures a display's light, not reflectance.")
    rows = _unwrapped(table.rows, len(table.fields))
    # Where the end is lost, the last value may have lost digits.
    whole = rows if table.end else rows[:-1]
    export = read_rows(table.fields, roles_of(table.fields), whole, _defaults(table))
    declared = number(table.keyword("NUMBER_OF_SETS"))
    if not table.end:
        place = rows[-1].place if rows else "the end"
        export.refusals.append(Refusal("", place, "the file is cut off here, before END_DATA"))
    elif declared not in (None, len(rows)):
        cause = f"NUMBER_OF_SETS declares {declared:g} records, but the table holds {len(rows)}"
        export.refusals.append(Refusal("", table.end, cause))
    return export


def _unwrapped(lines: list[Row], width: int) -> list[Row]:
    """A row for each record. Records span lines only if every one of them then comes out whole."""
    rows: list[Row] = []
    for line in lines:
        if rows and len(rows[-1].cells) < width:
            rows[-1].cells.extend(line.cells)
        else:
            rows.append(Row(line.place, list(line.cells), positional=True))
    if all(len(row.cells) == width for row in rows):
        return rows
    return [line._replace(positional=True) for line in lines]


def _defaults(table: _Table) -> Defaults:
    said = "; ".join(
        f"{name} {value}" for name in _VIEWING_KEYWORDS for value in table.keywords.get(name, [])
    )
    # By itself MEASUREMENT_SOURCE names the lamp, but GretagMacbeth's programs put the illuminant there.
    source = table.keyword("MEASUREMENT_SOURCE")
    return Defaults(
        unit=_UNITS.get(number(table.keyword("SPECTRAL_NORM")) or 0, ""),
        viewing=stated_viewing(said, source if "=" in source else ""),
        specular=stated_specular(table.keyword("MEASUREMENT_GEOMETRY")),
        instrument=table.keyword("INSTRUMENTATION"),
        serial=table.keyword("SERIAL"),
    )
