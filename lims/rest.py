"""What every endpoint of the API shares: errors, paging and the fields of an edit."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Model
from rest_framework import exceptions, pagination, parsers, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from lims.refusals import Refused, Stale

Serializer = serializers.Serializer[Any]
ModelSerializer = serializers.ModelSerializer[Any]


class NewestFirst(pagination.CursorPagination):
    ordering = "-id"
    page_size = 50


class JSONParser(parsers.JSONParser):
    def parse(self, *args: Any, **options: Any) -> Any:
        try:
            return super().parse(*args, **options)
        except RecursionError:
            raise exceptions.ParseError("The JSON is nested too deeply.") from None


class Input(Serializer):
    """A request's body. It refuses unknown fields, so that a misspelt one is not silently dropped."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := sorted(set(data) - set(self.fields))):
            known = ", ".join(self.fields) or "none"
            raise serializers.ValidationError(
                {name: [f"Unknown field. The fields are: {known}."] for name in unknown}
            )
        return super().to_internal_value(data)


class IdField(serializers.PrimaryKeyRelatedField[Any]):
    """The id of a row. Left to itself, DRF would take 1.9 for 1."""

    def __init__(self, **options: Any) -> None:
        super().__init__(pk_field=serializers.IntegerField(), **options)


class Reasoned(Input):
    reason = serializers.CharField(default="", allow_blank=True, help_text="Why; it goes in the audit trail.")


class Approval(Input):
    seen = serializers.DictField(
        default=None, help_text="Values as you last read them. If one has changed since, the answer is 409."
    )


class Edit(Reasoned, Approval):
    pass


def parsed(
    schema: type[serializers.BaseSerializer[Any]], request: Request, *, partial: bool = False
) -> dict[str, Any]:
    serializer = schema(data=request.data, partial=partial)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def edit_schema(model: type[Model], names: Sequence[str], **declared: Any) -> type[Edit]:
    """The body of a PATCH: any of the named fields, a reason, and the values last seen."""
    # Uniqueness is the service's to check, under its lock.
    extra: dict[str, Any] = {name: {"validators": []} for name in names}
    meta = type("Meta", (), {"model": model, "fields": [*names, "reason", "seen"], "extra_kwargs": extra})
    return type(f"{model.__name__}Edit", (Edit, ModelSerializer), {"Meta": meta, **declared})


def edit_of(schema: type[Edit], request: Request) -> dict[str, Any]:
    """A PATCH as the arguments of an `edit_…` service."""
    values = parsed(schema, request, partial=True)
    return {"reason": values.pop("reason", ""), "seen": values.pop("seen", None), "values": values}


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error has a `detail` to show a person, and `fields` where particular ones are at fault."""
    if isinstance(error, Refused):
        body: dict[str, Any] = {"detail": str(error)}
        if fields := {name: [cause] for name, cause in error.faults.items() if name}:
            body["fields"] = fields
        if isinstance(error, Stale):
            body["current"] = error.current
        return Response(body, status=error.status)
    if isinstance(error, exceptions.ValidationError):
        return Response({"detail": " ".join(_causes(error.detail)), "fields": error.detail}, status=400)
    return views.exception_handler(error, context)


def _causes(detail: Any, path: str = "") -> list[str]:
    if isinstance(detail, dict):
        return [cause for name, part in detail.items() for cause in _causes(part, f"{path}.{name}")]
    if isinstance(detail, list):
        return [cause for part in detail for cause in _causes(part, path)]
    return [f"{path.lstrip('.')}: {detail}"]
