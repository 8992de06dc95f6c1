"""What a folder holds, learnt without opening a file."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_TEMPORARY_STARTS = (".", "~")
_TEMPORARY_ENDS = ("~", ".tmp", ".temp", ".part", ".partial", ".crdownload", ".lock", ".lck", ".swp", ".bak")
_WINDOWS_OWN = ("thumbs.db", "desktop.ini")


class Mark(NamedTuple):
    """What differs once a file, or any file in a sub-folder, has been written to."""

    size: int
    modified_ns: int
    files: int = 0  # in a sub-folder; a plain file has none


class Listing:
    def __init__(self, folder: Path, *, sub_folders: bool) -> None:
        self._folder, self._sub_folders = folder, sub_folders
        self._resting: dict[str, tuple[Path, tuple[int, int], Mark]] = {}

    def marks(self) -> dict[str, Mark]:
        marks = {}
        for name, status in _visible(self._folder):
            if stat.S_ISREG(status.st_mode):
                marks[name] = _mark(status)
            elif self._sub_folders and stat.S_ISDIR(status.st_mode):
                with suppress(OSError):  # It has just gone, or is not ours to read.
                    marks[name] = self._sub_folder(name, status)
        return marks

    def rest(self, name: str, mark: Mark) -> None:
        """Stop looking at every slice of a sub-folder that is finished with.

        A file that is added to it changes its own time, and a scan written over it changes any one slice.
        """
        if mark.files and name not in self._resting:
            folder = self._folder / name
            with suppress(OSError, StopIteration):
                witness, _ = next(members(folder))
                glance = _glance(folder.stat(), witness)
                if mark_of(folder) == mark:
                    self._resting[name] = witness, glance, mark

    def _sub_folder(self, name: str, status: os.stat_result) -> Mark:
        if name in self._resting:
            witness, glance, mark = self._resting[name]
            with suppress(OSError):
                if _glance(status, witness) == glance:
                    return mark
            del self._resting[name]
        return mark_of(self._folder / name)


def mark_of(path: Path) -> Mark:
    if not path.is_dir():
        return _mark(path.stat())
    statuses = [status for _, status in members(path)]
    newest = max((each.st_mtime_ns for each in statuses), default=0)
    return Mark(sum(each.st_size for each in statuses), newest, len(statuses))


def members(folder: Path) -> Iterator[tuple[Path, os.stat_result]]:
    for name, status in _visible(folder):
        if stat.S_ISREG(status.st_mode):
            yield folder / name, status
        elif stat.S_ISDIR(status.st_mode):
            yield from members(folder / name)


def _visible(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    """All but what is hidden or temporary. Links are not followed, so nothing outside is ever sent."""
    with os.scandir(folder) as entries:
        for entry in entries:
            name = entry.name.lower()
            if name.startswith(_TEMPORARY_STARTS) or name.endswith(_TEMPORARY_ENDS) or name in _WINDOWS_OWN:
                continue
            try:
                status = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            if not getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN:
                yield entry.name, status


def _mark(status: os.stat_result) -> Mark:
    return Mark(status.st_size, status.st_mtime_ns)


def _glance(folder: os.stat_result, witness: Path) -> tuple[int, int]:
    return folder.st_mtime_ns, witness.stat().st_mtime_ns
