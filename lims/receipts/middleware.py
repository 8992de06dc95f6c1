from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from lims.receipts.models import Receipt

KEPT_FOR = timedelta(days=7)
FORM_FIELD = "once"

Handler = Callable[[HttpRequest], HttpResponse]
Response = TypeVar("Response", bound=HttpResponse)


def once(handle: Handler) -> Handler:
    """Answer a repeat from its receipt. Forms carry a key in a hidden field, and programs in a header."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # An upload is known again by its content, and is too large to receive under the write lock.
        if request.method not in ("POST", "PATCH") or request.content_type == "multipart/form-data":
            return handle(request)
        key = request.headers.get("Idempotency-Key") or request.POST.get(FORM_FIELD)
        if not key or not (sender := _sender(request)):
            return handle(request)
        fingerprint = _fingerprint(request, sender, key)
        # The receipt commits with the write, and a twin that arrives meanwhile waits here for both.
        with transaction.atomic():
            if receipt := Receipt.objects.filter(pk=fingerprint).first():
                return HttpResponse(bytes(receipt.body), status=receipt.status, headers=receipt.headers)
            response = handle(request)
            if response.status_code < 400 and not getattr(response, "holds_secret", False):
                _keep(fingerprint, response)
        return response

    return middleware


def without_receipt(response: Response) -> Response:
    """Mark an answer that holds a secret, which must not be stored."""
    response.holds_secret = True  # type: ignore[attr-defined]
    return response


def _sender(request: HttpRequest) -> str | None:
    if request.path.startswith("/api/") and "Authorization" in request.headers:
        return request.headers["Authorization"]
    return request.session.session_key if request.user.is_authenticated else None


def _fingerprint(request: HttpRequest, sender: str, key: str) -> str:
    """The same sender, key and content. A form that is edited and sent again is a new request."""
    identity = repr((sender, key, request.method, request.get_full_path(), request.body))
    return salted_hmac(__name__, identity, algorithm="sha256").hexdigest()


def _keep(fingerprint: str, response: HttpResponse) -> None:
    Receipt.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
    headers = {name: response[name] for name in ("Content-Type", "Location") if name in response}
    Receipt.objects.create(
        fingerprint=fingerprint, status=response.status_code, headers=headers, body=response.content
    )
