from collections import Counter

from django.db.models import Count, QuerySet

from lims.lab.models import Role, User
from lims.testing import blind
from lims.testing.models import GRADABLE, Panel
from lims.testing.sheet import Line, Sheet


def waiting_for(user: User) -> QuerySet[Panel]:
    """The panels that this assessor can grade and has not, oldest first."""
    return blind.gradable_by(user).exclude(ballots__user=user).order_by("pk")


def short_of_assessors() -> QuerySet[Panel]:
    """Open panels with more empty seats than there are people who could take them."""
    assessors = (user for user in User.objects.all() if user.holds(Role.ASSESSOR))
    free = Counter(pk for user in assessors for pk in waiting_for(user).values_list("pk", flat=True))
    panels = Panel.objects.filter(closed_at=None, test__state__in=GRADABLE).annotate(taken=Count("ballots"))
    short = [
        pk for pk, seats, taken in panels.values_list("pk", "seats", "taken") if free[pk] < seats - taken
    ]
    return Panel.objects.filter(pk__in=short).order_by("pk")


def lines_to_grade(sheet: Sheet, panel: Panel) -> list[Line]:
    return [line for line in sheet.lines if line.cell.panel == panel and not line.left_out]
