"""What a raw photo says of itself, and whether it is whole. NEF and DNG are both TIFF inside."""

from dataclasses import dataclass
from fractions import Fraction
from io import BytesIO
from typing import Any

from tifffile import PHOTOMETRIC, TiffFile, TiffPage

from instruments.formats.tiff import is_tiff, is_whole
from instruments.measurements import MAX_TEXT, UnreadableFileError, printable

MAX_BYTES = 200 * 1024 * 1024
MAX_PIXELS = 64_000_000

DAMAGED = "The photo is cut off or damaged. Copy it from the camera again, or take another."
_TAKE_RAW = "Set the camera's image quality to NEF (Raw) and take the photo again."


@dataclass(frozen=True)
class Header:
    """Whatever the file does not state is empty or None."""

    maker: str
    model: str
    iso: int | None
    exposure: Fraction | None  # seconds
    aperture: Fraction | None  # f-number

    def settings(self) -> dict[str, str]:
        """Those that are known, as a photographer writes them."""
        return describe(self.iso, self.exposure, self.aperture)


def describe(iso: int | None, exposure: Fraction | None, aperture: Fraction | None) -> dict[str, str]:
    settings = {}
    if iso:
        settings["ISO"] = str(iso)
    if exposure:
        settings["Exposure"] = f"{exposure} s" if exposure.numerator == 1 else f"{float(exposure):.3g} s"
    if aperture:
        settings["Aperture"] = f"f/{float(aperture):.3g}"
    return settings


def read_header(data: bytes) -> Header:
    """The header of a whole raw photo. LibRaw decodes some cut-off files without complaint, so look first."""
    if not data:
        raise UnreadableFileError("The file is empty. Copy it from the camera again.")
    if len(data) > MAX_BYTES:
        raise UnreadableFileError(f"The file is larger than {MAX_BYTES >> 20} MB. Send one NEF or DNG photo.")
    if data.startswith(b"\xff\xd8\xff"):
        raise UnreadableFileError(f"The file is a JPEG, whatever its name, and not a raw photo. {_TAKE_RAW}")
    if not is_tiff(data):
        raise UnreadableFileError(f"The file is not a NEF or DNG raw photo. {_TAKE_RAW}")
    try:
        with TiffFile(BytesIO(data)) as tiff:
            _check_mosaic(tiff.pages.first)
            return _header(tiff.pages.first)
    except UnreadableFileError:
        raise
    except Exception as error:  # A damaged tag can fail in any way.
        raise UnreadableFileError(DAMAGED) from error


def _check_mosaic(first: TiffPage) -> None:
    """The first image is often a thumbnail, with the sensor's mosaic among its children."""
    images = [first, *(child.aspage() for child in first.pages or ())]
    if not all(map(is_whole, images)) or len(images) <= len(first.subifds or ()):
        raise UnreadableFileError(DAMAGED)
    mosaic = next((image for image in images if image.photometric == PHOTOMETRIC.CFA), None)
    if mosaic is None:
        raise UnreadableFileError(f"The file is a TIFF picture with no raw sensor data. {_TAKE_RAW}")
    if mosaic.size > MAX_PIXELS:
        raise UnreadableFileError(
            f"The photo declares more than {MAX_PIXELS // 10**6} megapixels. Take it at a smaller size."
        )
    if 8 * sum(mosaic.databytecounts) < mosaic.size:  # A Huffman code spends at least a bit on each pixel.
        raise UnreadableFileError(
            "The raw file has its tags but no image data. Copy the original from the camera."
        )


def _header(first: TiffPage) -> Header:
    # A NEF keeps the exposure in its Exif directory; a DNG may keep it beside the maker.
    tags = {tag.name: tag.value for tag in first.tags} | first.tags.valueof("ExifTag", {})
    iso = tags.get("ISOSpeedRatings")
    return Header(
        maker=printable(tags.get("Make", ""))[:MAX_TEXT],
        model=printable(tags.get("Model", ""))[:MAX_TEXT],
        iso=iso if isinstance(iso, int) and iso > 0 else None,
        exposure=_ratio(tags.get("ExposureTime")),
        aperture=_ratio(tags.get("FNumber")),
    )


def _ratio(value: Any) -> Fraction | None:
    match value:
        case (int(above), int(below)) if above > 0 and below > 0:
            return Fraction(above, below)
        case _:
            return None
