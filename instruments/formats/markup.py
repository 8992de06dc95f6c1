"""The limits on XML, which CxF3 files and Excel workbooks are both made of."""

from instruments.measurements import UnreadableFileError

MAX_TAGS = 2_000_000


def ascii_of(xml: bytes) -> bytes:
    """Enough of the text to find markup in, whichever of XML's encodings it has."""
    return xml.replace(b"\0", b"")


def check_bounded(xml: bytes) -> None:
    """Refuse, before any parser sees it, XML that would take far more memory than its size suggests."""
    if b"<!DOCTYPE" in ascii_of(xml):
        raise UnreadableFileError(
            "The file has an XML DOCTYPE, which can expand without limit. Export it again without one."
        )
    if xml.count(b"<") > MAX_TAGS:
        raise UnreadableFileError(f"The file has more than {MAX_TAGS:,} XML tags. Export it in parts.")
