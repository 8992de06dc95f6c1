from django import forms
from django.http import HttpRequest

from lims.methods.conditions import Condition
from lims.methods.definition import MAX_CAPTURES, MAX_PANEL
from lims.methods.models import Method
from lims.methods.services import SETTINGS
from lims.pages.forms import DecimalCommaField, Form, ReasonField


def condition_field(condition: Condition, value: str) -> forms.CharField:
    """Takes any text: the method reads it, so pages and the API refuse the same things."""
    widget: forms.Widget
    if condition.choices:
        widget = forms.Select(choices=[(choice, choice) for choice in ("", *condition.choices)])
    else:
        widget = forms.TextInput(
            {"inputmode": {"number": "decimal", "count": "numeric"}.get(condition.kind, "text")}
        )
    return forms.CharField(
        label=f"{condition.label} ({condition.unit})" if condition.unit else condition.label,
        help_text=f"Method: {condition.tolerance}" if condition.tolerance else "",
        initial=value,
        required=False,
        widget=widget,
    )


class SettingsForm(Form):
    panel_size = forms.IntegerField(
        label=SETTINGS["panel_size"],
        min_value=0,
        max_value=MAX_PANEL,
        help_text="Assessors who grade each test. 1 suits a lab of one; 0 leaves it to the instrument.",
    )
    captures_per_cell = forms.IntegerField(
        label=SETTINGS["captures_per_cell"],
        min_value=1,
        max_value=MAX_CAPTURES,
        help_text="Spectrophotometer readings of each tested specimen.",
    )
    photos_per_cell = forms.IntegerField(
        label=SETTINGS["photos_per_cell"], min_value=1, max_value=MAX_CAPTURES
    )
    scans_per_cell = forms.IntegerField(label=SETTINGS["scans_per_cell"], min_value=1, max_value=MAX_CAPTURES)
    agreement = DecimalCommaField(
        label=SETTINGS["agreement"],
        min_value=0,
        max_value=4,
        widget=forms.TextInput({"inputmode": "decimal"}),
        help_text="Panel and instrument agree if they are within this many grades.",
    )
    reason = ReasonField("Reason for the change")

    def __init__(self, request: HttpRequest, method: Method) -> None:
        values = {name: getattr(method.definition, name) for name in SETTINGS}
        super().__init__(request, initial=values)
        self.remember(values)
