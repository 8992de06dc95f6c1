"""The watched-folder adapters. None reads a file: that is the server's work."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, field_validator

from instruments.adapter import Adapter, Kind, Original
from instruments.drivers.folder.listing import Mark
from instruments.drivers.folder.watch import Watch
from instruments.drivers.trigger import Trigger

_RAW = (".nef", ".nrw", ".dng", ".cr2", ".cr3", ".arw", ".raf", ".orf", ".rw2", ".pef")


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    folder: Path
    pattern: list[str] = Field(["*"], min_length=1)
    settle: float = Field(ge=0, le=3600, strict=True)
    trigger: Trigger | None = None

    @field_validator("folder")
    @classmethod
    def _full_path(cls, folder: Path) -> Path:
        if not folder.is_absolute():
            raise ValueError("give the full path")
        return folder

    @field_validator("pattern", mode="before")
    @classmethod
    def _one_or_several(cls, pattern: object) -> object:
        return [pattern] if isinstance(pattern, str) else pattern

    @field_validator("pattern")
    @classmethod
    def _names_only(cls, patterns: list[str]) -> list[str]:
        if any(not each or "/" in each or "\\" in each for each in patterns):
            raise ValueError("give a pattern for a file's name, such as *.qtx")
        return patterns


class WatchedFolder(Adapter):
    settle: ClassVar[float] = 2.0  # by default
    sub_folders: ClassVar[bool] = False

    def __init__(self, options: Mapping[str, Any], workspace: Path) -> None:
        chosen = _Options.model_validate({"settle": self.settle, **options})
        if workspace.resolve().is_relative_to(chosen.folder.resolve()):
            raise ValueError("the agent's spool is inside the watched folder; put it somewhere else")
        self._trigger = chosen.trigger
        self._watch = Watch(
            chosen.folder,
            workspace,
            patterns=chosen.pattern,
            settle=chosen.settle,
            sub_folders=self.sub_folders,
            patience=self._patience,
        )

    def status(self) -> str:
        return self._watch.status()

    def capture(self) -> None:
        self._watch.look()  # What is there by now is not the answer.
        if self._trigger:
            self._trigger.fire()

    def poll(self) -> Iterator[Original]:
        return self._watch.finished()

    def _patience(self, marks: dict[str, Mark]) -> Callable[[str], float | None]:
        return lambda name: 1


class XRiteI7(WatchedFolder):
    """The export folder of a Color i7's software. X-Rite publishes no command set for the instrument."""

    kind = Kind.SPECTROPHOTOMETER


class SparkOCT(WatchedFolder):
    """The export folder of a Wasatch Spark. A scan is a file, or a sub-folder of slices."""

    kind = Kind.OCT
    settle = 5.0
    sub_folders = True


class CameraFolder(WatchedFolder):
    """Where tethering software saves photographs."""

    kind = Kind.CAMERA

    def _patience(self, marks: dict[str, Mark]) -> Callable[[str], float | None]:
        @cache
        def raws() -> set[str]:
            return {_stem(name) for name in marks if name.lower().endswith(_RAW)}

        def patience(name: str) -> float | None:
            if name.lower().endswith(_RAW):
                return 1
            return None if _stem(name) in raws() else 3  # A JPEG may come ahead of its raw.

        return patience


def _stem(name: str) -> str:
    """Without the suffix, and without the raw's own, as in DSC_0001.NEF.xmp."""
    stem = name.lower().rsplit(".", 1)[0]
    return stem.rsplit(".", 1)[0] if stem.endswith(_RAW) else stem
