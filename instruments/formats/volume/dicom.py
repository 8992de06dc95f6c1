"""One DICOM file, of one frame or many (DICOM PS3.3 C.7.6.3, C.7.6.16 and C.8.17)."""

from collections.abc import Iterator
from io import SEEK_END, BytesIO
from typing import Any, BinaryIO

from pydicom import Dataset, uid
from pydicom.filereader import read_dataset, read_partial, read_preamble
from pydicom.pixels.decoders.base import get_decoder
from pydicom.pixels.utils import iter_pixels

from instruments.formats.volume.stack import (
    CUT_OFF,
    EXPORT_AGAIN,
    Encoding,
    Pixels,
    Place,
    Stack,
    check_size,
    micrometres,
)
from instruments.measurements import UnreadableFileError

MAX_HEADER = 8 * 1024 * 1024

_MM = 1000
_PIXEL_DATA = 0x7FE00010
_UNPACKABLE = "The DICOM file is compressed in a way that Tenter cannot unpack. Export it uncompressed."


def recognises(start: bytes) -> bool:
    """Without its preamble, a file begins with an early element of group 2 or group 8."""
    return start[128:132] == b"DICM" or start.startswith((b"\2\0\0\0", b"\2\0\1\0", b"\x08\0"))


def open_stack(file: BinaryIO) -> Stack:
    header, pixels_at, declared_bytes = _header(file)
    count = int(header.get("NumberOfFrames") or 1)
    check_size(count, header.Rows, header.Columns)
    _check_greys(header)
    syntax = _syntax(header)
    if not syntax.is_compressed:
        needed = count * header.Rows * header.Columns * header.BitsAllocated // 8
        if file.seek(0, SEEK_END) < pixels_at + needed:
            raise UnreadableFileError(CUT_OFF)
        if declared_bytes not in (needed, needed + needed % 2):
            raise UnreadableFileError(f"The pixel data does not fit the declared size. {EXPORT_AGAIN}")

    groups = header.get("PerFrameFunctionalGroupsSequence") or [Dataset()] * count
    if len(groups) != count:
        raise UnreadableFileError(f"The file has {count} frames but describes {len(groups)}. {EXPORT_AGAIN}")
    described = [_Frame(header, own) for own in groups]
    encoding, *others = {frame.encoding() for frame in described}
    if others:
        raise UnreadableFileError(f"The frames differ in spacing. {EXPORT_AGAIN}")

    def frames() -> Iterator[Pixels]:
        # Unsigned values are left whole, so that a depth declared too small is noticed, not masked.
        yield from iter_pixels(file, transfer_syntax_uid=syntax, correct_unused_bits=encoding.signed)

    return Stack(
        encoding=encoding,
        places=[frame.place() for frame in described],
        frames=frames,
        maker=str(header.get("Manufacturer", "")),
        frame_spacing=described[0].frame_spacing(),
        axes="rows-top" if all(frame.is_b_scan() for frame in described) else "",
        series=str(header.get("SeriesInstanceUID", "")),
    )


def _header(file: BinaryIO) -> tuple[Dataset, int, int]:
    """All that comes before the pixel data, then where that begins and the length that it declares."""
    file.seek(0)
    start = BytesIO(file.read(MAX_HEADER))
    read_preamble(start, force=True)
    meta = read_dataset(start, False, True, stop_when=lambda tag, *_: tag.group != 2)
    if meta.get("TransferSyntaxUID") == uid.DeflatedExplicitVRLittleEndian:
        raise UnreadableFileError(_UNPACKABLE)  # pydicom would inflate it whole, to any size.

    found: list[tuple[int, int]] = []

    def at_pixels(tag: int, _vr: str | None, length: int) -> bool:
        if tag == _PIXEL_DATA:
            found.append((start.tell(), length))
        return bool(found)

    start.seek(0)
    header = read_partial(start, at_pixels, force=True)
    if not found:
        raise UnreadableFileError(
            f"The DICOM file is cut off, or has no image in its first {MAX_HEADER >> 20} MB. {EXPORT_AGAIN}"
        )
    return header, *found[0]


def _check_greys(header: Dataset) -> None:
    if header.SamplesPerPixel != 1 or header.PhotometricInterpretation not in ("MONOCHROME1", "MONOCHROME2"):
        raise UnreadableFileError("The DICOM file is in colour. Export the scan in greys.")
    stored, allocated = header.BitsStored, header.BitsAllocated
    if allocated not in (8, 16) or not 8 <= stored <= allocated:
        raise UnreadableFileError(f"The DICOM file has {stored} bits in {allocated}. Export 8 or 16 bits.")
    if header.get("HighBit", stored - 1) != stored - 1:
        raise UnreadableFileError("The DICOM file's values are not in the low bits. Export 8 or 16 bits.")


def _syntax(header: Dataset) -> uid.UID:
    implicit, _ = header.original_encoding
    as_found = uid.ImplicitVRLittleEndian if implicit else uid.ExplicitVRLittleEndian
    syntax: uid.UID = header.file_meta.get("TransferSyntaxUID") or as_found
    try:
        if get_decoder(syntax).is_available:
            return syntax
    except NotImplementedError:
        pass
    raise UnreadableFileError(_UNPACKABLE)


class _Frame:
    """A frame's attributes may be in its own functional groups, in the shared ones, or at the top level."""

    def __init__(self, header: Dataset, own: Dataset) -> None:
        self._header = header
        self._groups = [own, *(header.get("SharedFunctionalGroupsSequence") or ())]

    def encoding(self) -> Encoding:
        between_rows, between_columns = self._get("PixelMeasuresSequence", "PixelSpacing") or (None, None)
        return Encoding(
            rows=self._header.Rows,
            columns=self._header.Columns,
            bits=self._header.BitsStored,
            signed=self._header.PixelRepresentation == 1,
            inverted=self._header.PhotometricInterpretation == "MONOCHROME1",
            row_spacing=micrometres(between_rows, _MM),
            column_spacing=micrometres(between_columns, _MM),
        )

    def place(self) -> Place:
        position = self._get("PlanePositionSequence", "ImagePositionPatient")
        return Place(
            in_stack=self._get("FrameContentSequence", "InStackPositionNumber"),
            instance=self._header.get("InstanceNumber"),
            position=tuple(_MM * float(along) for along in position) if position else None,
        )

    def frame_spacing(self) -> float | None:
        between = micrometres(self._get("PixelMeasuresSequence", "SpacingBetweenSlices"), _MM)
        return between or micrometres(self._get("PixelMeasuresSequence", "SliceThickness"), _MM)

    def is_b_scan(self) -> bool:
        """Each column of an Ophthalmic Tomography frame runs in depth, unless the frame is transverse."""
        return bool(
            self._header.get("SOPClassUID") == uid.OphthalmicTomographyImageStorage
            and self._get("OphthalmicFrameLocationSequence", "OphthalmicImageOrientation") != "TRANSVERSE"
        )

    def _get(self, macro: str, keyword: str) -> Any:
        items = [item for group in self._groups for item in group.get(macro) or ()]
        values = (item.get(keyword) for item in (*items, self._header))
        return next((value for value in values if value is not None), None)
