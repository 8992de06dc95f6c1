"""The single write path.

    with audited(by, "Verified the test") as trail:
        trail.update(test, state=State.VERIFIED)

The block is one transaction under the lock on the trail's head. What it reads cannot change before it
commits, and its changes and their entries are stored together or not at all.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone
from django.utils.text import capfirst

from lims.audit.chain import HASHED_COLUMNS, Mark, copy_head, head, link
from lims.audit.models import Entry, Head, R, Record, plain
from lims.audit.stale import Seen, own_changes
from lims.refusals import Refused

MAX_REASON = 1000


class Trail:
    def __init__(self, by: Record | None, action: str, reason: str) -> None:
        self.now = timezone.now()
        self.entries: list[Entry] = []
        self._heading = {
            "at": plain(self.now),
            "by": by.key if by else None,
            "who": str(by) if by else "Tenter",
            "action": action,
            "why": reason,
        }

    def create(self, record: R) -> R:
        return self.create_all([record])[0]

    def create_all(self, records: Sequence[R]) -> Sequence[R]:
        for record in records:
            _validate(record)
        if records:
            type(records[0])._base_manager.bulk_create(records)
        for record in records:
            self._append(record, new=record.snapshot())
        return records

    def update(self, record: Record, **values: Any) -> None:
        """Change a record that was read inside this block."""
        before = record.snapshot()
        for name, value in values.items():
            setattr(record, name, value)
        _validate(record)
        new = {column: value for column, value in record.snapshot().items() if value != before[column]}
        if new:
            derived = set(record._meta.concrete_fields) - {record._meta.pk, *record.audited_fields()}
            models.Model.save(record, update_fields=[*new, *(field.name for field in derived)])
            self._append(record, old={column: before[column] for column in new}, new=new)

    def revise(self, record: Record, values: Mapping[str, Any], seen: Seen) -> dict[str, Any]:
        """Apply a person's edits, unless someone else got to the same fields first. Gives the old values."""
        record.refresh_from_db()
        fields = {field.name: field for field in record.audited_fields()}
        changed = own_changes(
            {name: plain(value) for name, value in values.items()},
            current={name: plain(getattr(record, name)) for name in values},
            seen=seen,
            labels={name: capfirst(str(fields[name].verbose_name)) for name in values},
        )
        old = {name: getattr(record, name) for name in changed}
        self.update(record, **{name: values[name] for name in changed})
        return old

    def note(self, subject: str, what: str) -> None:
        """Record an act that changes no record."""
        text = self._text(what=what)
        self.entries.append(Entry(record="", record_id=0, subject=subject, text=text))

    def _append(self, record: Record, **values: dict[str, Any]) -> None:
        self.entries.append(
            Entry(
                record=record._meta.label_lower,
                record_id=record.pk,
                subject=record.subject,
                seal=record.seal,
                text=self._text(what=str(record), **values),
            )
        )

    def _text(self, **details: Any) -> str:
        return json.dumps(self._heading | details, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


@contextmanager
def audited(by: Record | None, action: str, reason: str = "") -> Iterator[Trail]:
    """Open a write. `by` is a person, an instrument, or None for Tenter itself. Blocks can nest."""
    if len(reason) > MAX_REASON:
        raise Refused(f"A reason can hold at most {MAX_REASON:,} characters.", "reason")
    with transaction.atomic():
        if transaction.get_connection().features.has_select_for_update:  # SQLite locks at BEGIN.
            Head.objects.select_for_update().get()
        trail = Trail(by, action, reason.strip())
        yield trail
        if trail.entries:
            _extend(trail.entries)


def _extend(entries: list[Entry]) -> None:
    key = settings.FOLDER.read_trail_key()
    before = last = head()
    for entry in entries:
        entry.number = last.number + 1
        entry.digest = link(key, last.digest, *(getattr(entry, column) for column in HASHED_COLUMNS))
        last = Mark(entry.number, entry.digest)
    Entry.objects.bulk_create(entries)
    Head.objects.update(number=last.number, digest=last.digest)
    transaction.on_commit(partial(copy_head, before, last), robust=True)


def _validate(record: Record) -> None:
    fields = {field.name: field for field in record.audited_fields()}
    try:
        # The database checks relations itself; asking it here too would cost a query each.
        record.clean_fields(exclude=[name for name, field in fields.items() if field.is_relation])
        record.clean()
    except ValidationError as error:
        causes = error.message_dict
        raise Refused.of(
            {name: f"{capfirst(fields[name].verbose_name)}: {' '.join(causes[name])}" for name in causes}
        ) from None
