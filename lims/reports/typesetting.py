import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import typst
from django.conf import settings

from lims import fonts
from lims.files.models import StoredFile
from lims.files.queries import read
from lims.refusals import Conflict

MISSING_GLYPH = re.compile(r'the text `(".*")` could not be displayed', re.DOTALL)


def typeset(content: dict[str, Any], logo: StoredFile | None) -> bytes:
    """A PDF/A-2b file, in which a letter that no font has is an error and never a blank."""
    template = settings.TEMPLATE_FOLDER / "reports" / "report.typ"
    # The machine's own fonts are left out, so that a report looks the same wherever it is issued.
    book = typst.Fonts(False, False, [*fonts.folders(), settings.FOLDER.fonts])
    inputs = {"content": json.dumps(content), "logo": json.dumps(list(read(logo) if logo else b""))}
    try:
        return typst.compile(template.read_bytes(), font_paths=book, sys_inputs=inputs, pdf_standards="a-2b")
    except typst.TypstError as error:
        if missing := MISSING_GLYPH.search(error.message):
            raise Conflict(_explain(missing[1][1:-1], content)) from None
        raise


def _explain(quoted: str, content: dict[str, Any]) -> str:
    letters = re.sub(r"\\u\{(\w+)\}", lambda escape: chr(int(escape[1], 16)), quoted)
    names = ", ".join(unicodedata.name(letter, f"U+{ord(letter):04X}") for letter in letters)
    where = next((f" in “{text}”" for text in _texts(content) if letters in text), "")
    return (
        f"No report was made, because no font has “{letters}” ({names}){where}. "
        "Correct the text, or put a font that has it in the fonts folder of the lab's data folder."
    )


def _texts(content: Any) -> Iterator[str]:
    if isinstance(content, str):
        yield content
    elif isinstance(content, dict | list | tuple):
        for part in content.values() if isinstance(content, dict) else content:
            yield from _texts(part)
