import os
from pathlib import Path
from secrets import token_hex
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class SyncedStorage(FileSystemStorage):
    """A file is whole and on the disk before it has its name, so no row names one that was cut short."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name  # Two files of one name have the same content.

    def _save(self, name: str, content: "File[Any]") -> str:
        draft = Path(self.path(f"{name}.{token_hex(4)}.part"))
        try:
            super()._save(str(draft.relative_to(self.location)), content)  # type: ignore[misc]
            with draft.open("rb+") as stream:
                os.fsync(stream.fileno())
            draft.replace(self.path(name))
        finally:
            draft.unlink(missing_ok=True)
        return name
