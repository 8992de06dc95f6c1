from collections.abc import Iterable, Iterator
from typing import Any

from django import forms
from django.http import HttpRequest

from lims.equipment.models import Equipment
from lims.equipment.queries import in_service
from lims.methods.forms import condition_field
from lims.methods.models import Method
from lims.methods.queries import current_methods
from lims.pages.forms import Form, ReasonField, fields_of
from lims.refusals import Refused
from lims.testing.models import Test
from lims.testing.services import NOTES
from lims.testing.sheet import Line, Sheet


class OrderForm(Form):
    """A tick for each method, which opens the conditions that can be chosen beforehand."""

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request, **options)
        self.methods = list(current_methods())
        for method in self.methods:
            self.fields[_name(method)] = forms.BooleanField(required=False)
            for condition in method.definition.conditions:
                if not (condition.measured or condition.derived_by):
                    self.fields[_name(method, condition.key)] = condition_field(
                        condition, condition.default or ""
                    )

    def offers(self) -> Iterator[tuple[Method, forms.BoundField, list[forms.BoundField]]]:
        for method in self.methods:
            yield method, self[_name(method)], [self[name] for name in self._condition_names(method).values()]

    def clean(self) -> None:
        """The service would refuse these too, but could not say under which method."""
        for method, conditions in self.orders():
            try:
                method.definition.read_conditions(conditions)
            except Refused as refusal:
                for key, cause in refusal.faults.items():
                    self.add_error(_name(method, key), cause)

    def orders(self) -> list[tuple[Method, dict[str, str]]]:
        return [
            (
                method,
                {key: self.cleaned_data.get(name, "") for key, name in self._condition_names(method).items()},
            )
            for method in self.methods
            if self.cleaned_data[_name(method)]
        ]

    def _condition_names(self, method: Method) -> dict[str, str]:
        names = {condition.key: _name(method, condition.key) for condition in method.definition.conditions}
        return {key: name for key, name in names.items() if name in self.fields}


def _name(method: Method, key: str = "") -> str:
    """By code, not version, so that a form opened before a method was changed still orders it."""
    return "-".join(filter(None, ["order", *method.code.split(), key]))


class CellsForm(Form):
    """A field for each of some cells."""

    def add_cells(self, lines: Iterable[Line]) -> None:
        self.lines = list(lines)
        self.fields |= {line.cell.field: self.field_for(line) for line in self.lines}

    def field_for(self, line: Line) -> forms.Field:
        raise NotImplementedError

    def by_cell(self) -> dict[int, Any]:
        return {line.cell.pk: self.cleaned_data[line.cell.field] for line in self.lines}

    def rows(self) -> list[tuple[Line, forms.BoundField]]:
        return [(line, self[line.cell.field]) for line in self.lines]


def value_select(line: Line, choices: Iterable[str], initial: str, blank: str = "") -> forms.CharField:
    options = [("", blank), *((choice, choice) for choice in choices)]
    widget = forms.Select({"aria-label": line.cell.label}, options)
    return forms.CharField(label=line.cell.label, initial=initial, required=False, widget=widget)


class WorksheetForm(CellsForm):
    """Conditions and cells together, so that any button saves all that was typed."""

    reason = ReasonField(help_text="Needed only to change a value that was saved.")
    count = forms.CharField(
        label="Next inspection at", required=False, widget=forms.TextInput({"inputmode": "numeric"})
    )

    def __init__(self, request: HttpRequest, sheet: Sheet) -> None:
        test, asked = sheet.test, sheet.test.definition.typed_conditions
        notes = {name: getattr(test, name) for name in NOTES}
        super().__init__(request, initial=notes | {"count": f"{sheet.next_stage or 0:,}"})
        self.keys = [each.key for each in asked]
        self.fields |= {
            each.key: condition_field(each, each.write(test.conditions.get(each.key))) for each in asked
        }
        self.fields |= fields_of(Test, NOTES)
        machines = in_service(test.definition.machine) | Equipment.objects.filter(pk=test.machine_id or 0)
        if machines:
            self.fields["machine"] = forms.ModelChoiceField(
                machines, initial=test.machine, required=False, empty_label=""
            )
        self.add_cells(sheet.lines)
        cells = {str(line.cell.pk): line.entered_text for line in sheet.lines}
        self.remember(
            notes
            | {"machine": str(test.machine or "")}
            | {key: test.conditions.get(key) for key in self.keys}
            | cells
        )

    def conditions(self) -> list[forms.BoundField]:
        return [self[name] for name in ("machine", *self.keys, *reversed(NOTES)) if name in self.fields]

    def cell_errors(self) -> bool:
        return any(line.cell.field in self.errors for line in self.lines)

    def field_for(self, line: Line) -> forms.Field:
        scale = line.cell.block.on
        if scale.graded:
            return value_select(line, scale.choices[len(scale.steps) :], line.entered_text, blank="Tested")
        return value_select(line, scale.choices, line.entered_text)

    def by_cell(self) -> dict[int, Any]:
        """Only cells that the page showed: another inspection may have been added since."""
        return {pk: text for pk, text in super().by_cell().items() if f"cell_{pk}" in self.data}


class CountForm(Form):
    count = forms.CharField(label="The count should be", widget=forms.TextInput({"inputmode": "numeric"}))
    reason = ReasonField(required=True)
