from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from lims.captures.queries import shade_of
from lims.desk import queries, services
from lims.desk.forms import ReceptionForm
from lims.desk.queue import LENGTH, work_queue
from lims.desk.tables import RequestFilters, RequestTable, SampleFilters, SampleTable
from lims.jobs.live import live
from lims.lab.models import Role
from lims.lab.requests import SignedIn
from lims.pages.lists import list_page
from lims.reports.models import Report
from lims.samples.models import Client, Request
from lims.testing.models import State
from lims.testing.queries import sheets_for, tests

SIBLINGS = 24


@live
def queue(request: SignedIn) -> HttpResponse:
    context = {"lists": work_queue(request.user, request.lab), "length": LENGTH}
    return render(request, "desk/queue_live.html" if request.htmx else "desk/queue.html", context)


def search(request: SignedIn) -> HttpResponse:
    query = request.GET.get("q", "")
    return redirect(queries.with_code(query) or f"{reverse('samples')}?{urlencode({'q': query})}")


def samples(request: SignedIn) -> HttpResponse:
    filters, empty = (
        SampleFilters(request.GET, queries.samples()),
        "No samples yet. A technician registers them.",
    )
    return list_page(request, filters, SampleTable, "Samples", empty=empty, register=True)


def requests(request: SignedIn) -> HttpResponse:
    filters = RequestFilters(
        request.GET, Request.objects.select_related("client").prefetch_related("samples")
    )
    empty = "No requests yet. A technician registers them."
    return list_page(request, filters, RequestTable, "Requests", empty=empty, register=True)


def register(request: SignedIn, pk: int | None = None) -> HttpResponse:
    by = request.user.require(Role.TECHNICIAN)
    form = ReceptionForm(request, None if pk is None else get_object_or_404(Request, pk=pk))
    if form.is_valid():
        with form.showing_refusals():
            received, count = services.receive(by, **form.parcel()), len(form.cleaned_data["colourways"])
            messages.success(request, f"Registered {count} sample{pluralize(count)} on {received}.")
            return redirect(received)
    return render(request, "desk/register.html", {"form": form}, status=form.status)


def request(request: SignedIn, pk: int) -> HttpResponse:
    record = get_object_or_404(Request.objects.select_related("client"), pk=pk)
    its_samples = list(queries.samples().filter(request=record).order_by("pk"))
    context = {
        "record": record,
        "samples": its_samples,
        "verified": sum(
            test.state == State.VERIFIED for sample in its_samples for test in sample.tests.all()
        ),
        "reports": record.reports.select_related("issued_by").order_by("pk"),
    }
    return render(request, "desk/request.html", context)


def client(request: SignedIn, pk: int) -> HttpResponse:
    record = get_object_or_404(Client, pk=pk)
    filters = RequestFilters(request.GET, record.requests.prefetch_related("samples"))
    empty = "This client has no requests."
    return list_page(
        request, filters, RequestTable, record.name, "desk/client.html", client=record, empty=empty
    )


@live
def sample(request: SignedIn, pk: int) -> HttpResponse:
    record = get_object_or_404(queries.samples().prefetch_related(None), pk=pk)
    sheets = sheets_for(request.user, list(tests().filter(sample=record).order_by("pk")))
    context = {
        "sample": record,
        "sheets": sheets,
        "measured": any(sheet.measured for sheet in sheets),
        "computing": any(sheet.computing for sheet in sheets),
        "shade": shade_of(record),
        "siblings": record.request.samples.order_by("pk")[:SIBLINGS],
        "reports": Report.objects.filter(entries__test__sample=record).distinct(),
    }
    return render(request, "desk/sample_live.html" if request.htmx else "desk/sample.html", context)


def history(request: SignedIn, kind: str, pk: int) -> HttpResponse:
    before = request.GET.get("before", "")
    record, acts, earlier = queries.history(
        request.user, kind, pk, int(before) if before.isdecimal() else None
    )
    context = {"record": record, "acts": acts, "earlier": earlier}
    return render(request, "desk/acts.html" if request.htmx else "desk/history.html", context)
