"""The TIFF container, which holds raw photos and stacks of slices alike."""

from tifffile import TiffPage


def is_tiff(start: bytes) -> bool:
    """Whether a file begins as TIFF or BigTIFF does, in either byte order."""
    return start.startswith((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"))


def is_whole(image: TiffPage) -> bool:
    """Whether each of the image's strips or tiles ends within the file."""
    pieces = zip(image.dataoffsets, image.databytecounts, strict=True)
    return all(offset + count <= image.parent.filehandle.size for offset, count in pieces)
