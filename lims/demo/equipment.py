"""The demo's equipment, with three weeks of checks, and the agent's file that connects its simulators."""

from datetime import timedelta
from random import Random

from django.conf import settings
from django.utils import timezone

from lims.audit.trail import audited
from lims.equipment.models import Equipment, Kind
from lims.equipment.services import add_equipment, issue_token, judged
from lims.folder import write_secret
from lims.lab.models import User

CHECKED_DAYS = 21
GREEN_TILE = ("Green tile, ΔE*ab", 0, 0.25)
# Name, kind, adapter, and the routine check with its limits.
EQUIPMENT = [
    ("Color i7", Kind.SPECTROPHOTOMETER, "xrite-i7", GREEN_TILE),
    ("Color-Eye 7000A", Kind.SPECTROPHOTOMETER, "color-eye-7000a", GREEN_TILE),
    ("Nikon D7200", Kind.CAMERA, "nikon-d7200", None),
    ("Spark OCT", Kind.OCT, "spark-oct", None),
    ("Balance", Kind.BALANCE, "mt-sics", ("10 g check weight, in g", 9.998, 10.002)),
    ("Fluke 1620", Kind.HYGROMETER, "fluke-1620", None),
    ("Crockmeter", Kind.CROCKMETER, "", ("Downward force, in N", 8.8, 9.2)),
    ("Martindale", Kind.MARTINDALE, "", None),
    ("Wash tester", Kind.WASH_TESTER, "", None),
]


def equip(manager: User, technician: User) -> None:
    today, tables = timezone.localdate(), []
    for number, (name, kind, adapter, check) in enumerate(EQUIPMENT, start=1):
        calibrated = today - timedelta(20 * number)
        equipment = Equipment(name=name, kind=kind, serial=f"DEMO-{number:03}", calibrated_on=calibrated)
        equipment.calibration_due = calibrated + timedelta(365)
        if check:
            equipment.check_days, (equipment.check_name, equipment.check_low, equipment.check_high) = 1, check
        add_equipment(manager, equipment)
        if check:
            _past_checks(equipment, technician, *check[1:])
        if adapter:
            token = issue_token(manager, equipment)
            tables.append(f'[[instrument]]\ntoken = "{token}"\nadapter = "simulated-{adapter}"\n')
    write_secret(settings.FOLDER.bench, "\n".join(tables).encode())


def _past_checks(equipment: Equipment, by: User, low: float, high: float) -> None:
    """No service dates a check in the past, so these go straight to the trail."""
    chance = Random(equipment.name)
    with audited(None, "Simulated past checks") as trail:
        for days in reversed(range(CHECKED_DAYS)):
            value = round(low + (high - low) * chance.triangular(0.25, 0.65), 4)
            trail.create(judged(equipment, value, by=by, at=trail.now - timedelta(days), note="Simulated"))
