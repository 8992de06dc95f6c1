from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from analysis.colorimetry import lab_to_hex, spectra_to_hex, spectra_to_lab
from analysis.fastness import assess
from lims import VERSION
from lims.audit.trail import audited
from lims.captures.models import Assignment, Side, Spectrum
from lims.jobs.actor import finishing, job_actor
from lims.jobs.models import Job, Queue
from lims.methods.values import Value
from lims.testing.models import Cell, Source
from lims.testing.readings import add_reading

ILLUMINANT, OBSERVER = "D65", 10  # As ISO 105-A04 and A05 are applied.


@job_actor(Queue.QUICK, seconds=30)
def grade_cell(job: Job) -> None:
    """CIELAB of a cell's two sides, and the grade that its method's formula gives them."""
    cell = Cell.objects.select_related("test__method", "test__sample").get(pk=job.parameters["cell"])
    assignments = Assignment.objects.filter(pk__in=job.parameters["assignments"]).order_by("pk")
    used = list(assignments.select_related("spectrum__capture__file"))
    sides = {side: _colour([each.spectrum for each in used if each.side == side]) for side in Side.values}
    assessment = assess(cell.block.formula, sides[Side.REFERENCE]["lab"], sides[Side.TESTED]["lab"])
    provenance = asdict(assessment) | sides
    provenance |= {"illuminant": ILLUMINANT, "observer": OBSERVER, "job": job.pk, "tenter": VERSION}
    with finishing(job), audited(None, "Computed a grade") as trail:
        # The technician may have chosen other spectra since.
        if set(cell.assignments.filter(superseded=False)) == set(used):
            add_reading(trail, cell, Source.FORMULA, Value.of(assessment.grade), provenance=provenance)


def _colour(spectra: Sequence[Spectrum]) -> dict[str, Any]:
    first = spectra[0]
    if first.grid:
        mean = np.mean([spectrum.reflectance for spectrum in spectra], axis=0, keepdims=True)
        lab, swatch = spectra_to_lab(mean, first.grid, ILLUMINANT, OBSERVER), spectra_to_hex(mean, first.grid)
    else:
        lab = np.mean([spectrum.lab for spectrum in spectra], axis=0, keepdims=True)
        swatch = lab_to_hex(lab)
    return {
        "lab": lab[0].tolist(),
        "swatch": swatch[0],
        "curve": bool(first.grid),
        "spectra": [
            {"id": each.pk, "name": str(each), "capture": each.capture_id, "sha256": each.capture.file.sha256}
            for each in spectra
        ],
        "geometry": first.geometry,
        "instrument": first.made_by,
    }
