"""Rows from the sheets of an Excel workbook (.xlsx)."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import groupby
from typing import Any
from zipfile import ZipFile

from instruments.formats import markup
from instruments.formats.table.cells import Row, bounded
from instruments.measurements import UnreadableFileError, printable

MAX_UNPACKED = 50 * 1024 * 1024
MAX_PARTS = 1000

_LITERALS = re.compile(r'"[^"]*"|\\.')  # in a number format; a % within one does not scale the value


def recognises(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def sheets_of(data: bytes) -> dict[str, list[Row]]:
    """The visible sheets that hold anything, by name. A formula gives the value last saved with it."""
    try:
        _check_bounded(data)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            rows = bounded(_rows(data))
    except UnreadableFileError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes it trip over.
        raise UnreadableFileError(
            "The file is a damaged workbook, or another kind of archive. Save it again as .xlsx or CSV."
        ) from error
    sheets = groupby(rows, key=lambda row: row.place.rpartition(", ")[0])
    return {name: _rectangle(list(sheet)) for name, sheet in sheets}


def _check_bounded(data: bytes) -> None:
    with ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise UnreadableFileError(
                f"The workbook unpacks to more than {MAX_UNPACKED >> 20} MB or {MAX_PARTS} parts. "
                "Save the measurements alone, as CSV."
            )
        # Asked for a length, zipfile unpacks no more than that, whatever the part really holds.
        markup.check_bounded(b"".join(archive.open(part).read(part.file_size) for part in parts))


def _rows(data: bytes) -> Iterator[Row]:
    import openpyxl  # Slow to import, and most files are not workbooks.

    workbook: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs declare them wrongly.
            title = printable(sheet.title[:31])
            for count, cells in enumerate(sheet.iter_rows(), start=1):
                yield Row(f"sheet {title}, row {count}", [_text(cell) for cell in cells])


def _text(cell: Any) -> str:
    if type(cell.value) not in (int, float):
        return "" if cell.value is None else str(cell.value)
    if "%" in cell.number_format and "%" in _LITERALS.sub("", cell.number_format):
        return f"{100 * cell.value:.15g}%"
    return f"{cell.value:.15g}"


def _rectangle(rows: list[Row]) -> list[Row]:
    """A workbook leaves out the empty cells at the end of a row."""
    width = max(len(row.cells) for row in rows)
    return [Row(row.place, row.cells + [""] * (width - len(row.cells))) for row in rows]
