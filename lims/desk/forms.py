from typing import Any

from django import forms
from django.http import HttpRequest

from lims.pages.forms import fields_of
from lims.samples.forms import client_field
from lims.samples.models import Client, Fabric, Request, Sample
from lims.samples.services import EDITABLE
from lims.testing.forms import OrderForm


class ReceptionForm(OrderForm):
    """All that arrives in one parcel. Given a saved request, it leaves out the request's own fields."""

    colourways = forms.CharField(
        widget=forms.Textarea({"rows": 5}),
        help_text="One on each line. Each becomes a sample with its own code.",
    )

    def __init__(self, http: HttpRequest, request: Request | None) -> None:
        super().__init__(http)
        self.request = request
        self.fields |= fields_of(Fabric, EDITABLE[Fabric]) | fields_of(Sample, ["condition"])
        if request is None:
            self.fields |= (
                {"client": client_field()}
                | fields_of(Client, ["address"])
                | fields_of(Request, EDITABLE[Request])
            )
            self.fields["address"].help_text = "Needed only the first time."

    def clean_colourways(self) -> list[str]:
        return [name for line in self.cleaned_data["colourways"].splitlines() if (name := line.strip())]

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        if address and not self.data.get("client", "").strip():
            raise forms.ValidationError("Name the client whose address this is.")
        return address

    def parcel(self) -> dict[str, Any]:
        """The arguments of `receive`."""
        given = self.cleaned_data
        return {
            "request": self.request or Request(**self.pick(EDITABLE[Request])),
            "client": Client(name=given["client"], address=given["address"]) if given.get("client") else None,
            "fabric": Fabric(**self.pick(EDITABLE[Fabric])),
            "samples": [Sample(colourway=name, condition=given["condition"]) for name in given["colourways"]],
            "orders": self.orders(),
        }
