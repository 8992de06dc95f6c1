"""Putting frames in order, and noticing one that is missing."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from instruments.formats.volume.stack import EXPORT_AGAIN, Place
from instruments.measurements import UnreadableFileError

_NUMBER = re.compile("[0-9]+")


def stack_order(places: Sequence[Place]) -> list[int] | None:
    """The frames' indices from first to last, or None if they do not say where they belong."""
    for stated in ([place.in_stack for place in places], [place.instance for place in places]):
        numbers = [number for number in stated if number is not None]
        if len(numbers) == len(places) and len(set(numbers)) > 1:
            return _by_number(numbers)
    if (positions := _positions(places)) is None:
        return None
    along = positions[:, np.ptp(positions, axis=0).argmax()]
    return sorted(range(len(along)), key=along.__getitem__, reverse=bool(along[0] > along[-1]))


def name_order(names: Sequence[str]) -> list[int]:
    """The files' indices by the number in their names, so that 2 comes before 10."""
    if len({_NUMBER.sub("0", name).casefold() for name in names}) == 1:
        fields = zip(*(map(int, _NUMBER.findall(name)) for name in names), strict=True)
        if counters := [field for field in fields if len(set(field)) == len(names)]:
            # Beside a time of day, say, the slice's number is the one that moves least.
            return _by_number(min(counters, key=lambda field: max(field) - min(field)))
    raise UnreadableFileError(
        "Neither the slices nor their names give their order. "
        "Zip one scan alone, with names that differ only by the slice's number."
    )


def measured_spacing(places: Sequence[Place]) -> float | None:
    """The step in µm between frames that are in order, if they state their positions."""
    if (positions := _positions(places)) is None:
        return None
    steps = np.linalg.norm(np.diff(positions, axis=0), axis=1)
    step = float(np.linalg.norm(positions[-1] - positions[0])) / len(steps)
    # Positions are rounded, so steps differ a little. A gap doubles one.
    if not (steps.max() < 1.6 * steps.min() and steps.mean() < 1.1 * step):
        raise UnreadableFileError(
            f"The slices' positions are uneven, so one is missing or out of place. {EXPORT_AGAIN}"
        )
    return round(step, 6)


def _by_number(numbers: Sequence[int]) -> list[int]:
    for before, after in pairwise(sorted(numbers)):
        if after == before:
            raise UnreadableFileError(f"Slice {before} is there twice. Export one scan alone.")
        if after > before + 1:
            raise UnreadableFileError(f"Slice {before + 1} is missing. {EXPORT_AGAIN}")
    return sorted(range(len(numbers)), key=numbers.__getitem__)


def _positions(places: Sequence[Place]) -> np.ndarray | None:
    stated = [place.position for place in places]
    # One position for every frame is a placeholder.
    return np.array(stated) if None not in stated and len(set(stated)) > 1 else None
