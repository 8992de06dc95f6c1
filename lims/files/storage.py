import os
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class SyncedStorage(FileSystemStorage):
    """Puts a file on the disk before returning, so that no committed row names one lost to a power cut."""

    def _save(self, name: str, content: "File[Any]") -> str:
        saved: str = super()._save(name, content)  # type: ignore[misc]
        with Path(self.path(saved)).open("rb+") as stream:
            os.fsync(stream.fileno())
        return saved
