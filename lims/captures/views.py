from collections.abc import Sequence

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lims.captures import queries, services
from lims.captures.forms import SpecularForm
from lims.captures.models import Spectrum
from lims.captures.plots import Curve, reflectance_plot
from lims.files.queries import download
from lims.lab.requests import SignedIn
from lims.pages.forms import form_page
from lims.samples.models import Sample
from lims.testing.queries import sheet_for, tests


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
