from collections.abc import Sequence

from django.db.models import Count, QuerySet

from lims.audit.chain import Mark
from lims.refusals import Conflict, Refused
from lims.reports.models import Report
from lims.samples.models import Request
from lims.testing.models import State, Test
from lims.testing.queries import tests


def reports() -> QuerySet[Report]:
    return Report.objects.select_related("request__client", "issued_by", "file")


def ready_to_report() -> QuerySet[Request]:
    with_verified = Request.objects.filter(samples__tests__state=State.VERIFIED)
    return with_verified.annotate(verified=Count("samples__tests")).select_related("client").order_by("pk")


def verified_tests(request: Request) -> QuerySet[Test]:
    return tests().filter(sample__request=request, state=State.VERIFIED).order_by("sample", "pk")


def tests_to_report(request: Request, ids: Sequence[int] | None) -> list[Test]:
    """Those named, or else all that are verified and on no report."""
    verified = list(verified_tests(request))
    if ids is None:
        if not verified:
            raise Conflict(f"{request} has no verified test that is not already on a report.")
        return verified
    if not ids:
        raise Refused("Choose at least one test.", "tests")
    for pk in sorted(set(ids) - {test.pk for test in verified}):
        test = tests().filter(pk=pk, sample__request=request).first()
        if test is None:
            raise Refused(f"{request} has no test {pk}.", "tests")
        raise Conflict(f"{test} is {test.get_state_display().lower()}; only a verified test can be reported.")
    return [test for test in verified if test.pk in ids]


def printed_marks() -> dict[str, Mark]:
    rows = Report.objects.values_list("code", "trail_number", "trail_digest")
    return {f"report {code}": Mark(number, digest) for code, number, digest in rows}
