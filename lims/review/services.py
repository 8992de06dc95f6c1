"""`seen` holds, by cell id, the result or else the proposal that the reviewer had before them."""

from collections.abc import Iterator
from contextlib import contextmanager

from lims.audit.stale import Seen, require_unchanged
from lims.audit.trail import Trail, audited
from lims.captures.doubts import doubts_about
from lims.lab.models import Lab, Role, User
from lims.methods.values import Value
from lims.refusals import Conflict, Forbidden, Refused, require_reason
from lims.testing.models import Basis, Result, State, Test
from lims.testing.queries import whole_sheet
from lims.testing.readings import read_values, supersede
from lims.testing.services import repeat
from lims.testing.sheet import Line, Sheet


def accept_agreeing(by: User, test: Test, seen: Seen = None) -> int:
    """Give each undecided cell whose sources agree its proposed value."""
    with _reviewing(by, test, "Accepted the agreeing cells") as (trail, sheet):
        _require_as_seen(sheet, seen)
        agreeing = [
            (line, line.proposal) for line in sheet.lines if line.proposal and line.agrees and not line.result
        ]
        trail.create_all([_result(trail, by, line, *proposal) for line, proposal in agreeing])
        return len(agreeing)


def decide(by: User, test: Test, cell: int, value: str, reason: str = "", seen: Seen = None) -> None:
    """Set one cell's result. Anything but what its sources agree on needs a reason."""
    with _reviewing(by, test, "Decided a result", reason) as (trail, sheet):
        lines = sheet.lines_of({cell: value})
        line, decided = lines[cell], read_values(lines, {cell: value})[cell]
        label = line.cell.label
        if decided is None:
            raise Refused(f"{label} needs a result.", line.cell.field)
        text = line.cell.block.on.write(decided)
        if text == line.result_text:
            return
        require_unchanged({str(cell): line.standing_text}, seen=seen, labels={str(cell): label})
        basis = line.proposal[1] if line.proposal and line.proposal[0] == decided else Basis.REVIEWER
        if (basis == Basis.REVIEWER or line.result or not line.agrees) and not reason.strip():
            raise Refused(f"Give a reason to set {label} to {text}.", line.cell.field)
        supersede(trail, line.result)
        trail.create(_result(trail, by, line, decided, basis, reason))


def verify(by: User, test: Test, seen: Seen = None, reason: str = "") -> None:
    with _reviewing(by, test, "Verified the test", reason) as (trail, sheet):
        _require_as_seen(sheet, seen)
        if undecided := [line.cell.label for line in sheet.lines if not line.result]:
            raise Conflict(f"These cells have no result yet: {'; '.join(undecided)}.")
        for failed in doubts_about(test):
            require_reason(reason, f"verify it, as {failed.equipment} failed its next check")
        independent = Lab.objects.get().independent_review
        trail.update(
            test, state=State.VERIFIED, verified_at=trail.now, verified_by=by, independent_review=independent
        )


def send_back(by: User, test: Test, reason: str, new_specimens: bool = False) -> Test:
    """Withdraw its results and return it to the bench. Gives the test that is now to be done.

    Its readings stand, so with new specimens it is cancelled and ordered afresh.
    """
    require_reason(reason, "send the test back")
    with audited(
        by.require(Role.REVIEWER, Role.SIGNATORY), "Sent the test back to the bench", reason
    ) as trail:
        test.require(State.SUBMITTED, State.VERIFIED, to="send it back")
        for line in whole_sheet(test).lines:
            supersede(trail, line.result)
        trail.update(
            test, **dict.fromkeys(["submitted_at", "verified_at", "verified_by", "independent_review"])
        )
        if new_specimens:
            return repeat(trail, test, reason)
        trail.update(test, state=State.IN_PROGRESS, sent_back=reason)
        return test


def require_reviewable(by: User, sheet: Sheet) -> None:
    by.require(Role.REVIEWER)
    sheet.test.require(State.SUBMITTED, to="review it")
    if Lab.objects.get().independent_review and sheet.test.testers.filter(user=by).exists():
        raise Forbidden(
            "You worked on this test, so someone else must review it. "
            "In a lab of one, a manager can turn independent review off."
        )
    if sheet.open_panel:
        raise Conflict("The panel is still grading this test.")
    if sheet.computing:
        raise Conflict("The instrument's grades are still being computed. Try again in a moment.")


@contextmanager
def _reviewing(by: User, test: Test, action: str, reason: str = "") -> Iterator[tuple[Trail, Sheet]]:
    with audited(by, action, reason) as trail:
        sheet = whole_sheet(test)
        require_reviewable(by, sheet)
        yield trail, sheet


def _require_as_seen(sheet: Sheet, seen: Seen) -> None:
    lines = {str(line.cell.pk): line for line in sheet.lines}
    labels = {pk: line.cell.label for pk, line in lines.items()}
    require_unchanged({pk: line.standing_text for pk, line in lines.items()}, seen=seen, labels=labels)


def _result(trail: Trail, by: User, line: Line, value: Value, basis: Basis, reason: str = "") -> Result:
    return Result(
        cell=line.cell, kind=value.kind, amount=value.amount, basis=basis, by=by, at=trail.now, reason=reason
    )
