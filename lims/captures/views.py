from collections.abc import Sequence
from mimetypes import guess_type
from pathlib import PurePath

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lims.captures import queries, services
from lims.captures.exports import export
from lims.captures.forms import ReadAgainForm, SpecularForm
from lims.captures.models import MAYBE_VIEWING, Assignment, Capture, Spectrum
from lims.captures.plots import Curve, reflectance_plot
from lims.files.queries import download
from lims.jobs.live import live
from lims.lab.requests import SignedIn
from lims.pages.forms import flashing_refusals, form_page
from lims.pages.plots import svg_response
from lims.samples.models import Sample
from lims.testing.queries import sheet_for, tests


@live
def capture(request: SignedIn, pk: int) -> HttpResponse:
    user, shown = request.user.require(*queries.HANDLERS), get_object_or_404(queries.captures(), pk=pk)
    page = Paginator(shown.spectra.select_related("specular_confirmed_by"), 100).get_page(
        request.GET.get("page")
    )
    uses = Assignment.objects.filter(spectrum__in=list(page), superseded=False)
    tests_of = {
        use.spectrum_id: use.cell.test
        for use in uses.select_related("cell__test__method", "cell__test__sample")
    }
    context = {
        "capture": shown,
        "page": page,
        "rows": [(spectrum, tests_of.get(spectrum.pk)) for spectrum in page],
        "hidden": queries.hidden_spectra(user, page),
        "attachment": shown.attachments.filter(superseded=False).first(),
        "unlit": shown.spectra.filter(viewing__in=MAYBE_VIEWING).exists(),
        "trouble": queries.trouble_reading(shown),
    }
    return render(request, "captures/capture_live.html" if request.htmx else "captures/capture.html", context)


def original(request: SignedIn, pk: int) -> FileResponse:
    shown = get_object_or_404(queries.captures(), pk=pk)
    queries.require_whole(request.user, shown)
    return download(shown.file)


def preview(request: SignedIn, pk: int) -> FileResponse:
    picture = get_object_or_404(Capture, pk=pk).preview
    if picture is None:
        raise Http404
    response = download(picture, guess_type(picture.name)[0] or "")
    response["Cache-Control"] = "private, max-age=3600"  # Or it would flicker at each poll.
    return response


def export_capture(request: SignedIn, pk: int, extension: str) -> HttpResponse:
    shown = get_object_or_404(Capture, pk=pk)
    return export(
        request.user.require(*queries.HANDLERS), shown.spectra.all(), PurePath(shown.name).stem, extension
    )


def export_sample(request: SignedIn, pk: int, extension: str) -> HttpResponse:
    sample = get_object_or_404(Sample, pk=pk)
    return export(request.user, queries.spectra_of(sample), sample.code, extension)


def confirm_specular(request: SignedIn, pk: int) -> HttpResponse:
    spectrum, form = get_object_or_404(Spectrum, pk=pk), SpecularForm(request)
    if form.is_valid():
        with form.showing_refusals():
            services.confirm_specular(request.user, [spectrum], **form.cleaned_data)
            return redirect(spectrum.capture)
    return form_page(request, form, f"Confirm how {spectrum} was measured", "Confirm", back=spectrum.capture)


@require_POST
def confirm_viewing(request: SignedIn, pk: int) -> HttpResponse:
    shown = get_object_or_404(Capture, pk=pk)
    with flashing_refusals(request):
        services.confirm_viewing(request.user, shown)
    return redirect(shown)


def read_again(request: SignedIn, pk: int) -> HttpResponse:
    shown = get_object_or_404(Capture, pk=pk)
    form = ReadAgainForm(request, shown)
    if form.is_valid():
        with form.showing_refusals():
            services.read_again(request.user, shown, **form.cleaned_data)
            return redirect(shown)
    lead = "It is read with its instrument's settings as they are now."
    return form_page(request, form, f"Read {shown} again", "Read it again", back=shown, lead=lead)


def shade_plot(request: SignedIn, pk: int) -> HttpResponse:
    shade = queries.shade_of(get_object_or_404(Sample, pk=pk))
    return _plot([(shade.spectrum, "", shade.spectrum.swatch)] if shade else [])


def test_plot(request: SignedIn, pk: int) -> HttpResponse:
    """The spectra behind the computed readings that this person may see."""
    test = get_object_or_404(tests(), pk=pk)
    pairs = queries.pairs_of(test)
    cells = [line.cell for line in sheet_for(request.user, test).lines if line.computed]
    cells = [cell for cell in cells if cell.pk in pairs and pairs[cell.pk].is_whole(cell)]
    labels = {pairs[cell.pk].reference[0]: cell.block.reference for cell in cells if cell.block.one_reference}
    labels |= {pairs[cell.pk].tested[0]: ", ".join(cell.place) or cell.block.tested for cell in cells}
    return _plot([(spectrum, label, "") for spectrum, label in labels.items()])


def _plot(drawn: Sequence[tuple[Spectrum, str, str]]) -> HttpResponse:
    curves = tuple(
        Curve(label, each.grid, tuple(each.reflectance), fill) for each, label, fill in drawn if each.grid
    )
    if not curves:
        raise Http404
    return svg_response(reflectance_plot(curves))
