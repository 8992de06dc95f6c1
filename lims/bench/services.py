"""What a technician asks of an instrument."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

from lims.audit.trail import Trail, audited
from lims.bench.models import CAPTURE, Arming, Command, State
from lims.bench.queries import Station, station
from lims.captures.slots import Slot, next_empty, slot_of, specimen_in
from lims.equipment.models import Equipment
from lims.lab.models import Role, User
from lims.refusals import Conflict, Refused
from lims.testing.models import AT_THE_BENCH, Test
from lims.testing.queries import whole_sheet
from lims.testing.sheet import Sheet

ARMED_FOR = timedelta(minutes=30)  # Since it was armed, or since its last capture.
TO_BE_TAKEN = timedelta(seconds=20)


def arm(by: User, test: Test, equipment: Equipment, slot: str = "") -> Arming:
    """From the given slot, or the first empty one. It takes the instrument from whatever it was armed for."""
    with audited(by.require(Role.TECHNICIAN), "Armed the instrument") as trail:
        at, target = _target(test, equipment, slot)
        if at.link and not at.link.armable:
            raise Conflict(f"{equipment} cannot measure by itself. Press Capture instead.")
        if at.link and not at.link.ready:
            raise Conflict(f"{equipment} cannot be armed while it reports a fault. {at.link.message}")
        end_arming(trail, equipment, "It was armed for something else.")
        return trail.create(
            Arming(
                equipment=equipment,
                test=test,
                by=by,
                at=trail.now,
                expires_at=trail.now + ARMED_FOR,
                **target,
            )
        )


def capture(by: User, test: Test, equipment: Equipment, slot: str = "") -> Command:
    with audited(by.require(Role.TECHNICIAN), "Asked for a capture") as trail:
        at, target = _target(test, equipment, slot)
        return _command(trail, at, by=by, test=test, action=CAPTURE, **target)


def perform(by: User, equipment: Equipment, step: str) -> Command:
    """One of the steps that its agent offers, such as a calibration."""
    with audited(by.require(Role.TECHNICIAN), "Asked the instrument for a step") as trail:
        at = _connected(equipment)
        steps = at.link.steps if at.link else {}
        if step not in steps or step == CAPTURE:
            raise Refused(f"{equipment} has no step “{step}”. It has: {', '.join(steps) or 'none'}.", "step")
        return _command(
            trail, at, by=by, action=step, label=steps[step], specimen=at.armed.specimen if at.armed else {}
        )


def stop(by: User, equipment: Equipment) -> None:
    """Disarm it, and call off any command. What it sends next waits in the inbox."""
    with audited(by.require(Role.TECHNICIAN), "Stopped the instrument's work") as trail:
        end_arming(trail, equipment, f"{by.name} stopped it.")
        _call_off(trail, equipment, f"{by.name} stopped it.")


def end_arming(trail: Trail, equipment: Equipment, outcome: str) -> None:
    for arming in equipment.armings.filter(ended=False):
        trail.update(arming, ended=True, outcome=outcome)


def aim(slot: Slot, sheet: Sheet) -> dict[str, Any]:
    """An order's fields for this slot."""
    label = f"{sheet.test.sample}, {sheet.test.method.code}: {slot.label}"
    return {"slot": slot.key, "label": label, "specimen": asdict(specimen_in(slot, sheet))}


def _target(test: Test, equipment: Equipment, key: str) -> tuple[Station, dict[str, Any]]:
    test.require(*AT_THE_BENCH, to="capture for it")
    at, sheet = _connected(equipment), whole_sheet(test)
    if at.bar:
        raise Conflict(f"{at.bar} What it measures now could not give a result.")
    if at.link and at.link.simulated and not test.sample.simulated:
        raise Conflict(f"{equipment} is simulated, so it cannot measure a real sample.")
    slot = slot_of(sheet, equipment.kind, key) if key else next_empty(sheet, equipment.kind)
    if slot is None or slot.full:
        raise Conflict(f"{slot.label if slot else test} has all its captures. Clear one to measure it again.")
    return at, aim(slot, sheet)


def _connected(equipment: Equipment) -> Station:
    equipment.refresh_from_db()
    at = station(equipment)
    if not at.connected:
        raise Conflict(f"{equipment} is not connected. Start `tenter bench` on its PC.")
    return at


def _command(trail: Trail, at: Station, **fields: Any) -> Command:
    if at.busy:
        raise Conflict(f"{at.equipment} is busy with “{at.command}”. Wait for it, or stop it.")
    _call_off(trail, at.equipment, "It expired with no answer.")
    return trail.create(
        Command(equipment=at.equipment, at=trail.now, expires_at=trail.now + TO_BE_TAKEN, **fields)
    )


def _call_off(trail: Trail, equipment: Equipment, outcome: str) -> None:
    command = equipment.commands.order_by("pk").last()  # No earlier one can still be open.
    if command and command.open:
        trail.update(command, state=State.FAILED, outcome=outcome)
