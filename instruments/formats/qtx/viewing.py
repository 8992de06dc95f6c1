"""The free text in which QTX gives the measuring conditions, such as "%R LAV SCI UV Inc"."""

from typing import NamedTuple

from instruments.formats.conditions import stated, stated_aperture, stated_specular, stated_uv


class Viewing(NamedTuple):
    specular: str
    aperture: str
    uv: str


def parse_viewing(text: str) -> Viewing:
    """The conditions that the text states. One that it omits, garbles or contradicts is left empty."""
    if stated(r"(%\s?T|TRANS[A-Z]*|ABS|ABSORBANCE)", text):
        raise ValueError(f"“{text[:40]}” is a measurement of transmitted light, not of reflectance")
    return Viewing(stated_specular(text), stated_aperture(text), stated_uv(text))


def format_viewing(viewing: Viewing) -> str:
    # "included" and "400 nm cut-off" alike are known by their first three characters.
    uv = viewing.uv and f"UV {viewing.uv[:3].title()}"
    return " ".join(filter(None, ["%R", viewing.aperture, viewing.specular, uv]))
