from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from lims.pages.errors import error_page
from lims.refusals import Refused

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def guard(handle: Handler) -> Handler:
    """Refuse an oversized request unread, let pages run only our scripts, and keep them out of caches."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        large = request.path.startswith(settings.TAKE_LARGE_FILES)
        limit = settings.MAX_FILE_BYTES if large else settings.MAX_REQUEST_BYTES
        if length.isdecimal() and int(length) > limit:
            return error_page(request, 413, f"A request can hold at most {limit >> 20:,} MB.")
        response = handle(request)
        if response.get("Content-Type", "").startswith("text/html"):
            response.setdefault("Content-Security-Policy", POLICY)
        # Tablets are shared: Back must not show the next assessor what the last one entered.
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


class RefusalPage(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return error_page(request, error.status, str(error)) if isinstance(error, Refused) else None
