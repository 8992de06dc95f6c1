"""A ZIP of slices, or of one file that holds a whole volume."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo, is_zipfile

from instruments.formats.volume import images
from instruments.formats.volume.order import name_order, stack_order
from instruments.formats.volume.stack import CUT_OFF, MAX_SIDE, MAX_VOXELS, Pixels, Stack, check_size
from instruments.measurements import MAX_TEXT, UnreadableFileError, printable

MAX_BYTES = 2 * MAX_VOXELS + 2**27  # the largest volume at 16 bits, and its headers

_ONE_SCAN = "Zip one scan alone."


def recognises(start: bytes) -> bool:
    return start.startswith(b"PK")


@contextmanager
def open_stack(file: BinaryIO) -> Iterator[Stack]:
    """The images are unpacked to disk, since their readers seek and a compressed stream cannot."""
    if not is_zipfile(file):
        raise UnreadableFileError(CUT_OFF)
    with ZipFile(file) as archive, TemporaryDirectory() as folder:
        paths = {}
        for number, member in enumerate(_images(archive)):
            paths[member.filename] = path = Path(folder, str(number))
            with archive.open(member) as packed, path.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        if len(paths) > 1:
            yield _join(paths)
        else:
            with path.open("rb") as only:
                yield images.open_stack(only)


def _images(archive: ZipFile) -> list[ZipInfo]:
    members = [member for member in archive.infolist() if not _is_clutter(member)]
    if len(members) > MAX_SIDE or sum(member.file_size for member in members) > MAX_BYTES:
        raise UnreadableFileError(
            f"The ZIP unpacks to more than {MAX_BYTES >> 20} MB or {MAX_SIDE} files. {_ONE_SCAN}"
        )
    # zipfile stops at a member's declared size, but only these two methods are bounded on the way there.
    if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or each.flag_bits & 1 for each in members):
        raise UnreadableFileError(
            "The ZIP is encrypted or not Deflate. Zip it again with the usual settings."
        )
    if len({member.filename for member in members}) < len(members):
        raise UnreadableFileError(f"The ZIP holds two files of one name. {_ONE_SCAN}")
    found = [member for member in members if _is_image(archive, member)]
    if not found:
        raise UnreadableFileError("The ZIP holds no DICOM or TIFF slices. Export the scan as one of those.")
    return found


def _is_clutter(member: ZipInfo) -> bool:
    name = PurePosixPath(member.filename).name
    return member.is_dir() or name.startswith(".") or name.upper() == "DICOMDIR"


def _is_image(archive: ZipFile, member: ZipInfo) -> bool:
    """Notes and settings are passed over. A spoilt slice is not: its name gives it away."""
    with archive.open(member) as packed:
        start = packed.read(images.SIGNATURE)
    return images.recognises(start) or member.filename.lower().endswith((".dcm", ".tif", ".tiff"))


def _join(paths: dict[str, Path]) -> Stack:
    names = list(paths)
    slices = [_look_at(name, paths[name]) for name in names]
    first = slices[0]
    check_size(len(slices), first.encoding.rows, first.encoding.columns)
    # An exporter that makes up a new series for every slice still means one scan.
    series = {each.series for each in slices}
    if 1 < len(series) < len(slices) or any(len(each.places) > 1 for each in slices):
        raise UnreadableFileError(f"The ZIP holds more than one scan. {_ONE_SCAN}")
    if len({(each.encoding, each.frame_spacing, each.axes, each.maker) for each in slices}) > 1:
        raise UnreadableFileError(f"The slices differ in size, bit depth, spacing or maker. {_ONE_SCAN}")
    places = [each.places[0] for each in slices]
    order = stack_order(places) or name_order(names)

    def frames() -> Iterator[Pixels]:
        for index in order:
            with _slice(names[index], paths[names[index]]) as stack:
                yield from stack.frames()

    return replace(first, places=[places[index] for index in order], frames=frames)


def _look_at(name: str, path: Path) -> Stack:
    with _slice(name, path) as stack:
        return replace(stack, frames=tuple)  # Its file is about to close.


@contextmanager
def _slice(name: str, path: Path) -> Iterator[Stack]:
    try:
        with path.open("rb") as file, images.refusing_damage():
            yield images.open_stack(file)
    except UnreadableFileError as error:
        raise UnreadableFileError(f"{printable(name)[:MAX_TEXT]}: {error}") from error
