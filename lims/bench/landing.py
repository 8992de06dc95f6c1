"""Where a delivered capture goes: to the slot that its command or arming names, or else to the inbox.

Any doubt ends the arming. If one measurement of a series went astray, each after it would land a slot early.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q

from lims.audit.trail import Trail, audited
from lims.bench.models import FINISHED, Arming, Arrival, Command, State
from lims.bench.services import ARMED_FOR, aim, end_arming
from lims.captures.contents import Contents
from lims.captures.models import Capture, Side, Spectrum
from lims.captures.models import State as CaptureState
from lims.captures.services import place
from lims.captures.slots import Slot, next_empty, slot_of
from lims.refusals import Conflict, Refused
from lims.testing.queries import whole_sheet

CLOCK_DRIFT = timedelta(minutes=5)


def land(arrival: Arrival, contents: Contents) -> None:
    capture, order = arrival.capture, arrival.command or arrival.arming
    if not capture.in_inbox and not arrival.command:  # The file was only saved again.
        return
    armed = arrival.equipment.armings.filter(ended=False, expires_at__gte=capture.at)
    if order is None:
        if armed.filter(at__lte=capture.at).exists():
            _leave(arrival, f"It is not certain that {capture} was made for the armed row.")
        return
    try:
        with transaction.atomic():
            _place(arrival, order, contents)
    except Refused as refusal:
        _leave(arrival, str(refusal))
        return
    with audited(None, "Landed the capture") as trail:
        if isinstance(order, Command):
            trail.update(order, state=State.DONE, outcome="Captured.")
        for arming in armed.filter(test=order.test, slot=order.slot):
            _move_on(trail, arming, capture)


def _leave(arrival: Arrival, cause: str) -> None:
    capture, command = arrival.capture, arrival.command
    with audited(None, "Left the capture in the inbox") as trail:
        capture.refresh_from_db()
        trail.update(capture, cause=cause)
        if command and command.state == State.TAKEN:
            trail.update(command, state=State.FAILED, outcome=cause)
        armings = arrival.equipment.armings.filter(ended=False)
        if armings.filter(Q(at__lte=capture.at) | Q(pk=arrival.arming_id or 0)).exists():
            end_arming(trail, arrival.equipment, cause)


def _place(arrival: Arrival, order: Arming | Command, contents: Contents) -> None:
    capture, equipment = arrival.capture, arrival.equipment
    if capture.state != CaptureState.READ:
        raise Refused(capture.cause)
    over = order.ended if isinstance(order, Arming) else order.state != State.TAKEN
    if over or capture.at > order.expires_at or order.test is None:
        raise Conflict(f"It was made for “{order}”, which had been stopped or had expired.")
    earlier = Arrival.objects.filter(equipment=equipment, pk__lt=arrival.pk, arming=arrival.arming)
    if isinstance(order, Arming) and earlier.filter(capture__state=CaptureState.UNREAD).exists():
        raise Conflict("An earlier capture could not be read, so it is not certain what this one is of.")
    slot = slot_of(whole_sheet(order.test), equipment.kind, order.slot)
    measured: Sequence[Spectrum | Capture] = (
        _spectra_for(slot, order, capture, contents) if capture.is_colour else [capture]
    )
    for each in measured:
        place(order.by, order.test, slot.key, each, equipment.unstated_specular)


def _spectra_for(slot: Slot, order: Arming | Command, capture: Capture, contents: Contents) -> list[Spectrum]:
    if capture.refusals:
        damaged = capture.refusals[0]
        raise Refused("The record {name} ({place}) is damaged: {cause}. Measure it again.".format(**damaged))
    if contents.echoes:
        raise Refused(
            f"{contents.echoes[0]} has the very values of an earlier reading. Place it by hand if it is new."
        )
    spectra = [spectrum for spectrum in contents.spectra if not spectrum.spare]
    if slot.side == Side.TESTED:
        # An export lists its standard before the batch that was just measured. A reference could be either.
        spectra = [each for each in spectra if each.fingerprint not in contents.standards] or spectra
    room = slot.needed - len(slot.held)
    if not spectra or len(spectra) > max(room, 1):
        raise Refused(
            f"The file holds {len(spectra)} new readings, where “{slot.label}” needs {room}. "
            "Place them by hand, or measure again."
        )
    # A time from before the lab knew the instrument says only that its clock is wrong.
    known_since = order.equipment.captures.earliest("pk").at
    for spectrum in spectra:
        if spectrum.measured_at and known_since <= spectrum.measured_at < order.at - CLOCK_DRIFT:
            raise Refused(
                f"By its own time, {spectrum} was measured before it was asked for. Place it by hand."
            )
    return spectra


def _move_on(trail: Trail, arming: Arming, capture: Capture) -> None:
    sheet, kind = whole_sheet(arming.test), arming.equipment.kind
    slot = slot_of(sheet, kind, arming.slot)
    if following := (next_empty(sheet, kind, after=slot.key) if slot.full else slot):
        trail.update(arming, expires_at=capture.at + ARMED_FOR, **aim(following, sheet))
    else:
        trail.update(arming, ended=True, outcome=FINISHED)
