"""Opening one image file, DICOM or TIFF, by what it holds."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from instruments.formats.volume import dicom, tiff
from instruments.formats.volume.stack import EXPORT_AGAIN, Stack
from instruments.measurements import UnreadableFileError

SIGNATURE = 132  # bytes that are enough to tell a file's type
_OUR_FAULT = (errno.ENOSPC, errno.EIO, errno.EMFILE, errno.EACCES)  # These say nothing about the file.


def recognises(start: bytes) -> bool:
    return dicom.recognises(start) or tiff.recognises(start)


def open_stack(file: BinaryIO) -> Stack:
    file.seek(0)
    start = file.read(SIGNATURE)
    if dicom.recognises(start):  # First, since a DICOM preamble may be a TIFF header.
        return dicom.open_stack(file)
    if tiff.recognises(start):
        return tiff.open_stack(file)
    cause = "The file is not DICOM, TIFF or a ZIP of slices." if start else "The file is empty."
    raise UnreadableFileError(f"{cause} Export the scan as DICOM or TIFF.")


@contextmanager
def refusing_damage() -> Iterator[None]:
    """pydicom, tifffile and zipfile fail in any way at all on a damaged file."""
    try:
        yield
    except (UnreadableFileError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _OUR_FAULT:
            raise
        raise UnreadableFileError(f"The file is cut off or damaged. {EXPORT_AGAIN}") from error
