"""The pages for what has no place yet: the inbox, placing one measurement, and mapping a table."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from instruments.measurements import Colour
from lims.captures import queries, services
from lims.captures.contents import swatches_of
from lims.captures.forms import ColumnsForm, PlaceForm, UploadForm
from lims.captures.models import Capture, Layout, Spectrum
from lims.captures.services.layouts import try_columns, unfamiliar_table
from lims.jobs.live import live
from lims.lab.models import Role
from lims.lab.requests import SignedIn
from lims.pages.forms import flashing_refusals
from lims.samples.models import Sample
from lims.testing.models import AT_THE_BENCH
from lims.testing.queries import sheets_for, tests

RECENT_SAMPLES = 12


@live
def inbox(request: SignedIn) -> HttpResponse:
    request.user.require(*queries.HANDLERS)
    everything = "all" in request.GET
    listed = queries.captures() if everything else queries.captures().filter(in_inbox=True)
    page = Paginator(listed.order_by("-pk"), 50).get_page(request.GET.get("page"))
    context = {"page": page, "everything": everything}
    if request.htmx:
        return render(request, "captures/inbox_live.html", context)
    form = UploadForm(request)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(upload(request, form))
    context |= {"form": form, "layouts": Layout.objects.filter(forgotten=False)}
    return render(request, "captures/inbox.html", context, status=form.status)


def upload(request: SignedIn, form: UploadForm) -> Capture:
    file = form.cleaned_data["file"]
    capture, new = services.upload(request.user, file.name, file, **form.cleaned_data["source"])
    if not new:
        messages.info(request, f"The lab already has this file, as {capture}. Nothing was added.")
    elif count := capture.spectra.count():
        messages.success(request, f"Read {count} {pluralize(count, 'spectrum,spectra')} from {capture}.")
    return capture


@require_POST
def dismiss(request: SignedIn, pk: int) -> HttpResponse:
    with flashing_refusals(request):
        services.dismiss(request.user, get_object_or_404(Capture, pk=pk))
    return redirect("inbox")


def place_capture(request: SignedIn, pk: int) -> HttpResponse:
    capture = get_object_or_404(Capture, pk=pk)
    return _place(request, capture, capture)


def place_spectrum(request: SignedIn, pk: int) -> HttpResponse:
    spectrum = get_object_or_404(Spectrum, pk=pk)
    return _place(request, spectrum, spectrum.capture)


def _place(request: SignedIn, measured: Spectrum | Capture, capture: Capture) -> HttpResponse:
    by, code = request.user.require(Role.TECHNICIAN), request.GET.get("sample", "").strip().upper()
    at_the_bench = tests().filter(state__in=AT_THE_BENCH)
    form = PlaceForm(
        request, measured, capture.kind, sheets_for(by, list(at_the_bench.filter(sample__code=code)))
    )
    if form.is_valid():
        with form.showing_refusals():
            test, slot = form.cleaned_data["slot"]
            services.place(
                by, test, slot, measured, form.cleaned_data.get("specular", ""), form.cleaned_data["reason"]
            )
            messages.success(request, f"{measured} is placed on {test}.")
            capture.refresh_from_db()
            return redirect(capture if capture.in_inbox else "inbox")
    recent = Sample.objects.filter(tests__state__in=AT_THE_BENCH).distinct().order_by("-pk")[:RECENT_SAMPLES]
    context = {"measured": measured, "capture": capture, "form": form, "code": code, "recent": recent}
    return render(request, "captures/place.html", context, status=form.status)


def map_columns(request: SignedIn, pk: int) -> HttpResponse:
    by, capture = request.user.require(Role.TECHNICIAN), get_object_or_404(Capture, pk=pk)
    form, tried = ColumnsForm(request, unfamiliar_table(capture)), []
    if form.is_valid():
        with form.showing_refusals():
            if "save" in request.POST:
                services.map_columns(by, capture, form.columns())
                return redirect(capture)
            records = try_columns(capture, form.columns())[1].spectra[:5]
            spans = [
                "CIELAB only" if isinstance(each, Colour) else f"{each.grid.start}–{each.grid.end} nm"
                for each in records
            ]
            tried = list(zip(records, swatches_of(records), spans, strict=True))
    return render(
        request,
        "captures/columns.html",
        {"capture": capture, "form": form, "tried": tried},
        status=form.status,
    )


@require_POST
def forget_layout(request: SignedIn, pk: int) -> HttpResponse:
    with flashing_refusals(request):
        services.forget_layout(request.user, get_object_or_404(Layout, pk=pk))
    return redirect("inbox")
