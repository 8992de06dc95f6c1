from hashlib import sha256

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from lims.audit.trail import Trail
from lims.files.models import StoredFile


def store(trail: Trail, name: str, content: bytes) -> StoredFile:
    digest = sha256(content).hexdigest()
    if known := StoredFile.objects.filter(sha256=digest).first():
        return known
    stored = trail.create(StoredFile(sha256=digest, name=name, size=len(content)))
    default_storage.delete(stored.path)  # A write that never committed may have left part of it.
    default_storage.save(stored.path, ContentFile(content))
    return stored
