import secrets
from collections.abc import Mapping
from datetime import datetime
from math import isfinite
from typing import Any

from instruments.formats import climate
from instruments.measurements import UnreadableFileError
from lims.audit.stale import Seen
from lims.audit.trail import audited
from lims.equipment.models import Check, Climate, Equipment, Kind
from lims.lab.models import Role, User
from lims.lab.services import token_digest
from lims.refusals import Conflict, Refused

FIELDS = (
    *("name", "model", "serial", "calibrated_on", "calibration_due", "in_service"),
    *("check_name", "check_days", "check_low", "check_high"),
)
SETTINGS: Mapping[str, tuple[str, ...]] = {
    Kind.SPECTROPHOTOMETER: ("paired_specular", "unstated_specular", "unstated_viewing"),
    Kind.OCT: ("bscan_spacing", "depth_spacing", "column_spacing", "axes"),
}


def add_equipment(by: User, equipment: Equipment) -> Equipment:
    with audited(by.require(Role.MANAGER), "Added equipment") as trail:
        _require_free(equipment.name, equipment)
        return trail.create(equipment)


def edit_equipment(
    by: User, equipment: Equipment, values: Mapping[str, Any], reason: str = "", seen: Seen = None
) -> None:
    with audited(by.require(Role.MANAGER), "Changed equipment", reason) as trail:
        _require_free(values.get("name", ""), equipment)
        trail.revise(equipment, values, seen)


def issue_token(by: User, equipment: Equipment) -> str:
    """The secret for its bench agent. Any earlier one stops working."""
    if not equipment.connectable:
        raise Refused(f"A {equipment.get_kind_display().lower()} has no bench agent.")
    secret = f"bench_{secrets.token_urlsafe(32)}"
    with audited(by.require(Role.MANAGER), "Made a token for the bench agent") as trail:
        trail.revise(equipment, {"token_digest": token_digest(secret)}, seen=None)
    return secret


def revoke_token(by: User, equipment: Equipment) -> None:
    with audited(by.require(Role.MANAGER), "Revoked the bench agent's token") as trail:
        trail.revise(equipment, {"token_digest": ""}, seen=None)


def record_check(by: User, equipment: Equipment, value: float, note: str = "") -> Check:
    if not isfinite(value):
        raise Refused("The value must be a number.", "value")
    with audited(by.require(Role.TECHNICIAN, Role.MANAGER), "Checked the equipment") as trail:
        equipment.refresh_from_db()
        if not equipment.check_name:
            raise Conflict(f"{equipment} has no routine check. A manager can give it one.")
        return trail.create(judged(equipment, value, by=by, at=trail.now, note=note))


def judged(equipment: Equipment, value: float, **details: Any) -> Check:
    low, high = equipment.check_low, equipment.check_high
    passed = (low is None or value >= low) and (high is None or value <= high)
    return Check(
        equipment=equipment,
        name=equipment.check_name,
        value=value,
        low=low,
        high=high,
        passed=passed,
        **details,
    )


def log_climate(hygrometer: Equipment, key: str, original: bytes, at: datetime, *, simulated: bool) -> bool:
    """False if it had arrived before."""
    try:
        reading = climate.read(original)
    except UnreadableFileError as error:
        raise Refused(str(error)) from None
    line = Climate(
        equipment=hygrometer,
        arrival=key,
        at=at,
        original=original.decode(errors="replace"),
        simulated=simulated,
    )
    line.temperature, line.humidity = reading.temperature, reading.humidity
    with audited(hygrometer, "Logged the climate") as trail:
        return not hygrometer.climate.filter(arrival=key).exists() and bool(trail.create(line))


def _require_free(name: str, equipment: Equipment) -> None:
    if Equipment.objects.filter(name__iexact=name).exclude(pk=equipment.pk).exists():
        raise Refused("Other equipment has this name.", "name")
