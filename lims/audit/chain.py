"""The keyed hash that links the entries, and the copy of the head kept outside the database."""

import hmac
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from lims.audit.models import Entry, Head
from lims.folder import write_secret

HASHED_COLUMNS = ("number", "record", "record_id", "subject", "seal", "text")


def link(key: bytes, previous: str, *columns: object) -> str:
    return hmac.digest(key, "\n".join(map(str, (previous, *columns))).encode(), "sha256").hex()


@dataclass(frozen=True)
class Mark:
    """A place in the trail, noted somewhere else so that a trail cut or rewritten behind it shows."""

    number: int
    digest: str

    @classmethod
    def read(cls, path: Path) -> "Mark":
        number, _, digest = path.read_text(encoding="ascii", errors="replace").strip().partition(" ")
        return cls(int(number) if number.isdigit() else 0, digest)

    def holds(self) -> bool:
        return Entry.objects.filter(number=self.number, digest=self.digest).exists()


def head() -> Mark:
    return Mark(*Head.objects.values_list("number", "digest").get())


def head_copies() -> Iterator[Path]:
    """The current copy, and any that was set aside because the trail no longer led to it."""
    current: Path = settings.FOLDER.trail_head
    return current.parent.glob(f"{current.name}*")


def copy_head(before: Mark, after: Mark) -> None:
    path: Path = settings.FOLDER.trail_head
    if path.exists() and (copied := Mark.read(path)) != before:
        if not copied.holds():
            # Writing over it would destroy the only evidence that the trail was cut.
            path.replace(path.with_name(f"{path.name}.{copied.number}"))
        elif copied.number >= after.number:
            return
    # The newest head, so that services nested in one transaction cost one write to disk between them.
    last = head()
    write_secret(path, f"{last.number} {last.digest}\n".encode())
