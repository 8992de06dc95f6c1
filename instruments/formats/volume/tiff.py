"""One TIFF file, a frame a page, with the calibration that ImageJ or OME-TIFF gives it.

The resolution tags alone are not believed: most writers fill them with a printer's 72 dots an inch.
"""

from itertools import islice
from typing import BinaryIO, NamedTuple
from xml.etree import ElementTree

from tifffile import PHOTOMETRIC, TiffFile, TiffPage

from instruments.formats.tiff import is_tiff as recognises
from instruments.formats.tiff import is_whole
from instruments.formats.volume.stack import (
    CUT_OFF,
    EXPORT_AGAIN,
    MAX_SIDE,
    Encoding,
    Place,
    Stack,
    check_size,
    micrometres,
)
from instruments.measurements import UnreadableFileError

__all__ = ["open_stack", "recognises"]

_UNITS = {"nm": 1e-3, "mm": 1e3, "cm": 1e4} | dict.fromkeys(
    ("µm", "μm", "um", r"\u00B5m", "micron", "microns"), 1.0
)


class _Calibration(NamedTuple):
    spacing: tuple[float | None, ...] = (None, None, None)  # µm between frames, rows and columns
    extents: tuple[int, ...] = ()  # in depth, time and channels
    bits: int | None = None


def open_stack(file: BinaryIO) -> Stack:
    file.seek(0)
    tiff = TiffFile(file, name="stack.tif")
    pages = [page.aspage() for page in islice(tiff.pages, MAX_SIDE + 1)]
    if not pages:
        raise UnreadableFileError(CUT_OFF)
    first = pages[0]
    check_size(len(pages), first.imagelength, first.imagewidth)
    if not _ends_properly(tiff) or not all(map(is_whole, pages)):
        raise UnreadableFileError(CUT_OFF)

    stated = _ome(tiff) or _imagej(tiff) or _Calibration()
    if sum(extent > 1 for extent in stated.extents) > 1:
        raise UnreadableFileError("The TIFF holds several channels or times. Export one volume alone.")
    if len(pages) > 1 and (declared := max(stated.extents, default=len(pages))) != len(pages):
        raise UnreadableFileError(
            f"The TIFF declares {declared} slices and holds {len(pages)}. {EXPORT_AGAIN}"
        )
    encoding, *others = {_encoding(page, stated) for page in pages}
    if others:
        raise UnreadableFileError("The TIFF's pages differ in size or bit depth. Export one volume alone.")
    return Stack(
        encoding=encoding,
        places=[Place()] * len(pages),
        frames=lambda: (page.asarray(maxworkers=1) for page in pages),
        maker=str(first.tags.valueof("Make", "")),
        frame_spacing=stated.spacing[0],
    )


def _ends_properly(tiff: TiffFile) -> bool:
    """The last page points to no other. tifffile only logs a pointer that leads out of the file."""
    tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
    return tiff.filehandle.read(tiff.tiff.offsetsize) == bytes(tiff.tiff.offsetsize)


def _encoding(page: TiffPage, stated: _Calibration) -> Encoding:
    if len(page.shape) != 2 or page.photometric not in (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE):
        raise UnreadableFileError("The TIFF is in colour. Export the scan in greys.")
    bits = stated.bits or page.bitspersample
    if page.dtype is None or page.dtype.kind not in "iu" or not 8 <= bits <= page.bitspersample <= 16:
        raise UnreadableFileError(f"The TIFF has {bits}-bit values. Export whole numbers of 8 or 16 bits.")
    if not all(page.databytecounts):  # tifffile would fill the gap with zeros.
        raise UnreadableFileError(f"Part of a slice is missing from the TIFF. {EXPORT_AGAIN}")
    check_size(1, page.tilelength or 1, page.tilewidth or 1)
    return Encoding(
        rows=page.imagelength,
        columns=page.imagewidth,
        bits=bits,
        signed=page.dtype.kind == "i",
        inverted=page.photometric == PHOTOMETRIC.MINISWHITE,
        row_spacing=stated.spacing[1],
        column_spacing=stated.spacing[2],
    )


def _imagej(tiff: TiffFile) -> _Calibration | None:
    if not (stated := tiff.imagej_metadata):
        return None

    def unit(key: str) -> float | None:
        return _UNITS.get(stated.get(key, stated.get("unit", "")))

    def pixel(tag: str) -> float | None:
        pixels, length = tiff.pages.first.tags.valueof(tag, (0, 0))
        return length / pixels if pixels else None

    extents = [stated[key] for key in ("slices", "frames", "channels") if key in stated]
    return _Calibration(
        spacing=(
            micrometres(stated.get("spacing"), unit("zunit")),
            micrometres(pixel("YResolution"), unit("yunit")),
            micrometres(pixel("XResolution"), unit("unit")),
        ),
        extents=tuple(extents),
    )


def _ome(tiff: TiffFile) -> _Calibration | None:
    if not tiff.ome_metadata:
        return None
    pixels = ElementTree.fromstring(tiff.ome_metadata).findall(".//{*}Pixels")[0].attrib
    return _Calibration(
        spacing=tuple(
            micrometres(pixels.get(size), _UNITS.get(pixels.get(f"{size}Unit", "µm")))
            for size in ("PhysicalSizeZ", "PhysicalSizeY", "PhysicalSizeX")
        ),
        extents=tuple(int(pixels[size]) for size in ("SizeZ", "SizeT", "SizeC")),
        bits=int(pixels.get("SignificantBits", 0)),
    )
