from collections.abc import Sequence

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from lims.captures import queries, services
from lims.captures.forms import AssignForm, SpecularForm, UploadForm
from lims.captures.models import Capture, Spectrum
from lims.captures.plots import Curve, reflectance_plot
from lims.files.queries import download
from lims.lab.models import Role
from lims.lab.requests import SignedIn
from lims.pages.forms import form_page
from lims.samples.models import Sample
from lims.samples.search import fold, words
from lims.testing.models import AT_THE_BENCH, Test
from lims.testing.queries import sheet_for, tests

MAX_OFFERED = 500
RECENT_FILES = 15


def assign_to_test(request: SignedIn, pk: int) -> HttpResponse:
    test = get_object_or_404(tests(), pk=pk)
    test.require(*AT_THE_BENCH, to="assign spectra")
    return _assign(request, test.sample, test)


def assign_to_sample(request: SignedIn, pk: int) -> HttpResponse:
    return _assign(request, get_object_or_404(Sample, pk=pk), None)


def _assign(request: SignedIn, sample: Sample, test: Test | None) -> HttpResponse:
    by, step = request.user.require(Role.TECHNICIAN), request.POST.get("step")
    upload = UploadForm(request, bind=step == "upload")
    if upload.is_valid():
        with upload.showing_refusals():
            return redirect(f"{request.path}?file={_upload(request, upload).pk}")

    recent = list(queries.captures().order_by("-pk")[:RECENT_FILES])
    chosen = request.GET.get("file", "")
    capture = (
        get_object_or_404(queries.captures(), pk=chosen) if chosen.isdecimal() else next(iter(recent), None)
    )
    sought = words(request.GET.get("name", ""))
    found = (
        [each for each in capture.spectra.all() if all(word in fold(each.name) for word in sought)]
        if capture
        else []
    )
    offered, shade, pairs = (
        found[:MAX_OFFERED],
        queries.shade_of(sample),
        queries.pairs_of(test) if test else {},
    )
    lines = sheet_for(by, test).lines if test else []
    form = AssignForm(
        request,
        bind=step == "assign",
        offered=offered,
        hidden=queries.hidden_spectra(
            by, [*offered, *(each for pair in pairs.values() for each in pair.tested)]
        ),
        shade=shade.spectrum if shade else None,
        lines=[line for line in lines if line.cell.block.formula and not line.left_out],
        pairs=pairs,
    )
    if form.is_valid():
        with form.showing_refusals(), transaction.atomic():
            details = form.pick(["specular", "reason", "seen"])
            if test:
                services.assign(by, test, form.pairs(), **details)
            services.set_shade(by, sample, form.cleaned_data["shade"], **details)
            return redirect(test or sample)
    context = {
        "sample": sample,
        "test": test,
        "upload": upload,
        "form": form,
        "capture": capture,
        "recent": recent if capture in recent else [capture, *recent],
        "found": len(found),
        "offered": len(offered),
    }
    return render(request, "captures/assign.html", context, status=max(upload.status, form.status))


def _upload(request: SignedIn, form: UploadForm) -> Capture:
    file = form.cleaned_data["file"]
    capture, new = services.upload(request.user, file.name, file.read())
    count = capture.spectra.count()
    if new:
        messages.success(request, f"Read {count} {pluralize(count, 'spectrum,spectra')} from {capture}.")
    else:
        messages.info(request, f"The lab already has this file, as {capture}. Nothing was added.")
    return capture


def capture(request: SignedIn, pk: int) -> HttpResponse:
    user, shown = request.user.require(*queries.HANDLERS), get_object_or_404(queries.captures(), pk=pk)
    spectra = shown.spectra.select_related("specular_confirmed_by")
    page = Paginator(spectra, 100).get_page(request.GET.get("page"))
    context = {"capture": shown, "page": page, "hidden": queries.hidden_spectra(user, list(page))}
    return render(request, "captures/capture.html", context)


def original(request: SignedIn, pk: int) -> FileResponse:
    shown = get_object_or_404(queries.captures(), pk=pk)
    queries.require_whole(request.user, shown)
    return download(shown.file)


def confirm_specular(request: SignedIn, pk: int) -> HttpResponse:
    spectrum, form = get_object_or_404(Spectrum, pk=pk), SpecularForm(request)
    if form.is_valid():
        with form.showing_refusals():
            services.confirm_specular(request.user, [spectrum], **form.cleaned_data)
            return redirect(spectrum.capture)
    return form_page(request, form, f"Confirm how {spectrum} was measured", "Confirm", back=spectrum.capture)


def shade_plot(request: SignedIn, pk: int) -> HttpResponse:
    shade = queries.shade_of(get_object_or_404(Sample, pk=pk))
    return _plot([_curve("", shade.spectrum, fill=shade.spectrum.swatch)] if shade else [])


def test_plot(request: SignedIn, pk: int) -> HttpResponse:
    """The spectra behind the computed readings that this person may see."""
    test = get_object_or_404(tests(), pk=pk)
    pairs = queries.pairs_of(test)
    cells = [
        line.cell for line in sheet_for(request.user, test).lines if line.computed and line.cell.pk in pairs
    ]
    labels = {pairs[cell.pk].reference[0]: cell.block.reference for cell in cells if cell.block.one_reference}
    labels |= {pairs[cell.pk].tested[0]: ", ".join(cell.place) or cell.block.tested for cell in cells}
    return _plot([_curve(label, spectrum) for spectrum, label in labels.items()])


def _curve(label: str, spectrum: Spectrum, fill: str = "") -> Curve:
    return Curve(label, spectrum.grid, tuple(spectrum.reflectance), fill)


def _plot(curves: Sequence[Curve]) -> HttpResponse:
    if not curves:
        raise Http404
    return HttpResponse(reflectance_plot(tuple(curves)), content_type="image/svg+xml")
