"""Takes each file from a folder once it is finished, and again whenever it has changed. It only reads."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from hashlib import file_digest, sha256
from math import inf
from pathlib import Path
from time import monotonic, time
from zipfile import ZipFile, ZipInfo

from instruments.adapter import Fault, Original
from instruments.drivers.folder.ledger import Ledger
from instruments.drivers.folder.listing import Listing, Mark, mark_of, members
from instruments.measurements import printable

MAX_BYTES = 2 * 2**30

_COARSEST_TIME = 2.0  # FAT keeps a file's time to two seconds, and every system lags its clock a little.
_IDLE_SHARE = 20  # Resting this many times as long as a look took keeps a large folder cheap.
_LONGEST_REST = 5.0

Patience = Callable[[dict[str, Mark]], Callable[[str], float | None]]
"""Given a listing, how many settle times to wait for a name in it; None to pass it over for good."""


@dataclass
class _Arrival:
    mark: Mark
    made_at: float
    still_since: float
    patience: float
    watched: bool  # If it was made while the agent was down, it may have overwritten another.
    obstacle: str = "it is still being written"


class Watch:
    def __init__(
        self,
        folder: Path,
        workspace: Path,
        *,
        patterns: Sequence[str],
        settle: float,
        sub_folders: bool,
        patience: Patience,
    ) -> None:
        self._folder, self._workspace = folder, workspace
        self._patterns, self._settle, self._patience = patterns, settle, patience
        self._listing = Listing(folder, sub_folders=sub_folders)
        self._arrivals: dict[str, _Arrival] = {}
        self._last_look = self._next_look = -inf

    def status(self) -> str:
        self.look_if_due()
        waits = (f" Waiting for {printable(name)}: {each.obstacle}." for name, each in self._arrivals.items())
        return f"Watching {self._folder}.{next(waits, '')}"

    def look_if_due(self) -> None:
        if monotonic() >= self._next_look:
            self.look()

    def look(self) -> None:
        ledger, started, now = self._ledger, monotonic(), time()
        late, ledger.new = not ledger.new, False
        self._next_look = -inf
        try:
            marks = self._listing.marks()
        except OSError as error:
            raise Fault(
                f"The folder {self._folder} cannot be read ({error.strerror}).",
                "Connect its drive, or correct the folder in the agent's file.",
            ) from error
        if not ledger.begun:
            ledger.begin(marks, late=late)
        self._note(marks)
        self._last_look = now
        self._next_look = monotonic() + min(_IDLE_SHARE * (monotonic() - started), _LONGEST_REST)

    def finished(self) -> Iterator[Original]:
        """Each is marked as taken only when the next is asked for."""
        self.look_if_due()
        now, overtaking = monotonic(), False
        for name, arrival in sorted(self._arrivals.items(), key=lambda each: (each[1].made_at, each[0])):
            if now - arrival.still_since >= self._settle * arrival.patience:
                yield from self._take(name, arrival, overtaking)
            overtaking |= name in self._arrivals

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self._workspace / f"taken-{sha256(os.fsencode(self._folder)).hexdigest()[:12]}.sqlite3")

    def _note(self, marks: dict[str, Mark]) -> None:
        arrivals, passed_over = {}, {}
        patience_for = self._patience(marks)
        for name, mark in marks.items():
            if mark == self._ledger.marks.get(name):
                self._listing.rest(name, mark)
            elif mark.size and (mark.files or self._matches(name)):
                if (patience := patience_for(name)) is None:
                    passed_over[name] = mark
                else:
                    arrivals[name] = self._arrival(name, mark, patience)
        if passed_over:
            self._ledger.take(passed_over)
        self._arrivals = arrivals

    def _arrival(self, name: str, mark: Mark, patience: float) -> _Arrival:
        if known := self._arrivals.get(name):
            return (
                known
                if known.mark == mark
                else _Arrival(mark, known.made_at, monotonic(), patience, known.watched)
            )
        # It was made when it was first seen to change. One that was copied in with an older time keeps that.
        made_at = min(mark.modified_ns / 1e9, time())
        if made_at > self._last_look - _COARSEST_TIME:
            made_at = max(made_at, self._last_look)
        return _Arrival(mark, made_at, monotonic(), patience, watched=self._last_look > -inf)

    def _take(self, name: str, arrival: _Arrival, overtaking: bool) -> Iterator[Original]:
        if arrival.mark.size > MAX_BYTES:
            self._finish(name, arrival)
            raise Fault(f"{printable(name)} is larger than 2 GB, and was not sent.", "Export a smaller file.")
        copy = self._workspace / "copy"
        try:
            if not self._copied(self._folder / name, arrival, copy):
                arrival.still_since = monotonic()
                return
            with copy.open("rb") as file:
                digest = file_digest(file, "sha256").digest()
            key = sha256(self._ledger.id.encode() + digest + os.fsencode(name)).hexdigest()
            if key != self._ledger.keys.get(name) and copy.stat().st_size:
                sent_as = printable(f"{name}.zip" if arrival.mark.files else name)
                yield Original(
                    sent_as,
                    copy,
                    made_at=arrival.made_at,
                    key=key,
                    in_sequence=arrival.watched and not overtaking,
                )
            self._finish(name, arrival, key)
        finally:
            with suppress(OSError):
                copy.unlink()

    def _copied(self, source: Path, arrival: _Arrival, copy: Path) -> bool:
        """Whether the copy is of the file as it was when it settled."""
        try:
            if mark_of(source) != arrival.mark:
                return False
            if arrival.mark.files:
                self._zip(source, copy)
            else:
                shutil.copyfile(source, copy)
            return mark_of(source) == arrival.mark
        except PermissionError:  # On Windows, a file that its writer still has open.
            arrival.obstacle = "another program has it locked, or the agent may not read it"
        except OSError as error:
            arrival.obstacle = f"it cannot be copied ({error.strerror})"
        return False

    def _zip(self, folder: Path, copy: Path) -> None:
        """The same slices always give the same bytes, and so the same key. No slices give no bytes."""
        slices = sorted(path for path, _ in members(folder) if self._matches(path.name))
        if not slices:
            copy.write_bytes(b"")
            return
        with ZipFile(copy, "w") as archive:
            for path in slices:
                entry = ZipInfo(printable(path.relative_to(folder).as_posix()))
                with path.open("rb") as source, archive.open(entry, "w") as target:
                    shutil.copyfileobj(source, target)

    def _finish(self, name: str, arrival: _Arrival, key: str = "") -> None:
        self._ledger.take({name: arrival.mark}, key)
        self._arrivals.pop(name, None)

    def _matches(self, name: str) -> bool:
        return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in self._patterns)
