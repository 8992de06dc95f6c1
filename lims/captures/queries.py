from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from lims.captures.models import Assignment, Attachment, Capture, Shade, Side, Spectrum
from lims.captures.models import State as CaptureState
from lims.captures.pairs import Pair
from lims.jobs.models import Job
from lims.jobs.models import State as JobState
from lims.lab.models import Role, User
from lims.refusals import Forbidden
from lims.samples.models import Sample
from lims.testing import blind
from lims.testing.models import State, Test

HANDLERS = (Role.TECHNICIAN, Role.REVIEWER, Role.SIGNATORY, Role.MANAGER)
"""Who may browse instrument files. An assessor has no need to."""


def captures() -> QuerySet[Capture]:
    return Capture.objects.select_related("file", "operator", "equipment")


def pairs_of(test: Test) -> dict[int, Pair]:
    """By cell id, for the cells that have spectra."""
    sides: dict[int, dict[str, list[Spectrum]]] = defaultdict(lambda: defaultdict(list))
    assignments = Assignment.objects.filter(cell__test=test, superseded=False).select_related(
        "spectrum__capture"
    )
    for assignment in assignments.order_by("pk"):
        sides[assignment.cell_id][assignment.side].append(assignment.spectrum)
    return {cell: Pair(*(spectra[side] for side in Side)) for cell, spectra in sides.items()}


def shade_of(sample: Sample) -> Shade | None:
    return sample.shades.filter(superseded=False).select_related("spectrum").first()


def hidden_spectra(user: User, among: Iterable[Spectrum]) -> set[int]:
    """The ids of those that are, or may turn out to be, of a specimen that this person may still grade."""
    ids = [spectrum.pk for spectrum in among]
    tested = Assignment.objects.filter(side=Side.TESTED, spectrum__in=ids)
    blind.look(user, Test.objects.filter(cells__assignments__in=tested).distinct())
    shown = blind.visible(tested, user, "cell__panel")
    hidden = set(tested.exclude(pk__in=shown).values_list("spectrum", flat=True))
    if user.holds(Role.ASSESSOR) and blind.sealed(user).exclude(test__state=State.CANCELLED).exists():
        unassigned = Spectrum.objects.filter(pk__in=ids, assignments=None, shades=None)
        hidden.update(unassigned.values_list("pk", flat=True))
    return hidden


def require_whole(user: User, capture: Capture) -> None:
    if hidden_spectra(user.require(*HANDLERS), capture.spectra.all()):
        raise Forbidden(
            "This file may hold readings of a test that you can still grade, so it is closed to you."
        )


def unplaced_spectra(capture: Capture) -> QuerySet[Spectrum]:
    return capture.spectra.filter(spare=False, assignments=None, shades=None)


def spectra_of(sample: Sample) -> QuerySet[Spectrum]:
    """Its shade, and all that its tests now use."""
    shades = sample.shades.filter(superseded=False).values("spectrum")
    assigned = Assignment.objects.filter(cell__test__sample=sample, superseded=False).values("spectrum")
    return Spectrum.objects.filter(Q(pk__in=shades) | Q(pk__in=assigned))


def pictures_of(test: Test) -> QuerySet[Attachment]:
    attached = test.attachments.filter(superseded=False, capture__preview__isnull=False)
    return attached.select_related("capture").order_by("cell", "pk")


def trouble_reading(capture: Capture) -> str:
    """The log of a reading job that has given up."""
    if capture.state != CaptureState.UNREAD:
        return ""
    job = Job.objects.filter(subject=capture.key).order_by("pk").last()
    return job.log if job and job.state == JobState.FAILED else ""
