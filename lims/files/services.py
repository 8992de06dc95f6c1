from hashlib import sha256
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from lims.audit.trail import Trail
from lims.files.models import StoredFile


def keep(name: str, content: "bytes | File[Any]") -> StoredFile:
    """Put the bytes in storage, piece by piece. It needs no lock, so do it before a write."""
    source = ContentFile(content) if isinstance(content, bytes) else content
    digest = sha256()
    for piece in source.chunks():
        digest.update(piece)
    kept = StoredFile(sha256=digest.hexdigest(), name=name, size=source.size)
    if not default_storage.exists(kept.path):
        default_storage.save(kept.path, source)
    return kept


def register(trail: Trail, kept: StoredFile) -> StoredFile:
    return StoredFile.objects.filter(sha256=kept.sha256).first() or trail.create(kept)


def store(trail: Trail, name: str, content: bytes) -> StoredFile:
    return register(trail, keep(name, content))
