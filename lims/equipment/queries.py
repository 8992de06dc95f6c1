from datetime import datetime

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import formats, timezone

from lims.equipment.models import Check, Equipment


def in_service(*kinds: str) -> QuerySet[Equipment]:
    working = Equipment.objects.filter(in_service=True).order_by("name")
    return working.filter(kind__in=kinds) if kinds else working


def last_check(equipment: Equipment, at: datetime) -> Check | None:
    return equipment.checks.filter(at__lte=at).order_by("at", "pk").last()


def bar(equipment: Equipment, at: datetime | None = None) -> str:
    """Why what it measured at that moment, by default now, cannot give a result. Empty if it can."""
    at = at or timezone.now()
    return bar_after(equipment, last_check(equipment, at), at)


def bar_after(equipment: Equipment, check: Check | None, at: datetime) -> str:
    day = timezone.localdate(at)
    if not equipment.in_service:
        return f"{equipment} is out of service."
    if equipment.calibration_due and day > equipment.calibration_due:
        return f"The calibration of {equipment} was due on {formats.date_format(equipment.calibration_due)}."
    if check and not check.passed:
        return f"{equipment} failed its check on {formats.date_format(timezone.localdate(check.at))}."
    if equipment.check_days and (
        not check or (day - timezone.localdate(check.at)).days >= equipment.check_days
    ):
        return f"The check of {equipment} is overdue."
    return ""


def barred_equipment() -> list[tuple[Equipment, str]]:
    """What is in service but cannot give a result now, and why."""
    latest = Check.objects.filter(equipment=OuterRef("pk")).order_by("-at", "-pk").values("pk")[:1]
    working = list(in_service().annotate(latest=Subquery(latest)))
    checks, now = Check.objects.in_bulk([each.latest for each in working if each.latest]), timezone.now()
    return [(each, cause) for each in working if (cause := bar_after(each, checks.get(each.latest), now))]


def last_good_before(failed: Check) -> Check | None:
    return failed.equipment.checks.filter(passed=True, at__lte=failed.at).order_by("at", "pk").last()
