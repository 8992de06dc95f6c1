"""Where one instrument's captures wait until the server has confirmed them.

A capture is a folder that holds its bytes and its label. It comes and goes by one rename, so a crash
leaves it whole or absent.
"""

import re
import shutil
from collections.abc import Iterator
from hashlib import file_digest, sha256
from pathlib import Path
from threading import Lock
from uuid import uuid4

from pydantic import BaseModel

from instruments.adapter import Original
from instruments.agent import disk
from instruments.agent.stamps import Stamp
from instruments.measurements import printable

_PIECE = 2**20


class Label(BaseModel):
    key: str
    name: str
    sha256: str
    made_at: float
    arming: int | None
    command: int | None
    simulated: bool
    settings: dict[str, str]


class Capture:
    def __init__(self, folder: Path) -> None:
        self.folder, self.content = folder, folder / "content"
        self.key = folder.name.rpartition("-")[2]

    def label(self) -> Label:
        return Label.model_validate_json((self.folder / "label.json").read_bytes())

    def is_intact(self) -> bool:
        with self.content.open("rb") as file:
            return file_digest(file, "sha256").hexdigest() == self.label().sha256


class Spool:
    """One thread may add while another takes away."""

    def __init__(self, folder: Path) -> None:
        self.refused = folder / "refused"
        self._waiting, self._scrap = folder / "waiting", folder / "scrap"
        shutil.rmtree(self._scrap, ignore_errors=True)
        for part in (self._waiting, self._scrap):
            part.mkdir(parents=True, exist_ok=True)
        self._captures = {each.key: each for each in map(Capture, waiting_in(folder))}
        self._lock = Lock()

    def __len__(self) -> int:
        return len(self._captures)

    def add(self, original: Original, stamp: Stamp, *, simulated: bool) -> None:
        """Store it, unless its key is waiting already."""
        if not re.fullmatch("[A-Za-z0-9]{1,64}", original.key):
            raise ValueError(f"a capture's key is 1 to 64 letters and digits, not {original.key!r}")
        if original.key in self._captures:
            return
        draft = self._scrap / uuid4().hex
        # The time comes first in the name, so that names sort in the order made.
        capture = Capture(self._waiting / f"{max(0, round(original.made_at * 1e6)):017}-{original.key}")
        try:
            draft.mkdir()
            label = Label(
                key=original.key,
                name=printable(original.name),
                sha256=_copy(original.content, draft / "content"),
                made_at=original.made_at,
                arming=stamp.arming,
                command=stamp.command,
                simulated=simulated,
                settings=dict(original.settings),
            )
            disk.write(draft / "label.json", [label.model_dump_json(indent=2).encode()])
            disk.move(draft, capture.folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        with self._lock:
            self._captures[capture.key] = capture

    def oldest(self) -> Capture | None:
        with self._lock:
            return min(self._captures.values(), key=lambda each: each.folder.name, default=None)

    def confirm(self, capture: Capture) -> None:
        scrap = self._scrap / uuid4().hex
        self._take(capture, scrap)
        shutil.rmtree(scrap, ignore_errors=True)

    def refuse(self, capture: Capture, cause: str) -> None:
        kept = self.refused / capture.folder.name
        shutil.rmtree(kept, ignore_errors=True)  # It can only be the same capture, refused before.
        self.refused.mkdir(exist_ok=True)
        capture.folder.mkdir(exist_ok=True)  # If someone has deleted it, its loss is still told.
        disk.write(capture.folder / "cause.txt", [cause.encode()])
        self._take(capture, kept)

    def refusals(self) -> list[Path]:
        """For each refused capture that is still kept, the file that says why. The latest is last."""
        return sorted(self.refused.glob("*/cause.txt"))

    def _take(self, capture: Capture, target: Path) -> None:
        disk.move(capture.folder, target)
        with self._lock:
            del self._captures[capture.key]


def waiting_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("waiting/*") if path.is_dir()]


def _copy(content: bytes | Path, target: Path) -> str:
    digest = sha256()

    def pieces() -> Iterator[bytes]:
        if isinstance(content, bytes):
            digest.update(content)
            yield content
            return
        with content.open("rb") as file:
            while piece := file.read(_PIECE):
                digest.update(piece)
                yield piece

    disk.write(target, pieces())
    return digest.hexdigest()
