"""Reading a sheet's tables: by the lab's layout if it has one, by their headings if not."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from instruments.formats.conditions import stated_specular, stated_viewing
from instruments.formats.table.cells import CUT, Row, is_number
from instruments.formats.table.headings import (
    heads_specular,
    is_unit,
    key,
    roles_of,
    viewing_columns,
    wavelength,
)
from instruments.formats.table.layout import FEWEST_BANDS, LAB, Layout, UnfamiliarTableError, check_roles
from instruments.formats.table.outline import Table, counts_up, tables_in
from instruments.formats.table.records import NOT_REFLECTANCE, Defaults, read_rows, specular_of
from instruments.measurements import SIMULATOR, Export, UnreadableFileError, printable

_PREVIEW = 5
# HunterLab is also a maker, whose instruments give CIELAB too.
_HUNTER_SCALE = re.compile(r"hunter l[, ]*a[, ]*b\b|scale\W+hunter", re.IGNORECASE)


def read_sheet(rows: list[Row], layouts: Mapping[str, Layout]) -> Export | None:
    """None if the rows hold no table of numbers."""
    if not (tables := tables_in(rows)):
        return None
    export = Export()
    for table in tables:
        export.extend(_read_table(table, layouts.get(table.signature)))
    return export


def read_sheets(sheets: Mapping[str, list[Row]], layouts: Mapping[str, Layout]) -> Export:
    """Every sheet that can be read. If none can, the first one's trouble is the workbook's."""
    export = Export()
    errors: list[UnreadableFileError] = []
    for name, rows in sheets.items():
        try:
            export.extend(read_sheet(rows, layouts) or Export())
        except UnreadableFileError as error:
            errors.append(error)
            export.cautions.append(f"The {name} was not read. {error}")
    if errors and not export.spectra and not export.refusals:
        raise errors[0]
    return export


def _read_table(table: Table, layout: Layout | None) -> Export:
    if not table.rows:
        return Export()
    if layout and len(layout.roles) != len(table.headings):
        raise _unfamiliar(table, f"Its layout is for {len(layout.roles)} columns, not {len(table.headings)}.")
    roles = layout.roles if layout else _evident_roles(table)
    defaults = _defaults(table, roles, layout)
    return (
        _read_columns(table, roles, defaults)
        if "wavelength" in roles
        else read_rows(table.headings, roles, table.rows, defaults)
    )


def _declared_roles(table: Table) -> list[str]:
    """The roles that headings and cells leave no doubt of."""
    columns = range(len(table.headings))
    if table.wavelength_column is not None:
        return [_role_in_columns(table, column) for column in columns]
    roles = roles_of(table.headings)
    if "specular" not in roles:
        geometries = [
            column for column in columns if roles[column] == "ignore" and _is_specular(table, column)
        ]
        if len(geometries) == 1:
            roles[geometries[0]] = "specular"
    return roles


def _role_in_columns(table: Table, column: int) -> str:
    if column == table.wavelength_column:
        return "wavelength"
    cells = table.column(column)
    return "spectrum" if sum(map(is_number, cells)) > 2 and not counts_up(cells) else "ignore"


def _is_specular(table: Table, column: int) -> bool:
    # "Included" could as well be said of UV. Under "Property", X-Rite's SP64 means the specular part.
    meaning = specular_of if key(table.headings[column]) == "property" else stated_specular
    cells = table.column(column)[:100]
    return 2 * sum(len(cell) < 20 and " " not in cell and bool(meaning(cell)) for cell in cells) > len(cells)


def _is_whole(table: Table, column: int) -> bool:
    return all(map(str.isdigit, table.column(column)))


def _unclaimed(table: Table, roles: Sequence[str]) -> tuple[list[int], list[int]]:
    """The columns with no role that hold text, and those that hold numbers."""
    conditions = set(viewing_columns(table.headings))
    spare = [
        each
        for each, role in enumerate(roles)
        if role == "ignore" and each not in conditions and table.column(each)
    ]
    numeric = {each for each in spare if table.is_numeric(each)}
    return [each for each in spare if each not in numeric], sorted(numeric)


def _evident_roles(table: Table) -> list[str]:
    roles = _declared_roles(table)
    if "wavelength" in roles:
        # Whole numbers ahead of the wavelengths may be a lot or a date.
        ahead = [each for each in range(roles.index("wavelength")) if roles[each] == "spectrum"]
        if "spectrum" not in roles or any(_is_whole(table, each) for each in ahead):
            raise _unfamiliar(table, "It is not clear which columns are spectra.")
        if not any(table.headings) and all(_is_whole(table, each) for each in range(len(roles))):
            raise _unfamiliar(
                table, "It has no headings, and its whole numbers may be split at decimal commas."
            )
        return roles
    if not {"reflectance", *LAB} & set(roles):
        raise _unfamiliar(table, "No heading is a wavelength, or L*, a* and b*.")
    texts, numbers = _unclaimed(table, roles)
    if numbers and 0 < roles.count("reflectance") < FEWEST_BANDS:
        first_band = roles.index("reflectance")
        stray = min(numbers, key=lambda column: abs(column - first_band))
        heading = printable(table.headings[stray][:20])
        raise _unfamiliar(table, f"The heading of column {stray + 1}, “{heading}”, is no wavelength.")
    try:
        check_roles(roles)
    except ValueError as error:
        raise _unfamiliar(table, str(error)) from None
    bands = [
        wavelength(heading)
        for heading, role in zip(table.headings, roles, strict=True)
        if role == "reflectance"
    ]
    if len(set(bands)) < len(bands):
        raise _unfamiliar(table, "A wavelength heads more than one column.")
    if not bands and len(numbers) >= FEWEST_BANDS:
        raise _unfamiliar(table, f"Beside L*, a* and b* are {len(numbers)} columns that may be a spectrum.")
    if "name" not in roles:
        if len(texts) > 1:
            raise _unfamiliar(table, "More than one column could hold the names.")
        if names := texts or [column for column in numbers if column == 0]:
            roles[names[0]] = "name"
    return roles


def _suggested_roles(table: Table) -> list[str]:
    roles = _declared_roles(table)
    if "wavelength" in roles:
        return roles
    for role in ("name", "specular", *LAB):
        for repeat in [column for column, each in enumerate(roles) if each == role][1:]:
            roles[repeat] = "ignore"
    texts, numbers = _unclaimed(table, roles)
    # Whole numbers ahead of decimals number the rows.
    if numbers[1:] and [_is_whole(table, each) for each in numbers[:2]] == [True, False]:
        texts.append(numbers.pop(0))
    if texts and "name" not in roles:
        roles[texts[0]] = "name"
    if len(numbers) >= FEWEST_BANDS and "reflectance" not in roles:
        for column in numbers:
            roles[column] = "reflectance"
    elif len(numbers) == len(LAB) and not {"reflectance", *LAB} & set(roles):
        for column, axis in zip(numbers, LAB, strict=True):
            roles[column] = axis
    return roles


def _unfamiliar(table: Table, reason: str) -> UnfamiliarTableError:
    columns = range(len(table.headings))
    return UnfamiliarTableError(
        f"The table's columns cannot be told without guessing. {reason}",
        signature=table.signature,
        headings=[printable(heading) for heading in table.headings],
        rows=[
            [printable(row.cell(each).removesuffix(CUT)) for each in columns] for row in table.rows[:_PREVIEW]
        ],
        suggested=tuple(_suggested_roles(table)),
    )


def _defaults(table: Table, roles: Sequence[str], layout: Layout | None) -> Defaults:
    def headings(*wanted: str) -> list[str]:
        return [heading for heading, role in zip(table.headings, roles, strict=True) if role in wanted]

    bands = headings("reflectance")
    if bands or "spectrum" in roles:
        if (other := NOT_REFLECTANCE.search(table.title)) and not re.search(
            "reflect|% ?r", table.title, re.I
        ):
            raise UnreadableFileError(f"The table's title says “{other[0]}”. Export reflectance instead.")
    elif _HUNTER_SCALE.search(table.title):
        raise UnreadableFileError("The table's title says that it is in Hunter's Lab. Export CIELAB instead.")

    wavelengths: Sequence[float] = ()
    if not all(map(wavelength, bands)):
        if not layout or layout.start is None or layout.step is None:
            raise _unfamiliar(
                table, "Its headings give no wavelengths, so the first and the step are needed."
            )
        wavelengths = range(layout.start, layout.start + layout.step * len(bands), layout.step)
    percent = bool(bands) and all("%" in heading for heading in bands)
    return Defaults(
        unit="percent" if percent else layout.unit if layout else "",
        viewing=stated_viewing("; ".join(headings(*LAB)), table.title, layout.viewing if layout else ""),
        specular=stated_specular("; ".join(headings("reflectance", *LAB))) or stated_specular(table.title),
        instrument=SIMULATOR if SIMULATOR.casefold() in table.title.casefold() else "",
        wavelengths=wavelengths,
    )


def _read_columns(table: Table, roles: Sequence[str], defaults: Defaults) -> Export:
    """Turn the table on its side, where the wavelengths are headings and each spectrum is a row."""
    labels = [row.cell(roles.index("wavelength")) for row in table.rows]
    width = len(table.headings)
    for row, label in zip(table.rows, labels, strict=True):
        # A row that is out of step would put a wrong value into every spectrum.
        if wavelength(label) and (len(row.cells) < width or any(map(is_number, row.cells[width:]))):
            raise UnreadableFileError(
                f"There are {len(row.cells)} cells for {width} columns on {row.place}. "
                "Look for a decimal comma, a lost value or a missing heading."
            )
    turned_roles = [
        "reflectance" if wavelength(label) else "specular" if heads_specular(label) else "ignore"
        for label in labels
    ]
    spectra = [column for column, role in enumerate(roles) if role == "spectrum"]
    for column in spectra:
        if other := NOT_REFLECTANCE.search(table.headings[column]):
            raise _unfamiliar(table, f"Column {column + 1} holds “{other[0]}”, which is not reflectance.")
    if all("%" in table.headings[column] and is_unit(table.headings[column]) for column in spectra):
        defaults = replace(defaults, unit="percent")
    sheet, comma, _ = table.rows[0].place.rpartition(", ")
    rows = [
        Row(
            f"{sheet}{comma}column {column + 1}",
            [table.headings[column] or f"Record {count}", *(row.cell(column) for row in table.rows)],
        )
        for count, column in enumerate(spectra, start=1)
    ]
    export = read_rows(["", *labels], ["name", *turned_roles], rows, defaults)
    if empty := [
        each
        for each, role in zip(table.headings, _declared_roles(table), strict=True)
        if each and role == "ignore"
    ]:
        export.cautions.append(
            f"The column “{printable(empty[0][:40])}” holds no spectrum and was passed over."
        )
    return export
