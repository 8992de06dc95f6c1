"""The work that a failed check throws into doubt."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from lims.captures.models import Assignment, Attachment
from lims.equipment.models import Check
from lims.equipment.queries import last_good_before
from lims.testing.models import State, Test
from lims.testing.queries import tests


def affected_by(failed: Check) -> QuerySet[Test]:
    """The tests that used the equipment between its last good check and this one."""
    equipment, good = failed.equipment, last_good_before(failed)
    captures = equipment.captures.filter(at__lte=failed.at)
    run_on_it = Q(machine=equipment, started_at__lte=failed.at)
    if good:
        captures = captures.filter(at__gte=good.at)
        run_on_it &= Q(submitted_at=None) | Q(submitted_at__gte=good.at)
    # A file uploaded after the failure may hold readings from before it.
    since = Q(spectrum__measured_at__gte=good.at) if good else Q()
    measured_then = since & Q(spectrum__capture__equipment=equipment, spectrum__measured_at__lte=failed.at)
    assigned = Assignment.objects.filter(Q(spectrum__capture__in=captures) | measured_then, superseded=False)
    attached = Attachment.objects.filter(capture__in=captures, superseded=False)
    used = run_on_it | Q(pk__in=assigned.values("cell__test")) | Q(pk__in=attached.values("test"))
    return (
        tests()
        .filter(used)
        .exclude(state=State.CANCELLED)
        .prefetch_related("reported__report")
        .order_by("pk")
    )


def doubts_about(test: Test) -> list[Check]:
    """The failed checks that followed its use of some equipment."""
    since = Check.objects.filter(passed=False, at__date__gte=test.sample.request.received_on)
    if test.submitted_at:  # Or an old test's page would look into every failure since.
        good = Check.objects.filter(equipment=OuterRef("equipment"), passed=True, at__gt=test.submitted_at)
        since = since.exclude(Exists(good.filter(at__lte=OuterRef("at"))))
    return [
        failed
        for failed in since.select_related("equipment").order_by("at")
        if affected_by(failed).filter(pk=test.pk).exists()
    ]
