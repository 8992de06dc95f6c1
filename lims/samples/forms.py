from typing import Any

from django import forms
from django.http import HttpRequest

from lims.pages.forms import EditForm, fields_of
from lims.samples.models import Client, Request
from lims.samples.services import EDITABLE


class ClientInput(forms.TextInput):
    """Offers the lab's clients as one types, and takes a new name too."""

    template_name = "samples/client_input.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(
            name, value, {**(attrs or {}), "list": "clients", "autocomplete": "off"}
        )
        return context | {"names": Client.objects.order_by("name").values_list("name", flat=True)}


def client_field() -> forms.Field:
    length = fields_of(Client, ["name"])["name"].widget.attrs["maxlength"]
    return forms.CharField(
        max_length=int(length), required=False, widget=ClientInput, help_text="Leave empty for in-house work."
    )


class RequestForm(EditForm):
    def __init__(self, http: HttpRequest, request: Request) -> None:
        super().__init__(http, request, EDITABLE[Request])
        self.fields = {"client": client_field(), **self.fields}
        self.initial["client"] = request.client.name if request.client else ""
        self.remember(self.initial)
