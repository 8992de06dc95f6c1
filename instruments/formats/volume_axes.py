"""The ways in which a file can hold an OCT volume. A key names where depth runs, and the air's end of it."""

from typing import NamedTuple


class Layout(NamedTuple):
    label: str
    order: tuple[int, int, int]  # which of the file's (frame, row, column) is B-scan, depth and column
    air_first: bool


LAYOUTS = {
    "rows-top": Layout("Frames are B-scans, with the air at the top", (0, 1, 2), True),
    "rows-bottom": Layout("Frames are B-scans, with the air at the bottom", (0, 1, 2), False),
    "columns-left": Layout("Frames are B-scans, with the air at the left", (0, 2, 1), True),
    "columns-right": Layout("Frames are B-scans, with the air at the right", (0, 2, 1), False),
    "frames-first": Layout("Frames are depths and rows are B-scans, with the air first", (1, 0, 2), True),
    "frames-last": Layout("Frames are depths and rows are B-scans, with the air last", (1, 0, 2), False),
}
AXES = {key: layout.label for key, layout in LAYOUTS.items()}
