"""Finds what was changed behind the trail's back. Memory stays flat, however long the trail."""

import json
from collections.abc import Iterator
from heapq import merge
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import connection

from lims.audit.chain import HASHED_COLUMNS, Mark, head_copies, link
from lims.audit.models import Entry, Head, Record

GUARDS = {"audit_entry_no_update", "audit_entry_no_delete", "audit_entry_no_replace"}


def missing_guards() -> Iterator[str]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = 'audit_entry'")
        present = {name for (name,) in cursor.fetchall()}
    for name in sorted(GUARDS - present):
        yield f"The database no longer protects the trail: its trigger {name} was removed."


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


def differing_records() -> Iterator[str]:
    for model in apps.get_models():
        if issubclass(model, Record):
            yield from _compare(model)


def _compare(model: type[Record]) -> Iterator[str]:
    """Walk a table and its entries side by side, both in order of record."""
    fields = model.audited_fields()
    columns = [field.attname for field in fields]
    # A column that a later migration added has no entry, and must still hold its default.
    defaults = {field.attname: model.for_trail(field.attname, field.get_default()) for field in fields}
    entries = Entry.objects.filter(record=model._meta.label_lower).order_by("record_id", "number")
    rows = model._base_manager.order_by("pk").values_list("pk", *columns)
    stream: Iterator[tuple[int, int | None, Any]] = merge(
        entries.values_list("record_id", "number", "text").iterator(),
        ((pk, None, values) for pk, *values in rows.iterator()),
        key=itemgetter(0),
    )
    kind = str(model._meta.verbose_name).capitalize()
    try:
        for pk, items in groupby(stream, key=itemgetter(0)):
            yield from _replay(model, f"{kind} {pk}", dict(defaults), items)
    except (TypeError, ValueError, AttributeError) as error:
        yield f"The {model._meta.verbose_name} table holds a value that Tenter cannot have written: {error}"


def _replay(
    model: type[Record], name: str, expected: dict[str, Any], items: Iterator[tuple[int, int | None, Any]]
) -> Iterator[str]:
    columns = list(expected)
    title, stored = None, None
    for _, number, content in items:
        if number is None:
            stored = {
                column: model.for_trail(column, value) for column, value in zip(columns, content, strict=True)
            }
            continue
        try:
            entry = json.loads(content)
            title = f"{name} ({entry['what']}; audit entry {number})"
            for column, old in entry.get("old", {}).items():
                # A later honest edit must not launder a change that was made before it.
                if column in expected and old != expected[column]:
                    yield _difference(model, title, column, f"was {_show(old)}", expected[column])
            expected.update(entry["new"])
        except (TypeError, ValueError, KeyError):
            yield f"Audit entry {number} cannot be read."
    if title is None:
        yield f"{name} is not in the trail: it was added behind Tenter's back."
    elif stored is None:
        yield f"{title} was deleted."
    else:
        for column in columns:
            if stored[column] != expected[column]:
                yield _difference(model, title, column, f"is {_show(stored[column])}", expected[column])


def _difference(model: type[Record], title: str, column: str, found: str, expected: Any) -> str:
    if column in model.secret_fields:
        return f"{title} differs from its trail: {column} was replaced."
    return f"{title} differs from its trail: {column} {found}, but the trail says {_show(expected)}."


def _show(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=repr)[:200]


def _span(first: int, last: int) -> str:
    return f"Audit entry {first} is" if first == last else f"Audit entries {first} to {last} are"
