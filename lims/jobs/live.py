"""Pages that keep themselves up to date by polling, cheaply."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from django.http import HttpResponse

from lims.audit.chain import head
from lims.jobs.models import UNFINISHED, Job
from lims.lab.requests import SignedIn

P = ParamSpec("P")
View = Callable[Concatenate[SignedIn, P], HttpResponse]


def live(view: View[P]) -> View[P]:
    """Answer a poll with 204 unless the lab has changed since the stamp that it carries."""

    @wraps(view)
    def polled(request: SignedIn, /, *args: P.args, **options: P.kwargs) -> HttpResponse:
        # Taken before the view reads, so that a change in between shows at the next poll.
        request.stamp = f"{head().number}.{Job.objects.filter(state__in=UNFINISHED).count()}"
        if request.htmx and request.GET.get("since") == request.stamp:
            return HttpResponse(status=204)
        return view(request, *args, **options)

    return polled
