import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.db import models
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from lims.audit.models import Record, plain
from lims.audit.trail import MAX_REASON
from lims.refusals import Refused, Stale


class Renderer(TemplatesSetting):
    form_template_name = "pages/fields.html"
    field_template_name = "pages/field.html"


class Form(forms.Form):
    """A form that binds itself to a POST and shows a service's refusal beside the field at fault."""

    def __init__(self, request: HttpRequest, *, bind: bool = True, **options: Any) -> None:
        if bind and request.method == "POST":
            options |= {"data": request.POST.copy(), "files": request.FILES}
        super().__init__(label_suffix="", **options)
        self._refused_with = 400

    @property
    def status(self) -> int:
        return self._refused_with if self.errors else 200

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            self._refused_with = refusal.status
            for name, cause in refusal.faults.items():
                self.add_error(name if name in self.fields else None, cause)
            if isinstance(refusal, Stale):
                # Both values are on the page now, so saving again is a choice.
                self.data["seen"] = json.dumps((self.cleaned_data["seen"] or {}) | refusal.current)  # type: ignore[index]

    def remember(self, values: Mapping[str, Any]) -> None:
        """Carry the values that the page showed, so that the service can tell a stale one."""
        self.fields["seen"] = SeenField(initial={name: plain(value) for name, value in values.items()})

    def pick(self, names: Sequence[str]) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in names}


class SeenField(forms.JSONField):
    widget = forms.HiddenInput

    def __init__(self, initial: dict[str, Any]) -> None:
        super().__init__(initial=initial, required=False)

    def validate(self, value: Any) -> None:
        if not isinstance(value, dict | None):
            raise forms.ValidationError("This page was damaged on its way. Reload it and try again.")


class ReasonField(forms.CharField):
    def __init__(self, label: str = "Reason", *, required: bool = False, help_text: str = "") -> None:
        super().__init__(label=label, required=required, help_text=help_text, max_length=MAX_REASON)


class ReasonForm(Form):
    reason = ReasonField(required=True)


class EditForm(Form):
    """Some of a record's fields, with the reason for changing them."""

    def __init__(self, request: HttpRequest, record: Record, names: Sequence[str]) -> None:
        values = {name: getattr(record, name) for name in names}
        super().__init__(request, initial=values)
        self.names = names
        self.fields = (
            fields_of(type(record), names) | self.fields | {"reason": ReasonField("Reason for the change")}
        )
        self.order_fields(names)
        self.remember(values)

    def edit(self) -> dict[str, Any]:
        return {"values": self.pick(self.names), **self.pick(["reason", "seen"])}


class DecimalCommaField(forms.FloatField):
    def to_python(self, value: Any) -> Any:
        return super().to_python(value.replace(",", ".") if isinstance(value, str) else value)


class LinesField(forms.CharField):
    def to_python(self, value: Any) -> str | None:
        """Browsers send CR LF, which would make an untouched address look edited."""
        return super().to_python(value.replace("\r\n", "\n") if isinstance(value, str) else value)


def fields_of(model: type[models.Model], names: Sequence[str]) -> dict[str, forms.Field]:
    def field_for(column: "models.Field[Any, Any]", **options: Any) -> Any:
        if isinstance(column, models.DateField):
            return column.formfield(widget=forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d"))
        if isinstance(column, models.TextField):
            return column.formfield(form_class=LinesField, widget=forms.Textarea(attrs={"rows": 3}))
        if isinstance(column, models.FloatField):
            return column.formfield(
                form_class=DecimalCommaField, widget=forms.TextInput({"inputmode": "decimal"})
            )
        if column.choices and column.blank:
            return column.formfield(choices=column.get_choices(blank_choice=[("", "")]))
        return column.formfield(**options)

    return forms.fields_for_model(model, list(names), formfield_callback=field_for)


def form_page(request: HttpRequest, form: Form, title: str, button: str, **context: Any) -> HttpResponse:
    """A page that is only a form. `context` may add a `lead` sentence and the record to go `back` to."""
    return render(
        request,
        "pages/form.html",
        {"form": form, "title": title, "button": button, **context},
        status=form.status,
    )


@contextmanager
def flashing_refusals(request: HttpRequest) -> Iterator[None]:
    """For a lone button, which has no form to show a refusal in."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))
