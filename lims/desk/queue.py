"""What waits for a person, in each of their roles."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from django.db.models import Count, F, Prefetch, QuerySet
from django.urls import reverse

from lims.captures.models import Capture
from lims.equipment.queries import barred_equipment
from lims.lab.models import Lab, Role, User
from lims.panels import queries as panels
from lims.reports.queries import ready_to_report
from lims.review import queries as review
from lims.testing.models import AT_THE_BENCH, Panel, State, Test
from lims.testing.queries import tests

LENGTH = 50
SOONEST = (F("sample__request__due_on").asc(nulls_last=True), "pk")
UNFINISHED = (*AT_THE_BENCH, State.SUBMITTED, State.VERIFIED)


class Row(NamedTuple):
    test: Test
    url: str
    note: str


def work_queue(user: User, lab: Lab) -> dict[str, Any]:
    lists: dict[str, Any] = {}
    if user.holds(Role.TECHNICIAN):
        lists["bench"] = [
            Row(test, test.get_absolute_url(), "Sent back" if test.sent_back else test.get_state_display())
            for test in tests().filter(state__in=AT_THE_BENCH).order_by(*SOONEST)[:LENGTH]
        ]
        lists["inbox"] = Capture.objects.filter(in_inbox=True).count()
    if user.holds(Role.TECHNICIAN, Role.MANAGER):
        lists["barred"] = barred_equipment()
    if user.holds(Role.ASSESSOR):
        lists["grade"] = _panel_rows(
            panels.waiting_for(user), lambda panel: reverse("ballot", args=[panel.pk])
        )
    if user.holds(Role.REVIEWER):
        lists["review"] = [
            Row(test, reverse("review", args=[test.pk]), "To be reviewed")
            for test in review.waiting_for(user, lab).order_by(*SOONEST)[:LENGTH]
        ]
    if user.holds(Role.SIGNATORY):
        lists["sign"] = list(ready_to_report()[:LENGTH])
    if user.holds(Role.MANAGER):
        lists["short"] = _panel_rows(panels.short_of_assessors(), lambda panel: panel.test.get_absolute_url())
        lists["counts"] = _counts()
        lists["alone"] = lab.independent_review and User.objects.count() == 1
    return lists


def _panel_rows(waiting: QuerySet[Panel], url: Callable[[Panel], str]) -> list[Row]:
    return [
        Row(panel.test, url(panel), f"{len(panel.ballots.all())} of {panel.seats} graded")
        for panel in waiting.prefetch_related(Prefetch("test", tests()), "ballots")[:LENGTH]
    ]


def _counts() -> Iterable[tuple[State, int]]:
    counts = dict(Test.objects.filter(state__in=UNFINISHED).values_list("state").annotate(Count("pk")))
    return [(state, counts.get(state, 0)) for state in UNFINISHED]
