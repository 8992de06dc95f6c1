from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.http import FileResponse

from lims.files.models import StoredFile
from lims.refusals import Damaged


def opened(stored: StoredFile) -> "File[Any]":
    """The file, or a refusal: an altered one is never handed out as the original."""
    try:
        stream = default_storage.open(stored.path)
    except FileNotFoundError:
        raise Damaged(f"The stored file {stored.name} ({stored.path}) is missing.") from None
    digest = sha256()
    for piece in stream.chunks():
        digest.update(piece)
    if digest.hexdigest() != stored.sha256:
        stream.close()
        raise Damaged(f"The stored file {stored.name} ({stored.path}) was changed.")
    stream.seek(0)
    return stream


def read(stored: StoredFile) -> bytes:
    with opened(stored) as stream:
        return bytes(stream.read())


def download(stored: StoredFile, content_type: str = "") -> FileResponse:
    """Given a type, the browser may show the file. Without one, it can only save it."""
    response = FileResponse(
        opened(stored),
        filename=stored.name,
        as_attachment=not content_type,
        content_type=content_type or "application/octet-stream",
    )
    response.block_size = 1 << 20
    return response


def damaged_files() -> Iterator[str]:
    for stored in StoredFile.objects.iterator():
        try:
            opened(stored).close()
        except Damaged as damage:
            yield str(damage)
