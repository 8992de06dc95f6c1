"""Pages that keep themselves up to date by polling, cheaply."""

from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Concatenate, ParamSpec

from django.http import HttpResponse

from lims.audit.chain import head
from lims.jobs.models import UNFINISHED, Job
from lims.lab.requests import SignedIn

P = ParamSpec("P")
View = Callable[Concatenate[SignedIn, P], HttpResponse]


def live(view: View[P], also: Callable[[], object] = str) -> View[P]:
    """Answer a poll with 204 unless the lab, or what `also` gives, has changed since its stamp."""

    @wraps(view)
    def polled(request: SignedIn, /, *args: P.args, **options: P.kwargs) -> HttpResponse:
        # Taken before the view reads, so that a change in between shows at the next poll.
        state = (head().number, Job.objects.filter(state__in=UNFINISHED).count(), also())
        request.stamp = sha256(repr(state).encode()).hexdigest()[:16]
        if request.htmx and request.GET.get("since") == request.stamp:
            return HttpResponse(status=204)
        return view(request, *args, **options)

    return polled
