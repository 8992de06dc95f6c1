"""Measuring conditions in free text. One that the text omits, garbles or contradicts comes back empty."""

import re
import unicodedata
from datetime import UTC, datetime

_UV_WORDS = {"INC": "included", "EXC": "excluded", "CAL": "calibrated"}
_GEOMETRIES = {
    "SCI": r"SCI|SPECULAR[ _:=]{1,3}INCLUDED|DI:8",
    "SCE": r"SCE|SPECULAR[ _:=]{1,3}EXCLUDED|DE:8",
    "45/0": r"(?<![0-9/])(?:45°?[ACX]?[/:]0|0°?[/:]45°?[ACX]?)(?![0-9/])",
}
_LAMP = r"D[5-7][05]|FL?[0-9]{1,2}|TL ?8[34]|UL?[35][05]|CWF|[AC]"
_JOINT = r"[ /,;:_-]{1,3}"
_ILLUMINANT = (
    rf"(?:D[5-7][05]|TL ?8[34])(?![0-9])|(?:{_LAMP})(?= ?/ ?(?:2|10)(?![0-9/])|{_JOINT}(?:2|10) ?(?:°|DEG))"
    rf"|(?<=\()(?:{_LAMP})(?=\))"
)


def stated(pattern: str, text: str) -> str:
    """What the pattern's one group finds as a whole word, if it finds just one thing."""
    found: set[str] = set(_words(pattern, text))
    return found.pop() if len(found) == 1 else ""


def stated_specular(text: str) -> str:
    found = [name for name, words in _GEOMETRIES.items() if _words(words, text)]
    return found[0] if len(found) == 1 else ""


def stated_aperture(text: str) -> str:
    return stated("((?:XL|L|M|S|VS|US|XUS)AV)", text)


def stated_uv(text: str) -> str:
    uv = stated(r"UV[ _:-]{0,3}(INC|EXC|CAL|4[0-9]0)[A-Z]*", text)
    return f"{uv} nm cut-off" if uv.isdigit() else _UV_WORDS.get(uv, "")


def stated_viewing(*texts: str) -> str:
    """Illuminant and observer, as a Colour holds them. Each comes from the first text that states it."""
    illuminant = next(filter(None, map(_illuminant, texts)), "?")
    observer = next(filter(None, map(_observer, texts)), "?")
    return "" if illuminant == observer else f"{illuminant}/{observer}"


def stated_time(text: str) -> datetime | None:
    """An ISO 8601 time with its zone. Without one it could be hours out, so it is left unknown."""
    try:
        time = datetime.fromisoformat(text)
        return time.astimezone(UTC) if time.tzinfo else None
    except (ValueError, OverflowError):
        return None


def _words(pattern: str, text: str) -> list[str]:
    # Chinese and Japanese keyboards type full-width letters, and others have º for the degree sign.
    plain = unicodedata.normalize("NFKC", text.replace("º", "°")).upper()
    return re.findall(f"(?<![A-Z])(?:{pattern})(?![A-Z])", plain)


def _illuminant(text: str) -> str:
    # A name such as "A" means an illuminant only in the company of its label or its observer.
    name = (
        stated(rf"(?:ILLUMINA(?:NT|TION)(?:.NAME)?|LIGHT.SOURCE)[^\w;]{{1,4}}({_LAMP})\b", text)
        or stated(f"({_ILLUMINANT})", text)
        or stated(r"ILLUMINANT[^\w;]{1,4}(?!OBS)([0-9A-Z]{1,8})", text)
    )
    return re.sub("^FL?0?(?=[0-9])", "F", name.replace(" ", ""))


def _observer(text: str) -> str:
    label = rf"OBSERVER(?:.?ANGLE)?\W{{1,4}}|(?:D[5-7][05]|TL ?8[34]){_JOINT}|(?:{_LAMP}) ?/ ?"
    labelled = stated(rf"(?:{label})(2|10)(?![0-9/])(?:DEG[A-Z]*)?", text)
    return labelled or stated(r"(?<![0-9.,])(2|10) ?(?:°|DEG[A-Z]*)(?! ?C\b)", text)
