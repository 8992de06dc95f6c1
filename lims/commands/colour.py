"""`tenter colour`: the CIELAB of each record in instrument files."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from analysis.colorimetry import ILLUMINANTS, OBSERVERS, spectra_to_lab
from instruments import Colour, Export, Spectrum, UnreadableFileError
from instruments.formats import MAX_BYTES, Layout, UnfamiliarTableError, read_spectra
from lims.commands.output import Row, add_json_option, complain, show

ILLUMINANT, OBSERVER = "D65", 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="QTX, CxF3, CGATS, MIF, or a CSV or Excel table"
    )
    # These two default to None, since asking for a viewing is a promise that a bare CIELAB cannot keep.
    parser.add_argument("--illuminant", type=str.upper, choices=ILLUMINANTS, help=f"default: {ILLUMINANT}")
    parser.add_argument("--observer", type=int, choices=OBSERVERS, help=f"in degrees; default: {OBSERVER}")
    parser.add_argument(
        "--wavelengths",
        type=_start_and_step,
        metavar="START,STEP",
        help="in nm, for a table of spectra in rows whose headings do not give them",
    )
    add_json_option(parser)


def run(options: Namespace) -> int:
    rows: list[Row] = []
    problems: list[str] = []
    for path in options.files:
        try:
            export = _read(path, options.wavelengths)
        except UnreadableFileError as error:
            problems.append(f"{path}: {error}")
            continue
        rows += _rows(export, options.illuminant, options.observer)
        for caution in export.cautions:
            complain(f"{path}: {caution}")
        problems += [
            f"{path}, {refusal.place}: {refusal.name or 'unnamed record'}: {refusal.cause}"
            for refusal in export.refusals
        ]
    show(rows, as_json=options.json)
    for problem in problems:
        complain(problem)
    return 1 if problems else 0


def _start_and_step(text: str) -> tuple[int, int]:
    try:
        start, step = map(int, text.split(","))
    except ValueError:
        raise ArgumentTypeError("give the first wavelength and the step, such as 400,10") from None
    return start, step


def _read(path: Path, wavelengths: tuple[int, int] | None) -> Export:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)  # enough to tell that a file is too large
    except OSError as error:
        raise UnreadableFileError(f"{error.strerror}.") from error
    try:
        return read_spectra(data)
    except UnfamiliarTableError as table:
        if wavelengths and "reflectance" in table.suggested:
            return _read_with(wavelengths, data, table)
        raise UnreadableFileError(
            f"{table} Head the columns “name” and either 400, 410, … or L*, a*, b*. "
            "For rows of bare spectra, give --wavelengths START,STEP."
        ) from table


def _read_with(wavelengths: tuple[int, int], data: bytes, table: UnfamiliarTableError) -> Export:
    start, step = wavelengths
    try:
        layout = Layout(roles=table.suggested, start=start, step=step)
    except ValueError as error:
        raise UnreadableFileError(str(error)) from error
    export = read_spectra(data, {table.signature: layout})
    # A stray column of numbers would shift every spectrum, so say what was taken.
    columns = [column for column, role in enumerate(layout.roles, start=1) if role == "reflectance"]
    end = start + step * (len(columns) - 1)
    export.cautions.append(f"Columns {columns[0]}–{columns[-1]} were read as {start}–{end} nm.")
    return export


def _rows(export: Export, illuminant: str | None, observer: int | None) -> list[Row]:
    """A row for each record that can be given under this viewing. The others join the export's refusals."""
    rows: list[Row] = []
    unstated = False
    for record in export.spectra:
        with export.refusing(record.name, record.place):
            if isinstance(record, Spectrum):
                viewing = (illuminant or ILLUMINANT, observer or OBSERVER)
                lightness, a, b = spectra_to_lab(record.reflectance, record.grid, *viewing).tolist()
            else:
                _check_viewing(record, illuminant, observer)
                lightness, a, b = record.lab
                unstated |= "?" in (record.viewing or "?")
            rows.append(
                {"name": record.name, "specular": record.specular or None, "L": lightness, "a": a, "b": b}
            )
    if unstated:
        export.cautions.append("Its CIELAB is printed as written: the illuminant or observer is not stated.")
    return rows


def _check_viewing(colour: Colour, illuminant: str | None, observer: int | None) -> None:
    """CIELAB cannot be converted to another illuminant or observer, so it has to be under these already."""
    wanted = f"{illuminant or ILLUMINANT}/{observer or OBSERVER}"
    own = (colour.viewing or "?/?").split("/")
    for stated, needed, asked in zip(own, wanted.split("/"), (illuminant, observer), strict=True):
        if stated == "?" and asked:
            raise ValueError(
                f"it has only CIELAB, and the file does not say that this is under {wanted}; "
                "leave out --illuminant and --observer to print it as written"
            )
        if stated not in ("?", needed):
            raise ValueError(
                f"it has only CIELAB under {colour.viewing}, which cannot give {wanted}; "
                "choose its own with --illuminant and --observer"
            )
