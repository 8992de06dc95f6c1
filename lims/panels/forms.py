from django import forms

from lims.lab.requests import SignedIn
from lims.pages.forms import ReasonField
from lims.panels.services import own_grade
from lims.testing.forms import CellsForm
from lims.testing.sheet import Line


class BallotForm(CellsForm):
    def __init__(self, request: SignedIn, lines: list[Line]) -> None:
        super().__init__(request)
        self.own = {
            line.cell.pk: reading.text for line in lines if (reading := own_grade(request.user, line))
        }
        self.add_cells(lines)
        self.remember({str(line.cell.pk): self.own.get(line.cell.pk) for line in lines})
        if self.own:
            self.fields["reason"] = ReasonField("Reason for the change")

    def field_for(self, line: Line) -> forms.Field:
        widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off", "class": "grade"})
        return forms.CharField(label=line.cell.label, initial=self.own.get(line.cell.pk), widget=widget)
