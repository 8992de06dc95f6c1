from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from lims.lab.requests import SignedIn
from lims.review import services
from lims.review.forms import ReviewForm, SendBackForm
from lims.review.queries import waiting_for
from lims.testing.models import Test
from lims.testing.queries import sheet_for, tests
from lims.testing.views import step_page


def review(request: SignedIn, pk: int) -> HttpResponse:
    by, test = request.user, get_object_or_404(tests(), pk=pk)
    sheet = sheet_for(by, test)
    services.require_reviewable(by, sheet)
    form = ReviewForm(request, sheet)
    if form.is_valid():
        with form.showing_refusals(), transaction.atomic():
            return _take_step(request, test, form)
    undecided = [line for line in sheet.lines if not line.result]
    context = {"test": test, "sheet": sheet, "form": form, "undecided": len(undecided)}
    context["agreeing"] = sum(line.agrees for line in undecided)
    return render(request, "review/review.html", context, status=form.status)


def _take_step(request: SignedIn, test: Test, form: ReviewForm) -> HttpResponse:
    by, step, seen = request.user, request.POST.get("step"), dict(form.cleaned_data["seen"] or {})
    for cell, (value, reason) in form.decisions().items():
        services.decide(by, test, cell, value, reason, seen)
        seen[str(cell)] = value
    if step == "accept":
        count = services.accept_agreeing(by, test, seen)
        messages.success(request, f"Accepted {count} cell{pluralize(count)}.")
    elif step == "verify":
        services.verify(by, test, seen, form.cleaned_data.get("reason", ""))
        messages.success(request, f"{test} is verified.")
        following = waiting_for(by, request.lab).first()
        return redirect("review", following.pk) if following else redirect("queue")
    return redirect("review", test.pk)


send_back = step_page(
    services.send_back,
    SendBackForm,
    title="Send {test} back to the bench",
    button="Send back",
    lead="Its results are withdrawn, and the technician will see your reason.",
)
