from django import forms
from django.http import HttpRequest

from lims.pages.forms import Form, ReasonField
from lims.testing.forms import value_select
from lims.testing.sheet import Line


class ApprovalForm(Form):
    """Only a button, with the values that were on the page when it was pressed."""

    def __init__(self, request: HttpRequest, step: str, values: dict[str, str]) -> None:
        super().__init__(request, bind=request.POST.get("step") == step, auto_id=False)
        self.remember(values)


class DecisionForm(Form):
    def __init__(self, request: HttpRequest, line: Line) -> None:
        super().__init__(request, bind=request.POST.get("step") == line.cell.field, auto_id=False)
        self.fields["value"] = value_select(
            line, line.cell.block.on.choices, line.result_text or line.proposal_text
        )
        self.fields["reason"] = ReasonField()
        self.fields["reason"].widget = forms.TextInput(
            {"placeholder": "Reason", "aria-label": f"Reason for {line.cell.label}"}
        )
        self.remember({str(line.cell.pk): line.result_text})
