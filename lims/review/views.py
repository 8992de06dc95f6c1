from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from lims.lab.requests import SignedIn
from lims.pages.forms import ReasonForm, form_page
from lims.review import services
from lims.review.forms import ApprovalForm, DecisionForm
from lims.review.queries import waiting_for
from lims.testing.queries import sheet_for, tests


def review(request: SignedIn, pk: int) -> HttpResponse:
    by, test = request.user, get_object_or_404(tests(), pk=pk)
    sheet = sheet_for(by, test)
    services.require_reviewable(by, sheet)
    accept = ApprovalForm(request, "accept", {str(line.cell.pk): line.proposal_text for line in sheet.lines})
    verify = ApprovalForm(request, "verify", {str(line.cell.pk): line.result_text for line in sheet.lines})
    rows = [(line, DecisionForm(request, line)) for line in sheet.lines]
    if accept.is_valid():
        with accept.showing_refusals():
            count = services.accept_agreeing(by, test, **accept.cleaned_data)
            messages.success(request, f"Accepted {count} cell{pluralize(count)}.")
            return redirect("review", pk)
    if verify.is_valid():
        with verify.showing_refusals():
            services.verify(by, test, **verify.cleaned_data)
            messages.success(request, f"{test} is verified.")
            following = waiting_for(by, request.lab).first()
            return redirect("review", following.pk) if following else redirect("queue")
    for line, decision in rows:
        if decision.is_valid():
            with decision.showing_refusals():
                services.decide(by, test, line.cell.pk, **decision.cleaned_data)
                return redirect("review", pk)
    undecided = [line for line in sheet.lines if not line.result]
    context = {
        "test": test,
        "sheet": sheet,
        "rows": rows,
        "accept": accept,
        "verify": verify,
        "undecided": len(undecided),
        "agreeing": sum(line.agrees for line in undecided),
    }
    status = max(form.status for form in (accept, verify, *(decision for _, decision in rows)))
    return render(request, "review/review.html", context, status=status)


def send_back(request: SignedIn, pk: int) -> HttpResponse:
    test, form = get_object_or_404(tests(), pk=pk), ReasonForm(request)
    if form.is_valid():
        with form.showing_refusals():
            services.send_back(request.user, test, **form.cleaned_data)
            return redirect(test)
    lead = "Its results are withdrawn and its readings stand. The technician will see your reason."
    return form_page(request, form, f"Send {test} back to the bench", "Send back", back=test, lead=lead)
