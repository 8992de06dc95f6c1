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
    text = str(charset_normalizer.from_bytes(data).best() or "")
    for candidate in FORMATS.values():
        if candidate.recognises(text):
            return candidate.read(text)
    names = " or ".join(FORMATS)
    raise UnreadableFileError(f"The file is not {names}. Export the measurements as {names}.")
