"""The data folder: everything that one lab stores."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from lims.refusals import Damaged

VARIABLE = "TENTER_DATA"


@dataclass(frozen=True)
class Folder:
    path: Path

    @classmethod
    def chosen(cls, path: str | None = None, *, demo: bool = False) -> "Folder":
        default = user_data_path("tenter", appauthor=False) / ("demo" if demo else "lab")
        return cls(Path(path or os.environ.get(VARIABLE) or default).expanduser().resolve())

    @property
    def database(self) -> Path:
        return self.path / "lab.sqlite3"

    @property
    def files(self) -> Path:
        return self.path / "files"

    @property
    def fonts(self) -> Path:
        return self.path / "fonts"

    @property
    def bench(self) -> Path:
        return self.path / "bench.toml"

    @property
    def keys(self) -> Path:
        return self.path / "keys"

    @property
    def session_key(self) -> Path:
        return self.keys / "session.key"

    @property
    def trail_key(self) -> Path:
        return self.keys / "trail.key"

    @property
    def trail_head(self) -> Path:
        return self.keys / "trail.head"

    @property
    def demo_password(self) -> Path:
        return self.keys / "demo.password"

    def prepare(self) -> None:
        """Make the keys of a new lab, and refuse an old one that has lost a part."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.keys.mkdir(mode=0o700, exist_ok=True)
        if not self.database.exists():
            if self.trail_head.exists():
                raise Damaged(f"The lab's database, {self.database}, is missing. Restore it from a backup.")
            write_secret(self.trail_key, secrets.token_hex(32).encode())
            # The folder may be one that others can list; SQLite gives its side files the same mode.
            self.database.touch(mode=0o600)
        self.read_trail_key()
        if not self.session_key.exists():
            write_secret(self.session_key, secrets.token_urlsafe(50).encode())

    def read_trail_key(self) -> bytes:
        try:
            return self.trail_key.read_bytes().strip()
        except FileNotFoundError:
            raise Damaged(
                f"The audit trail's key, {self.trail_key}, is missing. Restore it from a backup: "
                "a new key could not prove the existing trail."
            ) from None


def write_secret(path: Path, content: bytes) -> None:
    """Write a file that only its owner can read, whole or not at all."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(path)
