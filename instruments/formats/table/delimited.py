"""Rows from text whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator

from instruments.formats.table.cells import CUT, Row, bounded, is_number
from instruments.formats.table.headings import is_heading_row
from instruments.measurements import UnreadableFileError

_SPACES = " "
_SAMPLE = 64_000  # characters: enough to get past any title
_DECIMALS = re.compile(r"[+-]?[0-9]*(?:[.,]([0-9]*))?")
_WITNESSES = 8


def rows_of(text: str) -> list[Row]:
    rows = bounded(_split(text, _delimiter(text[:_SAMPLE])))
    if rows and text[-1] in "0123456789." and _last_is_cut(rows):
        rows[-1].cells[-1] += CUT
    return rows


def _delimiter(sample: str) -> str:
    """The one that reveals headings, or the most numbers. A count of marks is misled by decimal commas."""
    lines = sample.splitlines()

    def numbers(delimiter: str) -> int:
        return sum(is_number(cell.strip()) for line in lines for cell in _cells(line, delimiter))

    def fit(delimiter: str) -> tuple[bool, int, int]:
        headed = any(is_heading_row(_cells(line, delimiter)) for line in lines[:100])
        return headed, numbers(delimiter), sample.count(delimiter)

    best = max("\t;|,", key=fit)
    # Names hold spaces and numbers too, so spaces have to win by a distance.
    found = numbers(best)
    return _SPACES if (best == "," or not found) and numbers(_SPACES) >= max(2, 2 * found) else best


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == _SPACES:
        return [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', line)]
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _split(text: str, delimiter: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None)
    if delimiter == _SPACES:
        for count, line in enumerate(lines, start=1):
            yield Row(f"line {count}", _cells(line, delimiter), positional=True)
        return
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if any("\n" in cell and sum(map(is_number, cell.split(delimiter))) > 1 for cell in cells):
                raise csv.Error
            yield Row(f"line {start}", cells)
            start = reader.line_num + 1
    except csv.Error:
        raise UnreadableFileError(
            f"A cell on line {start} runs on without end. Look for a quotation mark that is not closed."
        ) from None


def _last_is_cut(rows: list[Row]) -> bool:
    """Whether the file stops in a number with fewer decimals than all those before it and above it."""
    *before, last = (_decimals(cell) for row in rows[-_WITNESSES - 1 :] for cell in row.cells)
    witnesses = [decimals for decimals in before if decimals][-_WITNESSES:]
    above = _decimals(rows[-2].cell(len(rows[-1].cells) - 1)) if len(rows) > 2 else None
    return (
        last is not None
        and len(witnesses) == _WITNESSES
        and len({*witnesses, witnesses[0] if above is None else above}) == 1
        and last < witnesses[0]
    )


def _decimals(cell: str) -> int | None:
    written = _DECIMALS.fullmatch(cell)
    return len(written[1] or "") if written and cell else None
