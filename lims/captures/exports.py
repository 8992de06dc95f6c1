"""Spectra, written out for other colour software."""

from collections.abc import Iterable
from dataclasses import replace

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from instruments import measurements
from instruments.formats import WRITERS
from lims.captures.contents import COPIED
from lims.captures.models import Spectrum
from lims.captures.queries import hidden_spectra
from lims.lab.models import User
from lims.refusals import Conflict


def export(user: User, spectra: Iterable[Spectrum], name: str, extension: str) -> HttpResponse:
    """Those that have a curve and that this person may see. A barred one would come back without its bar."""
    if extension not in WRITERS:
        raise Http404
    spectra = list(spectra)
    hidden = hidden_spectra(user, spectra)
    records = [
        measurements.Spectrum(
            grid=each.grid, reflectance=tuple(each.reflectance), **{key: getattr(each, key) for key in COPIED}
        )
        for each in spectra
        if each.grid and not each.barred and each.pk not in hidden
    ]
    if not records:
        raise Conflict("There is no spectrum here that you can export.")
    records[0] = replace(records[0], standard=True)  # Colour software files each batch under a standard.
    saved_as = {"Content-Disposition": content_disposition_header(True, f"{name}.{extension}") or ""}
    return HttpResponse(WRITERS[extension](records), "application/octet-stream", headers=saved_as)
