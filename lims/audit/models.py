from datetime import UTC, date, datetime
from functools import cache
from hashlib import sha256
from typing import Any, ClassVar, NoReturn, Self, TypeVar

from django.db import models

R = TypeVar("R", bound="Record")


class Entry(models.Model):
    """One change to one record. The database refuses to update, delete or replace it."""

    number = models.BigIntegerField(primary_key=True)
    record = models.CharField(max_length=60, help_text="The record's model; empty if nothing changed.")
    record_id = models.BigIntegerField()
    subject = models.CharField(max_length=80, help_text="The record whose history shows this entry.")
    seal = models.BigIntegerField(null=True, help_text="The panel that must close before assessors see it.")
    text = models.TextField(help_text="JSON: when, who, what, why, and the old and new values.")
    digest = models.CharField(max_length=64)

    class Meta:
        indexes = [
            models.Index(fields=["subject", "number"]),
            models.Index(fields=["record", "record_id", "number"]),
        ]

    def __str__(self) -> str:
        return f"Audit entry {self.number}"


class Head(models.Model):
    """The one row that names the last entry. Every write locks it, so writes happen in one order."""

    number = models.BigIntegerField(default=0)
    digest = models.CharField(max_length=64, default="")

    def __str__(self) -> str:
        return f"{self.number} {self.digest}"


def _refuse_to_write(*_args: Any, **_options: Any) -> NoReturn:
    raise RuntimeError("A record is written only through lims.audit.trail.audited().")


class RecordQuerySet(models.QuerySet[R]):
    update = delete = bulk_create = bulk_update = _refuse_to_write


class Record(models.Model):
    """A row whose every change is in the trail. Records are never deleted."""

    secret_fields: ClassVar[tuple[str, ...]] = ()

    objects: ClassVar[models.Manager[Self]] = RecordQuerySet.as_manager()

    class Meta:
        abstract = True

    save = delete = _refuse_to_write

    @classmethod
    def key_of(cls, pk: int) -> str:
        return f"{cls._meta.model_name}/{pk}"

    @property
    def key(self) -> str:
        return self.key_of(self.pk)

    @property
    def subject(self) -> str:
        """The key of the record whose history shows this one's changes."""
        return self.key

    @property
    def seal(self) -> int | None:
        """The panel whose assessors must not see this record, if any."""
        return None

    @classmethod
    @cache
    def audited_fields(cls) -> "tuple[models.Field[Any, Any], ...]":
        """All columns but the primary key and those derived from others."""
        return tuple(field for field in cls._meta.concrete_fields if getattr(field, "serialize", True))

    @classmethod
    def for_trail(cls, column: str, value: Any) -> Any:
        if column in cls.secret_fields:
            return sha256(value.encode()).hexdigest()
        return plain(value)

    def snapshot(self) -> dict[str, Any]:
        columns = (field.attname for field in self.audited_fields())
        return {column: self.for_trail(column, getattr(self, column)) for column in columns}


def plain(value: Any) -> Any:
    """The value as JSON holds it."""
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return value.isoformat() if isinstance(value, date) else value
