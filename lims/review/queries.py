from django.db.models import Exists, OuterRef, QuerySet

from lims.lab.models import Lab, User
from lims.testing.models import Panel, State, Test
from lims.testing.queries import tests


def waiting_for(reviewer: User, lab: Lab) -> QuerySet[Test]:
    open_panels = Panel.objects.filter(test=OuterRef("pk"), closed_at=None)
    waiting = tests().filter(~Exists(open_panels), state=State.SUBMITTED).order_by("pk")
    return waiting.exclude(testers__user=reviewer) if lab.independent_review else waiting
