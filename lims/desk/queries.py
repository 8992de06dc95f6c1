from collections.abc import Mapping

from django.db.models import Prefetch, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from lims.audit.history import Act, acts
from lims.audit.models import Entry, Record
from lims.captures.models import Capture
from lims.captures.queries import HANDLERS
from lims.equipment.models import Equipment
from lims.lab.models import Lab, Role, User
from lims.methods.models import Method
from lims.reports.models import Report
from lims.samples.models import Client, Fabric, Request, Sample
from lims.testing import blind
from lims.testing.models import Test

WITH_HISTORY: Mapping[str, type[Record]] = {
    model.__name__.lower(): model
    for model in (Capture, Client, Equipment, Fabric, Lab, Method, Report, Request, Sample, Test, User)
}
HISTORY_PAGE = 200  # Entries.


def samples() -> QuerySet[Sample]:
    its_tests = Prefetch("tests", Test.objects.select_related("method").order_by("pk"))
    return Sample.objects.select_related("fabric", "request__client").prefetch_related(its_tests)


def with_code(typed: str) -> Sample | Request | Report | None:
    """What a typed or scanned code names."""
    code = typed.strip().upper()
    return (
        Sample.objects.filter(code=code).first()
        or Request.objects.filter(code=code).first()
        or Report.objects.filter(code=code).last()
    )


def history(
    user: User, kind: str, pk: int, before: int | None = None
) -> tuple[Record, list[Act], int | None]:
    """A record, the newest acts on it and its parts, and the entry from which earlier ones go on."""
    if kind not in WITH_HISTORY:
        raise Http404
    record = get_object_or_404(WITH_HISTORY[kind], pk=pk)
    if isinstance(record, Lab | User) and record != user:
        user.require(Role.MANAGER)
    if isinstance(record, Capture):
        user.require(*HANDLERS)
    parts = [record, *_parts(record)]
    blind.look(user, [part for part in parts if isinstance(part, Test)])
    entries = blind.visible(Entry.objects.filter(subject__in=[part.key for part in parts]), user, "seal")
    page = list(
        (entries.filter(number__lt=before) if before else entries).order_by("-number")[: HISTORY_PAGE + 1]
    )
    return (
        record,
        acts(page[:HISTORY_PAGE]),
        page[HISTORY_PAGE - 1].number if len(page) > HISTORY_PAGE else None,
    )


def _parts(record: Record) -> list[Record]:
    if isinstance(record, Sample):
        return [record.fabric, *record.tests.all()]
    if isinstance(record, Request):
        its_samples = list(record.samples.select_related("fabric"))
        return [*its_samples, *{sample.fabric for sample in its_samples}, *record.reports.all()]
    if isinstance(record, Method):
        return list(Method.objects.filter(code=record.code))
    return []
