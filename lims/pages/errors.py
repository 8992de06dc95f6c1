"""Error pages, and their JSON twins under /api/."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

TITLES = {
    400: "That could not be read",
    403: "Not allowed",
    404: "Not found",
    409: "Not possible now",
    413: "Too large",
    500: "Something went wrong",
}


def error_page(request: HttpRequest, status: int, cause: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": cause}, status=status)
    context = {"title": TITLES[status], "cause": cause}
    if status == 500:  # The database may be what failed, so ask it nothing.
        return HttpResponse(render_to_string("pages/error.html", context), status=status)
    return render(request, "pages/error.html", context, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 400, "The request is malformed, too large, or addressed to another host name.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 404, "There is nothing at this address.")


def server_error(request: HttpRequest) -> HttpResponse:
    return error_page(request, 500, "Tenter could not finish this. The cause is in the server's log.")


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_page(
        request, 403, "This form is from an earlier sign-in. Go back, reload it and send it again."
    )
