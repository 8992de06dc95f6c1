"""Instrument files, one module a format. A file is recognised by what it holds, never by its name."""

from typing import Protocol

import charset_normalizer

from instruments.formats import qtx
from instruments.measurements import Export, UnreadableFileError

__all__ = ["FORMATS", "MAX_BYTES", "read_spectra"]

MAX_BYTES = 20 * 1024 * 1024


class Format(Protocol):
    def recognises(self, text: str) -> bool: ...
    def read(self, text: str) -> Export: ...


FORMATS: dict[str, Format] = {"QTX": qtx}


def read_spectra(data: bytes) -> Export:
    """Every sound record of a file, and a refusal for each damaged one."""
    if not data.strip():
        raise UnreadableFileError("The file is empty.")
    if len(data) > MAX_BYTES:
        raise UnreadableFileError(f"The file is larger than {MAX_BYTES >> 20} MB. Export it in parts.")
    # No text is too messy: instruments leave stray bytes, and shade names look like no language.
    decoded = charset_normalizer.from_bytes(data, threshold=1.0).best()
    export = _read(str(decoded or ""))
    beyond_ascii = [spectrum.name for spectrum in export.spectra if not spectrum.name.isascii()]
    if beyond_ascii and decoded and not decoded.encoding.startswith("utf"):
        export.cautions.append(
            f"The file's code page is unknown, so names such as “{beyond_ascii[0]}” are a guess. "
            "If their letters are wrong, save the file as UTF-8."
        )
    return export


def _read(text: str) -> Export:
    for candidate in FORMATS.values():
        if candidate.recognises(text):
            return candidate.read(text)
    names = " or ".join(FORMATS)
    raise UnreadableFileError(f"The file is not {names}. Export the measurements as {names}.")
