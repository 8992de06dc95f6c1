"""The page on which a technician uploads files and says what each reading is of."""

from urllib.parse import urlencode

from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lims.captures import inbox, queries, services
from lims.captures.assign_form import AssignForm
from lims.captures.forms import UploadForm
from lims.captures.models import Capture, Spectrum, State
from lims.equipment.models import Kind
from lims.lab.models import Role
from lims.lab.requests import SignedIn
from lims.samples.models import Sample
from lims.samples.search import fold
from lims.testing.models import AT_THE_BENCH, Test
from lims.testing.queries import sheet_for, tests

MAX_OFFERED = 500
RECENT_FILES = 12


def assign_to_test(request: SignedIn, pk: int) -> HttpResponse:
    test = get_object_or_404(tests(), pk=pk)
    test.require(*AT_THE_BENCH, to="assign spectra")
    return _assign(request, test.sample, test)


def assign_to_sample(request: SignedIn, pk: int) -> HttpResponse:
    return _assign(request, get_object_or_404(Sample, pk=pk), None)


def _assign(request: SignedIn, sample: Sample, test: Test | None) -> HttpResponse:
    by, step = request.user.require(Role.TECHNICIAN), request.POST.get("step")
    ticked = [int(pk) for pk in request.GET.getlist("file") if pk.isdecimal() and len(pk) < 19]
    upload = UploadForm(request, [Kind.SPECTROPHOTOMETER], bind=step == "upload")
    if upload.is_valid():
        with upload.showing_refusals():
            capture = inbox.upload(request, upload)
            if capture.state == State.UNMAPPED:
                return redirect("map-columns", capture.pk)
            return redirect(f"{request.path}?{urlencode({'file': [*ticked, capture.pk]}, doseq=True)}")

    colour_files = queries.captures().filter(kind=Kind.SPECTROPHOTOMETER, state=State.READ)
    recent = list(colour_files.filter(Q(uploaded=True) | Q(in_inbox=True)).order_by("-pk")[:RECENT_FILES])
    files = list(colour_files.filter(pk__in=ticked).order_by("-pk")) or recent[:1]
    found = _named(files, request.GET.get("name", ""))
    shade, pairs = queries.shade_of(sample), queries.pairs_of(test) if test else {}
    lines = sheet_for(by, test).lines if test else []
    form = AssignForm(
        request,
        bind=step == "assign",
        offered=found[:MAX_OFFERED],
        shade=shade.spectrum if shade else None,
        lines=[line for line in lines if line.cell.block.formula and not line.left_out],
        pairs=pairs,
    )
    if form.is_valid():
        with form.showing_refusals(), transaction.atomic():
            details = form.pick(["specular", "reason", "seen"])
            if test and (pairs or any(pair.spectra for pair in form.pairs().values())):
                services.assign(by, test, form.pairs(), **details)
            services.set_shade(by, sample, form.cleaned_data["shade"], **details)
            return redirect(test or sample)
    context = {
        "sample": sample,
        "test": test,
        "upload": upload,
        "form": form,
        "files": files,
        "recent": dict.fromkeys([*recent, *files]),
        "found": len(found),
        "most": MAX_OFFERED,
    }
    return render(request, "captures/assign.html", context, status=max(upload.status, form.status))


def _named(files: list[Capture], names: str) -> list[Spectrum]:
    """Their spectra whose names hold any of the parts between commas."""
    parts = [fold(part) for part in names.split(",") if part.strip()] or [""]
    return [
        each
        for capture in files
        for each in capture.spectra.all()
        if any(part in fold(each.name) for part in parts)
    ]
