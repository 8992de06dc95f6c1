"""The places in a test that an instrument's measurements can go to, in the order that they are measured."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from analysis.fastness import FORMULAE
from instruments.adapter import Specimen
from lims.captures.models import Capture, Side, Spectrum
from lims.captures.pairs import Pair
from lims.captures.queries import pairs_of, shade_of
from lims.equipment.models import Kind
from lims.refusals import Refused
from lims.testing.sheet import Line, Sheet

SHADE = "shade"
NOUNS = {Kind.CAMERA: "photo", Kind.OCT: "scan"}


@dataclass
class Slot:
    key: str
    label: str
    what: str  # As a Specimen names it.
    needed: int
    held: list[Spectrum] | list[Capture]
    lines: list[Line] = field(default_factory=list)  # The cells that it serves.
    side: Side | None = None
    condition: str = ""
    typed: bool = False  # Its condition has a value, however it came.

    @property
    def full(self) -> bool:
        return self.typed or len(self.held) >= self.needed


def slots_of(sheet: Sheet, kind: str) -> list[Slot]:
    stage = sheet.last_stage
    lines = [line for line in sheet.lines if not line.left_out and (line.cell.stage or 0) == stage]
    if kind == Kind.SPECTROPHOTOMETER:
        return list(_colour_slots(sheet, lines))
    attached = defaultdict(list)
    for attachment in (
        sheet.test.attachments.filter(superseded=False).select_related("capture").order_by("pk")
    ):
        attached[attachment.slot].append(attachment.capture)
    definition = sheet.test.definition
    if kind == Kind.BALANCE:
        weighed = (each for each in definition.conditions if each.weighed)
        return [
            Slot(
                each.key,
                each.label,
                "wet cloth" if "wet" in each.key else "dry cloth",
                1,
                attached[each.key],
                condition=each.key,
                typed=each.key in sheet.test.conditions,
            )
            for each in weighed
        ]
    if kind not in NOUNS:
        return []
    needed = definition.photos_per_cell if kind == Kind.CAMERA else definition.scans_per_cell
    keyed = ((f"{line.cell.pk}-{NOUNS[Kind(kind)]}", line) for line in lines)
    return [
        Slot(key, line.cell.label, _what(line, Side.TESTED), needed, attached[key], [line])
        for key, line in keyed
    ]


def slot_of(sheet: Sheet, kind: str, key: str) -> Slot:
    slots = slots_of(sheet, kind)
    if found := next((slot for slot in slots if slot.key == key), None):
        return found
    known = ", ".join(slot.key for slot in slots) or "none"
    raise Refused(f"{sheet.test} has no place “{key}” for this instrument. It has: {known}.", "slot")


def next_empty(sheet: Sheet, kind: str, after: str = "") -> Slot | None:
    """Onward only, and never the optional swatch, so that the operator can always tell which is next."""
    slots = slots_of(sheet, kind)
    keys = [slot.key for slot in slots]
    later = slots[keys.index(after) + 1 :] if after in keys else slots
    return next((slot for slot in later if not slot.full and slot.key != SHADE), None)


def specimen_in(slot: Slot, sheet: Sheet) -> Specimen:
    return Specimen(slot.what, sheet.test.sample.colourway, slot.label)


def _colour_slots(sheet: Sheet, lines: list[Line]) -> Iterator[Slot]:
    shade, pairs = shade_of(sheet.test.sample), defaultdict(Pair, pairs_of(sheet.test))
    yield Slot(SHADE, "Untested fabric, for the swatch", "fabric", 1, [shade.spectrum] if shade else [])

    def slot(served: list[Line], side: Side, label: str) -> Slot:
        held = min((list(pairs[line.cell.pk].sides[side]) for line in served), key=len)
        needed = sheet.test.definition.captures_per_cell
        return Slot(f"{served[0].cell.pk}-{side}", label, _what(served[0], side), needed, held, served, side)

    for block in sheet.test.definition.blocks:
        its = [line for line in lines if line.cell.attribute == block.attribute and block.formula]
        if its and block.one_reference:
            yield slot(its, Side.REFERENCE, block.reference)
        for line in its:
            if not block.one_reference:
                yield slot([line], Side.REFERENCE, ", ".join([block.reference, *line.cell.place]))
            yield slot([line], Side.TESTED, ", ".join([block.tested, *line.cell.place]))


def _what(line: Line, side: Side) -> str:
    formula = FORMULAE.get(line.cell.block.formula)
    if formula and formula.assesses == "staining":
        return "stained" if side == Side.TESTED else "unstained"
    return "faded" if formula and side == Side.TESTED else "fabric"
