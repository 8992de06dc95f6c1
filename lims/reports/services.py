from collections.abc import Sequence

from lims.audit.chain import head
from lims.audit.stale import Seen, require_unchanged
from lims.audit.trail import audited
from lims.files.services import store
from lims.lab.models import Lab, Role, User
from lims.lab.services import confirm_password
from lims.reports import content
from lims.reports.models import Report, ReportedTest
from lims.reports.queries import tests_to_report
from lims.reports.signing import sign
from lims.reports.typesetting import typeset
from lims.samples.codes import next_codes
from lims.samples.models import Request
from lims.testing.models import State


def draft(request: Request, tests: Sequence[int] | None = None) -> bytes:
    """The report as it would be issued, unsigned and marked as a draft. Nothing is stored."""
    lab = Lab.objects.get()
    return typeset(content.body(lab, request, tests_to_report(request, tests)), lab.logo)


def issue(
    by: User, request: Request, password: str, tests: Sequence[int] | None = None, seen: Seen = None
) -> Report:
    """Sign and issue a report of the given tests, or of all that are ready. `seen` is its particulars."""
    confirm_password(by.require(Role.SIGNATORY), password)
    with audited(by, "Signed and issued a report") as trail:
        request.refresh_from_db()
        lab, covered, mark = Lab.objects.get(), tests_to_report(request, tests), head()
        body = content.body(lab, request, covered)
        stated = content.particulars(body)
        require_unchanged(stated, seen=seen, labels={name: name for name in stated})
        report = Report(
            code=next(next_codes(Report, "TR", 4)),
            request=request,
            issued_at=trail.now,
            issued_by=by,
            trail_number=mark.number,
            trail_digest=mark.digest,
            simulated=body["simulated"],
        )
        pdf = typeset(body | {"authorisation": content.authorisation(report)}, lab.logo)
        report.file = store(trail, f"{report.code}.pdf", sign(pdf, lab=lab.name, signatory=by.name))
        trail.create(report)
        for test in covered:
            trail.create(ReportedTest(report=report, test=test))
            trail.update(test, state=State.REPORTED)
    return report
