"""From a stack of frames to a volume: in order, 8-bit, air first, with its spacing."""

import math
from contextlib import nullcontext
from dataclasses import dataclass
from io import BytesIO
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from instruments.formats.volume import archive, images
from instruments.formats.volume.order import measured_spacing, stack_order
from instruments.formats.volume.stack import EXPORT_AGAIN, Encoding, Pixels, Stack
from instruments.formats.volume_axes import LAYOUTS, Layout
from instruments.measurements import SIMULATOR, UnreadableFileError

Spacing = tuple[float, float, float]

_DIRECTIONS = ("between B-scans", "in depth", "between columns")
_PREVIEW_SIDE = 1000


@dataclass(frozen=True, eq=False)
class Volume:
    voxels: NDArray[np.uint8]  # (B-scan, depth, column), air first
    spacing: Spacing  # µm, in the same order
    details: dict[str, str]
    simulated: bool

    def preview(self) -> bytes:
        """A PNG of the middle B-scan, in true proportion."""
        b_scan = Image.fromarray(self.voxels[len(self.voxels) // 2])
        _, down, across = self.spacing
        extent = (b_scan.width * across, b_scan.height * down)
        pixel = max(min(down, across), max(extent) / _PREVIEW_SIDE)
        width, height = (max(1, round(length / pixel)) for length in extent)
        png = BytesIO()
        b_scan.resize((width, height), Image.Resampling.BILINEAR).save(png, "PNG")
        return png.getvalue()


def read(file: BinaryIO, spacing: Spacing | None = None, axes: str = "") -> Volume:
    """The volume in a seekable file. The instrument's settings serve only for what the file does not state.

    `spacing` is in µm between B-scans, in depth and between columns. `axes` is a key of AXES.
    """
    if axes and axes not in LAYOUTS:
        raise ValueError(f"unknown axes {axes!r}; use one of {', '.join(LAYOUTS)}")
    if spacing and not (len(spacing) == 3 and all(0 < step < math.inf for step in spacing)):
        raise ValueError(f"spacing is three lengths above zero, not {spacing}")
    file.seek(0)
    zipped = archive.recognises(file.read(images.SIGNATURE))
    with (
        images.refusing_damage(),
        archive.open_stack(file) if zipped else nullcontext(images.open_stack(file)) as stack,
    ):
        return _assemble(stack, spacing, axes)


def _assemble(stack: Stack, set_spacing: Spacing | None, set_axes: str) -> Volume:
    if len(stack.places) < 2:
        raise UnreadableFileError("The file holds one slice. Send the whole stack, or a ZIP of its slices.")
    order = stack_order(stack.places) or list(range(len(stack.places)))
    between_frames = measured_spacing([stack.places[index] for index in order]) or stack.frame_spacing
    in_file = (between_frames, stack.encoding.row_spacing, stack.encoding.column_spacing)

    # A file says at most that depth runs from row to row. That the air comes first is only custom.
    flipped = bool(stack.axes) and set_axes == "rows-bottom"
    layout = LAYOUTS.get(set_axes if flipped else stack.axes or set_axes)
    if layout is None:
        also = "" if set_spacing or all(in_file) else " and Spacing"
        raise UnreadableFileError(
            f"The file does not say which way depth runs. Fill in Axes{also} in the instrument's settings."
        )
    spacing, source = _spacing([in_file[axis] for axis in layout.order], set_spacing)
    voxels = _voxels(stack, order, layout)
    details = {
        "Size": "{} B-scans × {} deep × {} columns".format(*voxels.shape),
        "Spacing": "{:g} × {:g} × {:g} µm".format(*spacing),
        "Spacing from": source,
        "Bits": str(stack.encoding.bits),
        "Axes": layout.label,
        "Axes from": "The file" if stack.axes and not flipped else "The settings",
    }
    return Volume(voxels, spacing, details, simulated=stack.maker == SIMULATOR)


def _spacing(in_file: list[float | None], setting: Spacing | None) -> tuple[Spacing, str]:
    """The spacing, and where it came from."""
    unstated = " or ".join(where for where, step in zip(_DIRECTIONS, in_file, strict=True) if not step)
    if unstated and not setting:
        raise UnreadableFileError(
            f"The file gives no spacing {unstated}. Fill in Spacing in the instrument's settings."
        )
    b_scans, depth, columns = (step or (setting or ())[axis] for axis, step in enumerate(in_file))
    if not unstated:
        source = "The file"
    elif any(in_file):
        source = f"The settings {unstated.replace(' or ', ' and ')}; otherwise the file"
    else:
        source = "The settings"
    return (b_scans, depth, columns), source


def _voxels(stack: Stack, order: list[int], layout: Layout) -> NDArray[np.uint8]:
    """Each frame goes straight to its place, through a view of the volume laid out as the file is."""
    stored = (len(order), stack.encoding.rows, stack.encoding.columns)
    voxels = np.empty([stored[axis] for axis in layout.order], np.uint8)
    as_stored = (voxels if layout.air_first else voxels[:, ::-1]).transpose(np.argsort(layout.order))
    for place, frame in zip(np.argsort(order), stack.frames(), strict=True):
        as_stored[place] = _eight_bits(frame, stack.encoding).reshape(stored[1:])
    return voxels


def _eight_bits(frame: Pixels, encoding: Encoding) -> Pixels:
    """The top eight of the declared bits, so that a grey means the same in every scan."""
    if encoding.signed:
        frame = frame.astype(np.int32) + 2 ** (encoding.bits - 1)
    if frame.min() < 0 or int(frame.max()) >= 2**encoding.bits:
        raise UnreadableFileError(f"The file has values beyond its {encoding.bits} bits. {EXPORT_AGAIN}")
    greys = (frame >> (encoding.bits - 8)).astype(np.uint8)
    return ~greys if encoding.inverted else greys
