"""The free text in which QTX gives the measuring conditions, such as "%R LAV SCI UV Inc"."""

import re
from typing import NamedTuple

_UV_WORDS = {"INC": "included", "EXC": "excluded", "CAL": "calibrated"}


class Viewing(NamedTuple):
    specular: str
    aperture: str
    uv: str


def parse_viewing(text: str) -> Viewing:
    """The conditions that the text states. One that it omits, garbles or contradicts is left empty."""
    if _stated(r"(%\s?T|TRANS[A-Z]*|ABS|ABSORBANCE)", text):
        raise ValueError(f"“{text[:40]}” is a measurement of transmitted light, not of reflectance")
    uv = _stated(r"UV[ _:-]{0,3}(INC|EXC|CAL|4[0-9]0)[A-Z]*", text)
    return Viewing(
        specular=_stated("(SC[IE])", text),
        aperture=_stated("((?:XL|L|M|S|VS|US|XUS)AV)", text),
        uv=f"{uv} nm cut-off" if uv.isdigit() else _UV_WORDS.get(uv, ""),
    )


def format_viewing(viewing: Viewing) -> str:
    # "included" and "400 nm cut-off" alike are known by their first three characters.
    uv = viewing.uv and f"UV {viewing.uv[:3].title()}"
    return " ".join(filter(None, ["%R", viewing.aperture, viewing.specular, uv]))


def _stated(word: str, text: str) -> str:
    found: set[str] = set(re.findall(f"(?<![A-Z]){word}(?![A-Z])", text.upper()))
    return found.pop() if len(found) == 1 else ""
