"""Instrument files, one module a format. A file is recognised by what it holds, never by its name."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import charset_normalizer

from instruments.formats import cgats, cxf, mif, qtx
from instruments.formats.table import delimited, workbook
from instruments.formats.table.layout import ROLES, Layout, UnfamiliarTableError
from instruments.formats.table.reading import read_sheet, read_sheets
from instruments.formats.table.writing import write as write_csv
from instruments.measurements import Export, Spectrum, UnreadableFileError

__all__ = ["FORMATS", "MAX_BYTES", "ROLES", "WRITERS", "Layout", "UnfamiliarTableError", "read_spectra"]

MAX_BYTES = 20 * 1024 * 1024
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class Format(Protocol):
    def recognises(self, text: str) -> bool: ...
    def read(self, text: str) -> Export: ...


# The formats of plain text. What none of them recognises may still be a table.
FORMATS: dict[str, Format] = {"QTX": qtx, "CGATS": cgats, "MIF": mif}

WRITERS: dict[str, Callable[[Sequence[Spectrum]], bytes]] = {
    "qtx": qtx.write,
    "cxf": cxf.write,
    "csv": write_csv,
}


def read_spectra(data: bytes, layouts: Mapping[str, Layout] = {}) -> Export:
    """Every sound record of a file, and a refusal for each damaged one.

    `layouts` are for tables that would raise UnfamiliarTableError, by the signature that it gives.
    """
    if not data.strip():
        raise UnreadableFileError("The file is empty.")
    if len(data) > MAX_BYTES:
        raise UnreadableFileError(f"The file is larger than {MAX_BYTES >> 20} MB. Export it in parts.")
    if data.startswith(_OLD_EXCEL):
        raise UnreadableFileError(
            "The file is an old or locked Office file. Save it as .xlsx or CSV, with no password."
        )
    if workbook.recognises(data):
        export = read_sheets(workbook.sheets_of(data), layouts)
    elif cxf.recognises(data):
        export = cxf.read(data)
    else:
        export = _read_text(data, layouts)
    if not export.spectra and not export.refusals:
        raise UnreadableFileError("The file holds no measurements. Export it again with spectra or CIELAB.")
    return export


def _read_text(data: bytes, layouts: Mapping[str, Layout]) -> Export:
    # No text is too messy: instruments leave stray bytes, and shade names look like no language.
    decoded = charset_normalizer.from_bytes(data, threshold=1.0).best()
    text = str(decoded or "")
    known = next((candidate for candidate in FORMATS.values() if candidate.recognises(text)), None)
    export = known.read(text) if known else read_sheet(delimited.rows_of(text), layouts)
    if export is None:
        raise UnreadableFileError(
            f"The file is not {', '.join(FORMATS)}, CxF3 or a table of spectra or CIELAB. "
            "Export the measurements as one of these."
        )
    beyond_ascii = [record.name for record in export.spectra if not record.name.isascii()]
    if beyond_ascii and decoded and not decoded.encoding.startswith("utf"):
        export.cautions.append(
            f"The file's code page is unknown, so names such as “{beyond_ascii[0]}” are a guess. "
            "If their letters are wrong, save the file as UTF-8."
        )
    return export
