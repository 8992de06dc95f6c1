from collections.abc import Iterator

from django import forms
from django.http import HttpRequest

from lims.captures.doubts import doubts_about
from lims.pages.forms import ReasonField, ReasonForm
from lims.testing.forms import CellsForm, value_select
from lims.testing.sheet import Line, Sheet


class ReviewForm(CellsForm):
    """Every cell's decision in one form, so that any button saves them all."""

    def __init__(self, request: HttpRequest, sheet: Sheet) -> None:
        super().__init__(request)
        self.add_cells(sheet.lines)
        for line in sheet.lines:
            field = self.fields[_reason(line)] = ReasonField()
            field.widget.attrs |= {"placeholder": "Reason", "aria-label": f"Reason for {line.cell.label}"}
        if doubts_about(sheet.test):
            self.fields["reason"] = ReasonField("Why its results stand all the same")
        self.remember({str(line.cell.pk): line.standing_text for line in sheet.lines})

    def field_for(self, line: Line) -> forms.Field:
        return value_select(line, line.cell.block.on.choices, "")

    def clean(self) -> None:
        for line in self.lines:
            if self.cleaned_data.get(_reason(line)) and not self.cleaned_data.get(line.cell.field):
                self.add_error(line.cell.field, "Choose the result that this reason is for.")

    def decisions(self) -> dict[int, tuple[str, str]]:
        """The value and reason for each cell that was given a value."""
        given = self.cleaned_data
        return {
            line.cell.pk: (value, given[_reason(line)])
            for line in self.lines
            if (value := given[line.cell.field])
        }

    def decision_rows(self) -> Iterator[tuple[Line, forms.BoundField, forms.BoundField]]:
        return ((line, value, self[_reason(line)]) for line, value in self.rows())


def _reason(line: Line) -> str:
    return f"{line.cell.field}_reason"


class SendBackForm(ReasonForm):
    new_specimens = forms.TypedChoiceField(
        label="What is needed",
        choices=[
            ("no", "Correct the record. The specimens and their grades stand."),
            ("yes", "Test new specimens. This test is cancelled, and ordered afresh."),
        ],
        coerce=lambda choice: choice == "yes",
        widget=forms.RadioSelect,
    )
