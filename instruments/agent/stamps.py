"""What a capture answers: a command, an arming, or, whenever that is in doubt, neither."""

import logging
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from instruments.agent import disk

LATE = 300.0  # seconds past a failed trigger's deadline in which the next file may still be its answer
_ARMINGS_KEPT = 500

log = logging.getLogger(__name__)


class Stamp(NamedTuple):
    arming: int | None = None
    command: int | None = None


class Triggered(BaseModel):
    """A command whose file has not come."""

    command: int
    at: float
    deadline: float
    awaited: bool = False  # If not, it has failed or may have, and its file belongs to nothing.


class _Memory(BaseModel):
    armings: list[tuple[float, int | None]] = []  # when each was first heard of
    triggered: Triggered | None = None


class Stamps:
    """Kept on disk, and by the clock on the wall, since files are made while the agent is down."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, Lock()
        try:
            self._memory = _Memory.model_validate_json(path.read_bytes())
        except (FileNotFoundError, ValidationError):
            self._memory = _Memory()

    @property
    def awaited(self) -> Triggered | None:
        triggered = self._memory.triggered
        return triggered if triggered and triggered.awaited else None

    def hear(self, arming: int | None, now: float) -> None:
        with self._lock:
            armings = self._memory.armings
            if arming != (armings[-1][1] if armings else None):
                self._memory.armings = [*armings, (now, arming)][-_ARMINGS_KEPT:]
                self._save()

    def trigger(self, command: int, now: float, deadline: float) -> None:
        """Call this before the instrument is touched, and `expect` once it is known to be measuring."""
        self._remember(Triggered(command=command, at=now, deadline=deadline))

    def expect(self, *, awaited: bool) -> None:
        if triggered := self._memory.triggered:
            self._remember(triggered.model_copy(update={"awaited": awaited}))

    def forget_trigger(self) -> None:
        self._remember(None)

    def answers_trigger(self, made_at: float) -> bool:
        triggered = self._memory.triggered
        return triggered is not None and triggered.at <= made_at <= triggered.deadline + LATE

    def stamp(self, made_at: float) -> Stamp:
        if self.answers_trigger(made_at):
            awaited = self.awaited
            return Stamp(command=awaited.command) if awaited and made_at <= awaited.deadline else Stamp()
        heard = (arming for since, arming in reversed(self._memory.armings) if since <= made_at)
        return Stamp(arming=next(heard, None))

    def _remember(self, triggered: Triggered | None) -> None:
        with self._lock:
            self._memory.triggered = triggered
            self._save()

    def _save(self) -> None:
        try:
            disk.write(self._path, [self._memory.model_dump_json().encode()])
        except OSError as error:  # The agent must still be able to tell the server that the disk is full.
            log.error("%s cannot be written: %s", self._path, error)
