from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from lims.captures.forms import specular_field
from lims.captures.models import Side, Spectrum
from lims.captures.pairs import Pair, describe
from lims.captures.queries import hidden_spectra
from lims.lab.requests import SignedIn
from lims.pages.forms import Form, ReasonField
from lims.testing.sheet import Line


class SpectrumSelect(forms.Widget):
    """Django's Select renders a template for each option, which is too slow for hundreds in each cell."""

    def __init__(self, options: Mapping[str, SafeString], attrs: dict[str, str]) -> None:
        super().__init__(attrs)
        self.options = options

    @staticmethod
    def option(spectrum: Spectrum, swatch: str) -> SafeString:
        """All of an option after its tag's name, so that any select can mark it as selected."""
        where = ", ".join(
            filter(None, [spectrum.specular or "geometry not stated", f"{spectrum.capture} {spectrum.place}"])
        )
        return format_html(
            'value="{}" data-swatch="{}">{} · {}</option>', spectrum.pk, swatch, spectrum, where
        )

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = "".join(
            f"<option {'selected ' * (pk == str(value))}{rest}" for pk, rest in self.options.items()
        )
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html(
            '<select name="{}"{}><option></option>{}</select>', name, attributes, mark_safe(options)
        )


class AssignForm(Form):
    specular = specular_field(
        required=False,
        help_text="For the readings whose file does not state it. Your confirmation goes on record.",
    )
    reason = ReasonField(help_text="Needed only to replace a reading, or to use one twice.")

    def __init__(
        self,
        request: SignedIn,
        *,
        bind: bool,
        offered: Sequence[Spectrum],
        shade: Spectrum | None,
        lines: Sequence[Line],
        pairs: Mapping[int, Pair],
    ) -> None:
        super().__init__(request, bind=bind)
        in_use = [*([shade] if shade else []), *(each for pair in pairs.values() for each in pair.spectra)]
        self.spectra = {spectrum.pk: spectrum for spectrum in (*offered, *in_use)}
        self.lines, self._before = lines, pairs
        hidden = hidden_spectra(request.user, self.spectra.values())
        self._options = {
            str(pk): SpectrumSelect.option(spectrum, "" if pk in hidden else spectrum.swatch)
            for pk, spectrum in self.spectra.items()
        }
        self._slots: dict[tuple[int, Side], list[str]] = {}
        self._add("shade", "Untested fabric", shade)
        for line in lines:
            self._add_cell(line, pairs.get(line.cell.pk, Pair()))
        self.remember(
            {"shade": describe([shade] if shade else [])}
            | {str(line.cell.pk): str(pairs.get(line.cell.pk, "")) for line in lines}
        )
        if all(spectrum.specular for spectrum in self.spectra.values()):
            self.fields["specular"].widget = forms.HiddenInput()

    def pairs(self) -> dict[int, Pair]:
        pairs = {line.cell.pk: self._pair(line) for line in self.lines}
        if any(pair.tested for pair in pairs.values()):
            # The page fills a shared reference down its column, so one with nothing to compare is no choice.
            shared = (line.cell.pk for line in self.lines if line.cell.block.one_reference)
            pairs |= {
                pk: Pair() for pk in shared if not pairs[pk].tested and pairs[pk] != self._before.get(pk)
            }
        return pairs

    def rows(self) -> Iterator[tuple[Line, list[list[forms.BoundField]], forms.BoundField]]:
        for line in self.lines:
            sides = [[self[name] for name in self._slots[line.cell.pk, side]] for side in Side]
            yield line, sides, self[line.cell.field]

    def _pair(self, line: Line) -> Pair:
        reference, tested = (
            [spectrum for name in self._slots[line.cell.pk, side] if (spectrum := self.cleaned_data[name])]
            for side in Side
        )
        return Pair(reference, tested)

    def _add_cell(self, line: Line, pair: Pair) -> None:
        cell = line.cell
        self.fields[cell.field] = forms.CharField(required=False)  # Never shown; it carries the row's error.
        for side, what in ((Side.REFERENCE, cell.block.reference), (Side.TESTED, cell.block.tested)):
            chosen = dict(enumerate(pair.sides[side]))
            count = max(cell.test.definition.captures_per_cell, len(chosen))
            names = self._slots[cell.pk, side] = [f"{cell.field}-{side}-{number}" for number in range(count)]
            for number, name in enumerate(names):
                shared = (
                    {"data-column": f"{what}-{number}"}
                    if side == Side.REFERENCE and cell.block.one_reference
                    else {}
                )
                self._add(name, f"{cell.label}. {what}", chosen.get(number), **shared)

    def _add(self, name: str, label: str, chosen: Spectrum | None, **attrs: str) -> None:
        self.fields[name] = forms.TypedChoiceField(
            label=label,
            choices=[(pk, "") for pk in self.spectra],
            coerce=lambda pk: self.spectra[int(pk)],
            empty_value=None,
            required=False,
            initial=chosen and chosen.pk,
            widget=SpectrumSelect(self._options, {"aria-label": label, **attrs}),
        )
