from django.db.models import QuerySet

from lims.lab.models import Role, User
from lims.testing import blind
from lims.testing.models import GRADABLE, Panel
from lims.testing.sheet import Line, Sheet


def waiting_for(user: User) -> QuerySet[Panel]:
    """The panels that this assessor can grade and has not, oldest first."""
    return blind.sealed(user).filter(test__state__in=GRADABLE).exclude(ballots__user=user).order_by("pk")


def short_of_assessors() -> list[Panel]:
    """Open panels with more empty seats than there are people who could take them."""
    assessors = {user.pk for user in User.objects.all() if user.holds(Role.ASSESSOR)}
    panels = Panel.objects.filter(closed_at=None, test__state__in=GRADABLE).prefetch_related(
        "ballots", "sightings"
    )
    short = []
    for panel in panels.select_related(
        "test__method", "test__sample__fabric", "test__sample__request__client"
    ):
        seated = {ballot.user_id for ballot in panel.ballots.all()}
        free = assessors - seated - {sighting.user_id for sighting in panel.sightings.all()}
        if len(free) < panel.seats - len(seated):
            short.append(panel)
    return short


def lines_to_grade(sheet: Sheet, panel: Panel) -> list[Line]:
    return [line for line in sheet.lines if line.cell.panel == panel and not line.left_out]
