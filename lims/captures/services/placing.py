"""One measurement goes to one slot, from its instrument or from the inbox."""

from collections.abc import Sequence

from lims.audit.trail import Trail
from lims.captures.models import Attachment, Capture, Side, Spectrum, State
from lims.captures.pairs import Pair
from lims.captures.queries import pairs_of
from lims.captures.services.comparing import assign, require_evidence, set_shade
from lims.captures.slots import Slot, slot_of
from lims.equipment.models import Kind
from lims.lab.models import User
from lims.refusals import Conflict, Refused, require_reason
from lims.testing.models import Test
from lims.testing.queries import whole_sheet
from lims.testing.services import bench_work, record_conditions


def place(
    by: User, test: Test, slot: str, measured: Spectrum | Capture, specular: str = "", reason: str = ""
) -> None:
    kind = Kind.SPECTROPHOTOMETER if isinstance(measured, Spectrum) else measured.kind
    with bench_work(by, test, "Placed a measurement", reason) as trail:
        target = slot_of(whole_sheet(test), kind, slot)
        if target.full:
            raise Conflict(f"“{target.label}” has all its captures. Clear it to measure it again.", "slot")
        if isinstance(measured, Capture):
            _attach(trail, by, test, target, measured)
        elif target.side:
            pairs = {
                pk: pair
                for pk, pair in _pairs(test, target).items()
                if len(pair.sides[target.side]) == len(target.held)
            }
            fuller = {
                pk: _with(pair, target.side, [*pair.sides[target.side], measured])
                for pk, pair in pairs.items()
            }
            assign(by, test, fuller, specular, reason, partly=True)
        else:
            set_shade(by, test.sample, measured, specular, reason)


def clear_slot(by: User, test: Test, kind: str, slot: str, reason: str) -> None:
    """So that it can be measured again. What it held is kept."""
    require_reason(reason, "clear it")
    with bench_work(by, test, "Cleared a place to measure it again", reason) as trail:
        target = slot_of(whole_sheet(test), kind, slot)
        if target.side:
            emptied = {pk: _with(pair, target.side, []) for pk, pair in _pairs(test, target).items()}
            assign(by, test, emptied, reason=reason, partly=True)
        elif kind == Kind.SPECTROPHOTOMETER:
            set_shade(by, test.sample, None, reason=reason)
        for attachment in test.attachments.filter(slot=slot, superseded=False):
            trail.update(attachment, superseded=True)
        if target.condition:
            record_conditions(by, test, {target.condition: ""}, reason)


def _pairs(test: Test, slot: Slot) -> dict[int, Pair]:
    pairs = pairs_of(test)
    return {line.cell.pk: pairs.get(line.cell.pk, Pair()) for line in slot.lines}


def _with(pair: Pair, side: Side, spectra: Sequence[Spectrum]) -> Pair:
    return Pair(*(pair.sides | {side: spectra}).values())


def _attach(trail: Trail, by: User, test: Test, slot: Slot, capture: Capture) -> None:
    capture.refresh_from_db()
    if capture.is_colour or capture.state != State.READ:
        raise Conflict(f"{capture} is not a photo, scan or weighing that has been read.")
    require_evidence(capture, test.sample)
    if capture.grams is not None and capture.grams <= 0:
        raise Refused(f"The balance read {capture.grams:g} g. Put the cloth on the pan, and weigh again.")
    if use := capture.attachments.filter(superseded=False).first():
        raise Conflict(f"{capture} is already “{use.label}” of {use.test}. Clear that first.")
    cell = slot.lines[0].cell if slot.lines else None
    trail.create(Attachment(test=test, cell=cell, slot=slot.key, label=slot.label, capture=capture))
    trail.update(capture, in_inbox=False, cause="")
    if slot.condition:
        record_conditions(
            by, test, {slot.condition: f"{capture.grams:.7f}"}, f"Weighed on {capture.equipment}"
        )
