"""Entries as a person reads them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from django.apps import apps
from django.db import models
from django.utils import formats, timezone
from django.utils.text import capfirst

from lims.audit.models import Entry, Record


@dataclass(frozen=True)
class Change:
    field: str
    old: str
    new: str


@dataclass(frozen=True)
class Line:
    entry: int
    kind: str
    what: str
    changes: list[Change]


@dataclass(frozen=True)
class Act:
    """What one person did at one moment: one or more entries."""

    at: datetime
    who: str
    action: str
    why: str
    lines: list[Line] = field(default_factory=list, compare=False)


def acts(entries: Iterable[Entry]) -> list[Act]:
    """Group entries, given newest first, by the act that made them."""
    found: list[Act] = []
    for entry in entries:
        text = json.loads(entry.text)
        act = Act(datetime.fromisoformat(text["at"]), text["who"], text["action"], text["why"])
        if not found or found[-1] != act:
            found.append(act)
        found[-1].lines.insert(0, _line(entry, text))
    return found


def _line(entry: Entry, text: dict[str, Any]) -> Line:
    if not entry.record:
        return Line(entry.number, "", text["what"], [])
    model = apps.get_model(entry.record)
    changes = list(_changes(model, text["old"], text["new"])) if "old" in text else []
    return Line(entry.number, capfirst(model._meta.verbose_name), text["what"], changes)


def _changes(model: type[Record], old: dict[str, Any], new: dict[str, Any]) -> Iterator[Change]:
    for column in model.audited_fields():
        if column.attname not in new:
            continue
        label, before, after = capfirst(str(column.verbose_name)), old[column.attname], new[column.attname]
        if column.attname in model.secret_fields:
            yield Change(label, "", "changed")
        elif isinstance(after, dict):
            for key in before | after:
                if before.get(key) != after.get(key):
                    yield Change(
                        capfirst(key.replace("_", " ")), _plain(before.get(key)), _plain(after.get(key))
                    )
        else:
            yield Change(label, _display(column, before), _display(column, after))


def _display(column: "models.Field[Any, Any]", value: Any) -> str:
    if value is None:
        return ""
    if isinstance(column, models.ForeignKey):
        return str(column.remote_field.model._base_manager.filter(pk=value).first())
    if isinstance(column, models.DateTimeField):
        return formats.date_format(timezone.localtime(datetime.fromisoformat(value)), "DATETIME_FORMAT")
    if isinstance(column, models.DateField):
        return formats.date_format(date.fromisoformat(value))
    return str(dict(column.flatchoices).get(value, value)) if column.choices else _plain(value)


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is None else str(value)
