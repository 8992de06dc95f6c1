"""What every kind of volume file comes down to: frames of one shape, and what is stated about them."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from instruments.measurements import UnreadableFileError

MAX_SIDE = 8192
MAX_VOXELS = 2**29

EXPORT_AGAIN = "Export the scan again."
CUT_OFF = "The file is cut off. Copy it again once the instrument has finished writing it."

Pixels = NDArray[Any]


@dataclass(frozen=True)
class Encoding:
    """How a frame is stored. All the frames of a volume must agree on it."""

    rows: int
    columns: int
    bits: int  # as declared
    signed: bool
    inverted: bool  # The lowest value is white.
    row_spacing: float | None  # µm
    column_spacing: float | None


@dataclass(frozen=True)
class Place:
    """Whatever a frame says of where it belongs."""

    in_stack: int | None = None
    instance: int | None = None
    position: tuple[float, ...] | None = None  # µm


@dataclass(frozen=True)
class Stack:
    encoding: Encoding
    places: list[Place]  # one a frame, as stored
    frames: Callable[[], Iterable[Pixels]]  # decodes them one by one, as stored
    maker: str
    frame_spacing: float | None = None  # µm
    axes: str = ""
    series: str = ""


def check_size(frames: int, rows: int, columns: int) -> None:
    sides = (frames, rows, columns)
    if min(sides) < 1:
        raise UnreadableFileError(f"The file holds no image. {EXPORT_AGAIN}")
    if max(sides) > MAX_SIDE or math.prod(sides) > MAX_VOXELS:
        raise UnreadableFileError(
            f"The volume declares {frames} × {rows} × {columns} voxels, and the limit is {MAX_SIDE} a side "
            f"and {MAX_VOXELS:,} in all. Export a smaller region."
        )


def micrometres(length: Any, unit: float | None) -> float | None:
    """A stated length, given its unit in µm. Writers put zero or nothing for one that they do not know."""
    if not length or not unit:
        return None
    value = float(length) * unit
    return round(value, 6) if 0.001 <= value < math.inf else None
