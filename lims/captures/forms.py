from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpRequest

from instruments.formats import ROLES, UnfamiliarTableError
from lims.captures.models import Capture, Spectrum
from lims.captures.services.intake import UPLOADABLE
from lims.captures.slots import slots_of
from lims.equipment.models import Specular
from lims.equipment.queries import in_service
from lims.pages.forms import Form, ReasonField
from lims.testing.sheet import Sheet


def specular_field(**options: Any) -> forms.Field:
    return forms.ChoiceField(label="Measuring geometry", choices=[("", ""), *Specular.choices], **options)


class UploadForm(Form):
    file = forms.FileField(label="Instrument file", allow_empty_file=True, max_length=255)

    def __init__(
        self, request: HttpRequest, kinds: Sequence[str] = tuple(UPLOADABLE), *, bind: bool = True
    ) -> None:
        super().__init__(request, bind=bind)
        offers: list[tuple[str, dict[str, Any]]] = [
            (each.name, {"equipment": each}) for each in in_service(*kinds)
        ]
        offers += [
            (f"Elsewhere: {label}", {"kind": kind}) for kind, label in UPLOADABLE.items() if kind in kinds
        ]
        sources = {
            str(source.get("kind") or source["equipment"].pk): (label, source) for label, source in offers
        }
        # No default, since a file is judged by its instrument's checks.
        choices = [("", "")] * (len(sources) > 1) + [(key, label) for key, (label, _) in sources.items()]
        self.fields["source"] = forms.TypedChoiceField(
            label="From", choices=choices, coerce=lambda key: sources[key][1]
        )
        if len(sources) == 1:
            self.fields["source"].widget, self.initial["source"] = forms.HiddenInput(), next(iter(sources))


class SpecularForm(Form):
    specular = specular_field()
    reason = ReasonField(help_text="Needed only to change an earlier confirmation.")


class ReadAgainForm(Form):
    def __init__(self, request: HttpRequest, capture: Capture) -> None:
        super().__init__(request)
        if not capture.equipment:
            self.fields["equipment"] = forms.ModelChoiceField(
                in_service(capture.kind), label="It is from", required=False, empty_label=""
            )


class PlaceForm(Form):
    def __init__(
        self, request: HttpRequest, measured: Spectrum | Capture, kind: str, sheets: Sequence[Sheet]
    ) -> None:
        super().__init__(request)
        self.places = {
            f"{sheet.test.pk} {slot.key}": (sheet.test, slot)
            for sheet in sheets
            for slot in slots_of(sheet, kind)
            if not slot.full
        }
        self.fields["slot"] = forms.TypedChoiceField(
            label="It is of",
            choices=[(key, f"{test.method.code}: {slot.label}") for key, (test, slot) in self.places.items()],
            coerce=lambda key: (self.places[key][0], self.places[key][1].key),
            widget=forms.RadioSelect,
        )
        if isinstance(measured, Spectrum) and not measured.specular:
            self.fields["specular"] = specular_field(
                help_text="Its file does not say. Your confirmation goes on record."
            )
        self.fields["reason"] = ReasonField(help_text="Needed only to use a reading twice.")


class ColumnsForm(Form):
    start = forms.IntegerField(
        label="First wavelength (nm)", required=False, help_text="If the headings do not say."
    )
    step = forms.IntegerField(label="Step (nm)", required=False)
    unit = forms.ChoiceField(
        label="Reflectance is in",
        choices=[("", ""), ("percent", "Percent"), ("fraction", "Fractions")],
        required=False,
    )
    viewing = forms.CharField(label="CIELAB is under", required=False, help_text="Such as D65/10.")

    def __init__(self, request: HttpRequest, table: UnfamiliarTableError) -> None:
        super().__init__(request)
        self.table = table
        self.names = [f"column-{number}" for number in range(1, len(table.headings) + 1)]
        for number, (name, role) in enumerate(zip(self.names, table.suggested, strict=True), start=1):
            widget = forms.Select({"aria-label": f"Column {number}"})
            self.fields[name] = forms.ChoiceField(choices=list(ROLES.items()), initial=role, widget=widget)

    def roles(self) -> list[forms.BoundField]:
        return [self[name] for name in self.names]

    def columns(self) -> dict[str, Any]:
        return {
            "roles": list(self.pick(self.names).values()),
            **self.pick(["start", "step", "unit", "viewing"]),
        }
