"""Blind means blind.

An open panel's values are hidden from everyone who has no Sighting of it, whatever their roles, and
whoever has a Sighting cannot grade it. A page that forgets to record one therefore shows too little,
never too much.
"""

from collections.abc import Iterable
from typing import TypeVar

from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from lims.audit.trail import audited
from lims.lab.models import Role, User
from lims.testing.models import GRADABLE, Panel, Reading, Sighting, Source, State, Test

MAY_BE_SEALED = (*GRADABLE, State.CANCELLED)
M = TypeVar("M", bound=Model)


def sealed(user: User) -> QuerySet[Panel]:
    """The panels whose values this person may not see."""
    return Panel.objects.filter(closed_at=None).exclude(sightings__user=user)


def gradable_by(user: User) -> QuerySet[Panel]:
    """Open panels, unless this person has seen their values, or those of a cancelled attempt."""
    seen_before = Sighting.objects.filter(
        user=user,
        panel__closed_at=None,
        panel__test__state=State.CANCELLED,
        panel__test__sample=OuterRef("test__sample"),
        panel__test__method__code=OuterRef("test__method__code"),
    )
    return sealed(user).filter(~Exists(seen_before), test__state__in=GRADABLE)


def visible(rows: QuerySet[M], user: User, panel: str, harmless: Q | None = None) -> QuerySet[M]:
    """The one filter. `panel` is the path from a row to the panel that it could sway."""
    unsealed = Q(~Exists(sealed(user).filter(pk=OuterRef(panel))))
    return rows.filter(unsealed | harmless if harmless else unsealed)


def visible_readings(user: User) -> QuerySet[Reading]:
    return visible(
        Reading.objects.all(), user, "cell__panel", harmless=Q(by=user) | Q(source=Source.TECHNICIAN)
    )


def look(user: User, tests: Iterable[Test]) -> None:
    """Call before showing these tests. It unseals them, on record, for someone who is not an assessor."""
    if not user.holds(Role.ASSESSOR) and (
        before_a_panel := [test for test in tests if test.state in MAY_BE_SEALED]
    ):
        with_values = Reading.objects.filter(cell__panel=OuterRef("pk")).exclude(source=Source.TECHNICIAN)
        _sight(user, sealed(user).filter(Exists(with_values), test__in=before_a_panel))


def stand_down(by: User, test: Test) -> None:
    """An assessor chooses to see the values, and gives up grading them."""
    _sight(by, sealed(by).filter(test=test))


def _sight(user: User, panels: QuerySet[Panel]) -> None:
    if panels.exists():  # Most looks find nothing, and should not queue for the write lock.
        with audited(user, "Saw the values of an open panel, and so cannot grade it") as trail:
            trail.create_all([Sighting(panel=panel, user=user) for panel in panels])
