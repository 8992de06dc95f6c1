"""Rows of text, wherever they came from, and the limits on their number."""

from collections.abc import Iterable
from typing import NamedTuple

from instruments.formats.numerals import number
from instruments.measurements import UnreadableFileError

MAX_ROWS = 100_000
MAX_COLUMNS = 20_000
MAX_CELLS = 2_000_000
MAX_CELL_LENGTH = 1000  # The rest of a longer cell is dropped: it is no number, and too long for a name.
CUT = "\ue000"  # put after a number that the end of its file seems to have cut short


class Row(NamedTuple):
    place: str
    cells: list[str]
    positional: bool = False  # split at white space, where an empty cell leaves no trace

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def numbers(self) -> int:
        return sum(map(is_number, self.cells))


def is_number(cell: str) -> bool:
    return number(without_percent(cell.removesuffix(CUT))) is not None


def without_percent(cell: str) -> str:
    return cell.removesuffix("%").rstrip()


def filled_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)


def bounded(rows: Iterable[Row]) -> list[Row]:
    """The rows that hold anything, with their cells trimmed. It stops as soon as there are too many."""
    kept: list[Row] = []
    width = 0
    for count, row in enumerate(rows, start=1):
        width = max(width, len(row.cells))
        if count > MAX_ROWS or width > MAX_COLUMNS or (len(kept) + 1) * width > MAX_CELLS:
            raise UnreadableFileError(
                f"The table has more than {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. "
                "Export it in parts."
            )
        if any(cells := [cell[:MAX_CELL_LENGTH].strip().strip("\ufeff\u200b\x1a\0") for cell in row.cells]):
            kept.append(row._replace(cells=cells))
    return kept
