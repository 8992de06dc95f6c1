from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from lims.lab.models import Lab

Handler = Callable[[HttpRequest], HttpResponse]


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        # A polling fragment would otherwise show the sign-in page inside itself.
        if request.headers.get("HX-Request"):
            return HttpResponseClientRefresh()
        return super().handle_no_permission(request, view_func)


def in_the_lab(handle: Handler) -> Handler:
    """Give each request its lab, and show times in the lab's zone."""

    def middleware(request: HttpRequest) -> HttpResponse:
        lab = request.lab = Lab.objects.first()  # type: ignore[attr-defined]
        with timezone.override(lab.time_zone if lab else settings.TIME_ZONE):
            return handle(request)

    return middleware
