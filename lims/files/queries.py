from collections.abc import Iterator
from hashlib import sha256
from io import BytesIO

from django.core.files.storage import default_storage
from django.http import FileResponse

from lims.files.models import StoredFile
from lims.refusals import Damaged


def read(stored: StoredFile) -> bytes:
    """The file's bytes, or a refusal: an altered file is never handed out as the original."""
    try:
        with default_storage.open(stored.path) as stream:
            content: bytes = stream.read()
    except FileNotFoundError:
        raise Damaged(f"The stored file {stored.name} ({stored.path}) is missing.") from None
    if sha256(content).hexdigest() != stored.sha256:
        raise Damaged(f"The stored file {stored.name} ({stored.path}) was changed.")
    return content


def download(stored: StoredFile, content_type: str = "") -> FileResponse:
    """Given a type, the browser may show the file. Without one, it can only save it."""
    return FileResponse(
        BytesIO(read(stored)),
        filename=stored.name,
        as_attachment=not content_type,
        content_type=content_type or "application/octet-stream",
    )


def damaged_files() -> Iterator[str]:
    for stored in StoredFile.objects.iterator():
        try:
            read(stored)
        except Damaged as damage:
            yield str(damage)
