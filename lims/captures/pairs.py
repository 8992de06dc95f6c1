"""The spectra that one cell compares, and what makes them comparable."""

from collections.abc import Sequence
from dataclasses import dataclass

from lims.captures.models import Side, Spectrum
from lims.refusals import Refused
from lims.testing.models import Cell

# What must be alike, its name, and how to say one reading's.
SETTINGS = {
    "equipment": ("instrument", "is from"),
    "specular": ("specular setting", "is"),
    "aperture": ("aperture", "is"),
    "uv": ("UV setting", "has UV"),
}


@dataclass(frozen=True)
class Pair:
    """Each side's spectra are averaged. A pair with none is an unassigned cell."""

    reference: Sequence[Spectrum] = ()
    tested: Sequence[Spectrum] = ()

    def __str__(self) -> str:
        return (
            f"{describe(self.tested) or 'nothing'} against {describe(self.reference) or 'nothing'}"
            if self.spectra
            else ""
        )

    @property
    def sides(self) -> dict[Side, Sequence[Spectrum]]:
        return {Side.REFERENCE: self.reference, Side.TESTED: self.tested}

    @property
    def spectra(self) -> list[Spectrum]:
        return [*self.reference, *self.tested]

    def is_whole(self, cell: Cell) -> bool:
        return bool(self.reference) and len(self.tested) == cell.test.definition.captures_per_cell

    def require_comparable(self, cell: Cell, *, partly: bool) -> None:
        if fault := self._fault(cell, partly):
            raise Refused(f"{cell.label}. {fault}", cell.field)

    def _fault(self, cell: Cell, partly: bool) -> str:
        block, wanted = cell.block, cell.test.definition.captures_per_cell
        if not block.formula:
            return "No formula grades this cell, so it takes no spectra."
        if not (partly or (self.reference and self.tested)):
            return f"Choose both the {block.reference.lower()} and the {block.tested.lower()}."
        if len(self.tested) > wanted or (len(self.tested) < wanted and not partly):
            return (
                f"Readings of the {block.tested.lower()}: the method takes {wanted}, not {len(self.tested)}."
            )
        if len(set(self.spectra)) < len(self.spectra):
            return "The same reading is chosen twice."
        for setting, (name, verb) in SETTINGS.items():
            stated = {
                getattr(spectrum, setting): spectrum
                for spectrum in self.spectra
                if getattr(spectrum, setting)
            }
            if len(stated) > 1:
                each = " and ".join(f"{spectrum} {verb} {value}" for value, spectrum in stated.items())
                return f"Readings that differ in {name} cannot be compared: {each}. Measure both alike."
        if any(len({spectrum.grid for spectrum in side}) > 1 for side in self.sides.values()):
            return "Readings at different wavelengths cannot be averaged."
        return ""


def describe(spectra: Sequence[Spectrum]) -> str:
    """With ids, since names repeat."""
    return " + ".join(
        f"{spectrum} (no. {spectrum.pk})" for spectrum in sorted(spectra, key=lambda each: each.pk)
    )
