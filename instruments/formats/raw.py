"""A raw photo, decoded by LibRaw to values in proportion to the light that reached the sensor."""

from dataclasses import dataclass
from io import BytesIO
from typing import BinaryIO

import numpy as np
import rawpy
from numpy.typing import NDArray
from PIL import Image

from instruments.formats.raw_header import DAMAGED, MAX_BYTES, Header, read_header
from instruments.measurements import SIMULATOR, UnreadableFileError

_PREVIEW_SIDE = 1000


@dataclass(frozen=True, eq=False)
class Photo:
    linear: NDArray[np.float32]  # (height, width, 3) in the camera's own colours: 0 is black, 1 saturation
    details: dict[str, str]
    simulated: bool
    balance: tuple[float, ...] = (1, 1, 1)  # The camera's white balance. Only the preview uses it.

    def preview(self) -> bytes:
        """A JPEG to know the photo by. It is not colorimetric."""
        small = np.dstack([_shrink(self.linear[..., colour]) for colour in range(3)])
        shown = np.clip(small * self.balance, 0, 1) ** (1 / 2.2)
        jpeg = BytesIO()
        Image.fromarray(np.rint(255 * shown).astype(np.uint8)).save(jpeg, "JPEG", quality=85)
        return jpeg.getvalue()


def read(file: BinaryIO) -> Photo:
    """A NEF or DNG, with no white balance, colour matrix, gamma or brightening."""
    data = file.read(MAX_BYTES + 1)
    header = read_header(data)
    try:
        with rawpy.imread(BytesIO(data)) as raw:
            return _develop(raw, header)
    except rawpy.LibRawError as error:
        raise UnreadableFileError(DAMAGED) from error


def _develop(raw: rawpy.RawPy, header: Header) -> Photo:
    mosaic = raw.raw_image_visible
    if raw.num_colors != 3 or raw.color_desc != b"RGBG":
        raise UnreadableFileError("The photo is not from a red, green and blue sensor. Use another camera.")
    # A sensor may saturate below its converter's top value, and then the file says where.
    white = min([raw.white_level, *(raw.camera_white_level_per_channel or ())])
    span = white - np.array(raw.black_level_per_channel[:3], np.float32)
    if span.min() <= 0:
        raise UnreadableFileError(DAMAGED)
    clipped = np.count_nonzero(mosaic >= white) / mosaic.size
    gains = raw.camera_whitebalance[:3]

    counts = raw.postprocess(
        demosaic_algorithm=rawpy.DemosaicAlgorithm.LINEAR,  # Cleverer ones mix the channels.
        output_color=rawpy.ColorSpace.raw,
        output_bps=16,
        gamma=(1, 1),
        no_auto_scale=True,  # Black is still subtracted, but nothing is balanced or stretched.
        no_auto_bright=True,
        user_flip=0,  # A camera that looks straight down cannot tell which way up it is.
    )
    raw.close()  # Its working copies are as large as the result.
    linear = counts / span
    np.minimum(linear, 1, out=linear)

    height, width, _ = linear.shape
    details = {
        "Camera": header.model or header.maker,
        **header.settings(),
        "Size": f"{width} × {height} px",
        "Clipped": f"{100 * clipped:.2f} %",
    }
    return Photo(
        linear=linear,
        details={label: value for label, value in details.items() if value},
        simulated=header.maker == SIMULATOR,
        balance=tuple(gain / min(gains) for gain in gains) if min(gains) > 0 else (1, 1, 1),
    )


def _shrink(plane: NDArray[np.float32]) -> NDArray[np.float32]:
    image = Image.fromarray(plane)
    image.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE), Image.Resampling.BOX)
    return np.asarray(image)
