"""`tenter colour`: the CIELAB of each spectrum in instrument files."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from analysis.colorimetry import ILLUMINANTS, OBSERVERS, spectra_to_lab
from instruments import Export, Spectrum, UnreadableFileError
from instruments.formats import MAX_BYTES, read_spectra
from lims.commands.output import Row, add_json_option, complain, show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a QTX export")
    parser.add_argument(
        "--illuminant", type=str.upper, choices=ILLUMINANTS, default="D65", help="default: D65"
    )
    parser.add_argument("--observer", type=int, choices=OBSERVERS, default=10, help="in degrees; default: 10")
    add_json_option(parser)


def run(options: Namespace) -> int:
    rows: list[Row] = []
    problems: list[str] = []
    for path in options.files:
        try:
            export = _read(path)
        except UnreadableFileError as error:
            problems.append(f"{path}: {error}")
            continue
        for caution in export.cautions:
            complain(f"{path}: {caution}")
        rows += [_row(spectrum, options.illuminant, options.observer) for spectrum in export.spectra]
        problems += [
            f"{path}, {refusal.place}: {refusal.name or 'unnamed record'}: {refusal.cause}"
            for refusal in export.refusals
        ]
    show(rows, as_json=options.json)
    for problem in problems:
        complain(problem)
    return 1 if problems else 0


def _read(path: Path) -> Export:
    try:
        with path.open("rb") as file:
            return read_spectra(file.read(MAX_BYTES + 1))  # enough to tell that a file is too large
    except OSError as error:
        raise UnreadableFileError(f"{error.strerror}.") from error


def _row(spectrum: Spectrum, illuminant: str, observer: int) -> Row:
    lightness, a, b = spectra_to_lab(spectrum.reflectance, spectrum.grid, illuminant, observer).tolist()
    return {"name": spectrum.name, "specular": spectrum.specular or None, "L": lightness, "a": a, "b": b}
