from collections.abc import Iterator

from lims.audit import proof
from lims.audit.chain import Mark
from lims.audit.replay import differing_records
from lims.files.queries import damaged_files
from lims.reports.queries import printed_marks


def faults(marks: dict[str, Mark]) -> Iterator[str]:
    """Every sign that the lab's data was changed behind Tenter's back. `marks` are heads noted outside it."""
    yield from proof.missing_guards()
    yield from proof.broken_links()
    yield from proof.cut_tail(marks | printed_marks())
    yield from differing_records()
    yield from damaged_files()
