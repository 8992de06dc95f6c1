"""Finds records that differ from their trail. Memory stays flat, however long the trail."""

import json
from collections.abc import Iterator
from heapq import merge
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.apps import apps
from django.db import models
from django.db.models.functions import Cast

from lims.audit.models import Entry, Record


def differing_records() -> Iterator[str]:
    for model in apps.get_models():
        if issubclass(model, Record):
            yield from _compare(model)


def _compare(model: type[Record]) -> Iterator[str]:
    """Walk a table and its entries side by side, both in order of record."""
    fields = model.audited_fields()
    # A column that a later migration added has no entry, and must still hold its default.
    defaults = {field.attname: model.for_trail(field.attname, field.get_default()) for field in fields}
    entries = Entry.objects.filter(record=model._meta.label_lower).order_by("record_id", "number")
    rows = model._base_manager.order_by("pk").values_list("pk", *map(_as_stored, fields))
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


def _as_stored(field: "models.Field[Any, Any]") -> Any:
    """Django reads a stray 2 as false and a garbled time as none, but SQL's filters take them as set."""
    if isinstance(field, models.BooleanField):
        return Cast(field.attname, _Flag())
    if isinstance(field, models.DateTimeField):
        return Cast(field.attname, _Moment())
    return Cast(field.attname, models.TextField()) if isinstance(field, models.DateField) else field.attname


class _Flag(models.TextField[str, Any]):
    def from_db_value(self, text: str | None, *_: Any) -> Any:
        return {"0": False, "1": True}.get(text or "", text)


class _Moment(models.TextField[str, Any]):
    def from_db_value(self, text: str | None, *_: Any) -> Any:
        return text and f"{text.replace(' ', 'T')}+00:00"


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
