"""The layout of a QTX file: which lines make up which record.

It looks like INI, but section names repeat, headers go missing, and one bad record must not cost the rest.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from instruments.measurements import printable

_HEADER = re.compile(r"\[\s*(STANDARD|BATCH)", re.IGNORECASE)
_PADDING = " \t\n\xa0\ufeff\0\x1a"  # Joined files keep their byte-order marks, and DOS ends a file with ^Z.


@dataclass
class Record:
    line: int
    header: str = ""  # "STANDARD" or "BATCH"; empty under any other header, or none
    entries: dict[str, list[list[str]]] = field(default_factory=dict)  # key → occurrences → lines
    open_ended: str = ""  # the key in whose line the file stops, if it does

    @property
    def has_qtx_keys(self) -> bool:
        return any(key in self.entries for key in ("STD_NAME", "STD_R", "BAT_NAME", "BAT_R"))

    @property
    def prefix(self) -> str:
        """How this record's own keys begin. A batch also has STD_NAME, to name its standard."""
        is_batch = self.header == "BATCH" or any(key.startswith("BAT_") for key in self.entries)
        return "BAT_" if is_batch else "STD_"

    def lines(self, key: str) -> list[str]:
        """The value of a key as the file wraps it; no lines if the key is absent."""
        first, *repeats = self.entries.get(key, [[]])
        if any(repeat != first for repeat in repeats):
            raise ValueError(f"{key} is given twice with different values; a section header may be missing")
        return first

    def text(self, key: str) -> str:
        """The value of a one-line key without the comma that may end it; empty if the key is absent."""
        lines = self.lines(key)
        if len(lines) > 1:
            raise ValueError(f"{key} is followed by a line that is not KEY=VALUE")
        return tidy("".join(lines))


def tidy(value: str) -> str:
    return printable(value).rstrip(", ")


def recognises(text: str) -> bool:
    # By its keys, since X-Rite's MIF has a [STANDARD] header too.
    return any(section.has_qtx_keys for section in _sections(text))


def records(text: str) -> Iterator[Record]:
    """The standards and batches of a file. Other sections, and text around them, are passed over."""
    return (section for section in _sections(text) if section.header or section.has_qtx_keys)


def _sections(text: str) -> Iterator[Record]:
    record = Record(line=1)
    key = ""  # the one whose value a bare line would continue
    for number, raw in enumerate(io.StringIO(text, newline=None), start=1):
        line = raw.strip(_PADDING)
        if not line or line.startswith(("#", ";")):
            key = ""
        elif line.startswith("["):
            yield record
            header = _HEADER.match(line)
            record, key = Record(number, header[1].upper() if header else ""), ""
        elif "=" in line:
            key, _, value = line.partition("=")
            key = key.strip().upper()
            if _begins_another(record, key):
                yield record
                record = Record(number)
            record.entries.setdefault(key, []).append([value.strip()])
        elif key:
            record.entries[key][-1].append(line)
        if not raw.endswith("\n"):
            record.open_ended = key
    yield record


def _begins_another(record: Record, key: str) -> bool:
    """Records open with STD_NAME, so a second one after the values shows where a lost header stood."""
    seen = record.entries
    return key == "STD_NAME" and key in seen and ("STD_R" in seen or "BAT_R" in seen)
