from collections.abc import Sequence

from django import forms
from django.http import HttpRequest

from lims.lab.forms import password_field
from lims.pages.forms import Form
from lims.testing.models import Test


class IdsField(forms.TypedMultipleChoiceField):
    """Takes any id, so that the service can say why a test that was offered is no longer ready."""

    def __init__(self) -> None:
        super().__init__(coerce=int, required=False)

    def valid_value(self, value: str) -> bool:
        return value.isdecimal()


class DraftForm(forms.Form):
    tests = IdsField()


class IssueForm(Form):
    tests = IdsField()
    password = password_field(
        "Your password", "current-password", "Entering it is your signature on this report."
    )

    def __init__(self, request: HttpRequest, offered: Sequence[Test], particulars: dict[str, str]) -> None:
        super().__init__(request, initial={"tests": [str(test.pk) for test in offered]})
        self.remember(particulars)
