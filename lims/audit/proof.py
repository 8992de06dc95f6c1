"""Finds what was changed in the trail itself."""

from collections.abc import Iterator

from django.conf import settings
from django.db import connection

from lims.audit.chain import HASHED_COLUMNS, Mark, head_copies, link
from lims.audit.guards import GUARDS
from lims.audit.models import Entry, Head


def missing_guards() -> Iterator[str]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
        present = dict(cursor.fetchall())
    for name in sorted(GUARDS.keys() | present.keys()):
        if present.get(name) != GUARDS.get(name):
            yield f"The database's trigger {name} was removed, changed or added."


def broken_links() -> Iterator[str]:
    key = settings.FOLDER.read_trail_key()
    last = Mark(0, "")
    rows = Entry.objects.order_by("number").values_list("digest", *HASHED_COLUMNS)
    for digest, number, *columns in rows.iterator():
        if number > last.number + 1:
            yield f"{_span(last.number + 1, number - 1)} missing."
        elif link(key, last.digest, number, *columns) != digest:
            yield f"Audit entry {number} was altered (it belongs to the history of {columns[2]})."
        last = Mark(number, digest)
    head = Head.objects.first()
    if head is None or Mark(head.number, head.digest) != last:
        yield f"The trail ends at entry {last.number}, which is not the one that its head row names."


def copied_marks() -> dict[str, Mark]:
    """Read these before the database, or a write in between would look like a cut tail."""
    return {f"the head copy {path.name}": Mark.read(path) for path in head_copies()}


def cut_tail(marks: dict[str, Mark]) -> Iterator[str]:
    last = Entry.objects.order_by("number").values_list("number", flat=True).last() or 0
    if last and not settings.FOLDER.trail_head.exists():
        yield f"The copy of the trail's head, {settings.FOLDER.trail_head}, is missing."
    for witness, mark in marks.items():
        if mark.number > last:
            yield f"The trail was cut: {_span(last + 1, mark.number).lower()} missing, as {witness} shows."
        elif not mark.holds():
            yield f"The trail was cut or rewritten: entry {mark.number} is not the one that {witness} names."


def _span(first: int, last: int) -> str:
    return f"Audit entry {first} is" if first == last else f"Audit entries {first} to {last} are"
