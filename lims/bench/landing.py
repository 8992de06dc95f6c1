"""Where a delivered capture goes: to the slot that its command or arming names, or else to the inbox.

Any doubt ends the arming. If one measurement of a series went astray, each after it would land a slot early.
"""

from collections.abc import Sequence

from django.db import transaction

from lims.audit.trail import Trail, audited
from lims.bench.models import FINISHED, Arming, Arrival, Command, State
from lims.bench.services import ARMED_FOR, aim, end_arming
from lims.captures.models import Capture, Spectrum
from lims.captures.models import State as CaptureState
from lims.captures.services import place
from lims.captures.slots import next_empty, slot_of
from lims.refusals import Conflict, Refused
from lims.testing.queries import whole_sheet


def land(arrival: Arrival, spectra: Sequence[Spectrum]) -> None:
    capture, order = arrival.capture, arrival.command or arrival.arming
    measured: Sequence[Spectrum | Capture] = spectra if capture.is_colour else [capture]
    if order is None or (
        isinstance(order, Arming) and not capture.in_inbox
    ):  # The file was only saved again.
        return
    try:
        with transaction.atomic():
            _place(arrival, order, measured)
    except Refused as refusal:
        with audited(None, "Left the capture in the inbox") as trail:
            capture.refresh_from_db()
            trail.update(capture, cause=str(refusal))
            _fail(trail, order, str(refusal))
        return
    with audited(None, "Landed the capture") as trail:
        if isinstance(order, Command):
            trail.update(order, state=State.DONE, outcome="Captured.")
        for arming in arrival.equipment.armings.filter(ended=False, test=order.test, slot=order.slot):
            _move_on(trail, arming, capture)


def _place(arrival: Arrival, order: Arming | Command, measured: Sequence[Spectrum | Capture]) -> None:
    capture, equipment = arrival.capture, arrival.equipment
    if capture.state != CaptureState.READ:
        raise Refused(capture.cause)
    if _is_over(order) or capture.at > order.expires_at or order.test is None:
        raise Conflict(f"It was made for “{order}”, which had been stopped or had expired.")
    earlier = Arrival.objects.filter(equipment=equipment, pk__lt=arrival.pk, arming=arrival.arming)
    if isinstance(order, Arming) and earlier.filter(capture__state=CaptureState.UNREAD).exists():
        raise Conflict("An earlier capture could not be read, so it is not certain what this one is of.")
    if capture.refusals:
        damaged = capture.refusals[0]
        raise Refused("The record {name} ({place}) is damaged: {cause}. Measure it again.".format(**damaged))
    slot = slot_of(whole_sheet(order.test), equipment.kind, order.slot)
    room = slot.needed - len(slot.held)
    if not measured or len(measured) > max(room, 1):
        raise Refused(
            f"The file holds {len(measured)} new readings, where “{slot.label}” needs {room}. "
            "Place them by hand, or measure again."
        )
    for each in measured:
        place(order.by, order.test, slot.key, each, equipment.unstated_specular)


def _is_over(order: Arming | Command) -> bool:
    return order.ended if isinstance(order, Arming) else order.state != State.TAKEN


def _fail(trail: Trail, order: Arming | Command, cause: str) -> None:
    if _is_over(order):
        return
    if isinstance(order, Command):
        trail.update(order, state=State.FAILED, outcome=cause)
    else:
        end_arming(trail, order.equipment, cause)


def _move_on(trail: Trail, arming: Arming, capture: Capture) -> None:
    sheet, kind = whole_sheet(arming.test), arming.equipment.kind
    slot = slot_of(sheet, kind, arming.slot)
    if following := (next_empty(sheet, kind, after=slot.key) if slot.full else slot):
        trail.update(arming, expires_at=capture.at + ARMED_FOR, **aim(following, sheet))
    else:
        trail.update(arming, ended=True, outcome=FINISHED)
