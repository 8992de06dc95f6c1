"""Where a table lies among the rows of a sheet: its title, its headings and its body."""

from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise
from statistics import median_high

from instruments.formats.table.cells import Row, filled_width, is_number
from instruments.formats.table.headings import (
    FEWEST_WAVELENGTHS,
    heads_names,
    heads_specular,
    heads_wavelengths,
    is_heading_row,
    is_unit,
    key,
    wavelength,
)
from instruments.formats.table.layout import FEWEST_BANDS

_LEADING_COLUMNS = 10  # among which wavelengths are looked for even if no heading names them
_TITLE_ROWS, _TITLE_LENGTH = 50, 5000


@dataclass(frozen=True)
class Table:
    title: str  # what stands above the headings
    headings: list[str]  # one for each column; empty where there is none
    rows: list[Row]
    wavelength_column: int | None = None  # if spectra plainly run down the columns

    def column(self, index: int) -> list[str]:
        """The cells that hold anything."""
        return [cell for row in self.rows if (cell := row.cell(index))]

    def is_numeric(self, index: int) -> bool:
        cells = self.column(index)[:100]
        return 2 * sum(map(is_number, cells)) > len(cells)

    @property
    def signature(self) -> str:
        """The same for every table with these headings, or, where there are none, these kinds of column."""
        columns = (
            "".join(heading.casefold().split()) or self.is_numeric(index)
            for index, heading in enumerate(self.headings)
        )
        return sha256(ascii(list(columns)).encode()).hexdigest()


def tables_in(rows: list[Row]) -> list[Table]:
    """There are none if the rows hold no numbers, and several if headings come again, as in joined files."""
    starts = [index for index, row in enumerate(rows) if is_heading_row(row.cells)]
    if table := _in_columns(rows, needs_heading=bool(starts)):
        return [table]
    if not starts:
        return _unfamiliar(rows)
    # Rows of measurements above the first headings are a table too, and must not pass for a title.
    first = starts[0]
    above = _unfamiliar(rows[:first]) if any(row.numbers >= FEWEST_BANDS for row in rows[:first]) else []
    tables: list[Table] = []
    title = rows[:first]
    for start, end in pairwise([*starts, len(rows)]):
        body, next_title = rows[start + 1 : end], []
        while end < len(rows) and body and body[-1].numbers < 2:
            next_title.append(body.pop())
        tables.append(_table(title, rows[start], body))
        title = next_title[::-1] or title
    return above + tables


def counts_up(cells: list[str]) -> bool:
    """Whether these are 1, 2, 3 and so on, or 0, 1, 2: the numbers of rows or bands, not measurements."""
    return len(cells) >= FEWEST_WAVELENGTHS and any(
        all(cell == str(count) for count, cell in enumerate(cells, start)) for start in (0, 1)
    )


def _table(above: list[Row], heading: Row | None, body: list[Row], wavelengths: int | None = None) -> Table:
    title = "; ".join(" ".join(filter(None, row.cells)) for row in above[-_TITLE_ROWS:])[-_TITLE_LENGTH:]
    if heading:
        headings = heading.cells[: filled_width(heading.cells)]
    else:
        headings = [""] * median_high(filled_width(row.cells) for row in body)
    return Table(title, headings, body, wavelengths)


def _in_columns(rows: list[Row], *, needs_heading: bool) -> Table | None:
    headed = {
        column for row in rows[:100] for column, cell in enumerate(row.cells) if _names_wavelengths(cell)
    }
    for column in [*sorted(headed), *([] if needs_heading else range(_LEADING_COLUMNS))][:_LEADING_COLUMNS]:
        bands = {index: nm for index, row in enumerate(rows) if (nm := _band(row, column))}
        if len(bands) < FEWEST_WAVELENGTHS:
            continue
        first = min(bands)
        # Row numbers pass through 400 and 700 as well, but begin below any wavelength.
        begins = first == 0 or not (is_number(rows[first - 1].cell(column)) and rows[first - 1].numbers > 1)
        if column in headed or (begins and {400, 700} <= set(bands.values())):
            top = _names_row(rows[:first], column, filled_width(rows[first].cells))
            if top is None:
                return _table(rows[:first], None, rows[first:], column)
            return _table(rows[:top], rows[top], rows[top + 1 :], column)
    return None


def _names_wavelengths(cell: str) -> bool:
    return not cell[:1].isdigit() and heads_wavelengths(cell)


def _band(row: Row, column: int) -> float | None:
    return wavelength(row.cell(column)) if sum(map(bool, row.cells)) > 1 else None


def _names_row(above: list[Row], column: int, width: int) -> int | None:
    """Which row names the spectra below. Rows of units and conditions may lie between."""

    def rank(index: int) -> tuple[bool, bool, bool, bool, int]:
        label, names = above[index].cell(column), above[index].cells[column + 1 :]
        tells_apart = not (all(map(is_unit, names)) or heads_specular(label))
        labelled = heads_wavelengths(label) or not key(label)
        return tells_apart and heads_names(label), tells_apart and labelled, labelled, tells_apart, index

    wide = [
        index
        for index, row in enumerate(above)
        if heads_wavelengths(row.cell(column)) or filled_width(row.cells) >= max(2, width // 2 + 1)
    ]
    return max(wide, key=rank, default=None)


def _unfamiliar(rows: list[Row]) -> list[Table]:
    """With no heading to go by, the body begins where the numbers do."""
    counts = [row.numbers for row in rows]
    numeric = [count for count in counts if count > 1]
    usual = median_high(numeric or [0])
    if usual < 3 and len(numeric) < FEWEST_BANDS:
        return []
    first = next(index for index, count in enumerate(counts) if count > 1 and 2 * count >= usual)
    if counts_up([cell for cell in rows[first].cells if is_number(cell)]) and rows[first + 1 :]:
        first += 1
    if first and sum(map(bool, rows[first - 1].cells)) >= max(2, usual - 1):
        return [_table(rows[: first - 1], rows[first - 1], rows[first:])]
    return [_table(rows[:first], None, rows[first:])]
