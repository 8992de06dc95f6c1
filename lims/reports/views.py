from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lims.files.queries import download
from lims.lab.models import Role
from lims.lab.requests import SignedIn
from lims.pages.lists import list_page
from lims.reports import content, queries, services
from lims.reports.forms import DraftForm, IssueForm
from lims.reports.tables import ReportFilters, ReportTable
from lims.samples.models import Request
from lims.testing.models import State
from lims.testing.queries import sheets_for, tests


def reports(request: SignedIn) -> HttpResponse:
    empty = "No report has been issued yet. A signatory issues one from a request whose tests are verified."
    return list_page(
        request, ReportFilters(request.GET, queries.reports()), ReportTable, "Reports", empty=empty
    )


def report(request: SignedIn, pk: int) -> HttpResponse:
    shown = get_object_or_404(queries.reports(), pk=pk)
    covered = tests().filter(reported__report=shown).order_by("sample", "pk")
    return render(
        request, "reports/report.html", {"report": shown, "sheets": sheets_for(request.user, list(covered))}
    )


def pdf(request: SignedIn, pk: int) -> FileResponse:
    return download(get_object_or_404(queries.reports(), pk=pk).file, "application/pdf")


def draft(request: SignedIn, pk: int) -> HttpResponse:
    form = DraftForm(request.GET)
    chosen = form.cleaned_data["tests"] if form.is_valid() else []
    return HttpResponse(
        services.draft(get_object_or_404(Request, pk=pk), chosen or None), content_type="application/pdf"
    )


def issue(request: SignedIn, pk: int) -> HttpResponse:
    by, record = request.user.require(Role.SIGNATORY), get_object_or_404(Request, pk=pk)
    offered = queries.tests_to_report(record, None)
    form = IssueForm(request, offered, content.particulars(content.body(request.lab, record, offered)))
    if form.is_valid():
        with form.showing_refusals():
            issued = services.issue(by, record, **form.cleaned_data)
            messages.success(request, f"Report {issued} is signed and issued.")
            return redirect(issued)
    unfinished = tests().filter(
        sample__request=record, state__in=[State.PLANNED, State.IN_PROGRESS, State.SUBMITTED]
    )
    context = {
        "record": record,
        "form": form,
        "sheets": sheets_for(by, offered),
        "unfinished": unfinished.count(),
    }
    return render(request, "reports/issue.html", context, status=form.status)
