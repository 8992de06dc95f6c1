from collections.abc import Mapping

from analysis.agreement import disagree
from lims.audit.stale import Seen, own_changes
from lims.audit.trail import Trail, audited
from lims.lab.models import Role, User
from lims.methods.values import Value
from lims.panels.queries import lines_to_grade
from lims.refusals import Conflict, Forbidden, Refused, require_reason
from lims.testing import blind
from lims.testing.models import GRADABLE, Ballot, Panel, Reading, Source, Test
from lims.testing.queries import whole_sheet
from lims.testing.readings import add_reading, read_values, supersede
from lims.testing.sheet import Line, Sheet


def grade(by: User, test: Test, grades: Mapping[int, str], reason: str = "", seen: Seen = None) -> None:
    """An assessor's grades for the open panel: all its cells at first, or any of them to correct."""
    with audited(by.require(Role.ASSESSOR), "Graded", reason) as trail:
        sheet = whole_sheet(test)
        panel = panel_open_to(by, sheet)
        lines = {line.cell.pk: line for line in lines_to_grade(sheet, panel)}
        for pk, line in sheet.lines_of(grades).items():
            if pk not in lines:
                raise Conflict(
                    f"{line.cell.label} is not before the panel: it is closed, or left out of the test."
                )
        own = {pk: own_grade(by, line) for pk, line in lines.items()}
        wanted = _read_grades(
            lines, {pk: reading.text if reading else "" for pk, reading in own.items()} | dict(grades)
        )
        changes = own_changes(
            {str(pk): lines[pk].cell.block.on.write(value) for pk, value in wanted.items()},
            current={str(pk): reading and reading.text for pk, reading in own.items()},
            seen=seen,
            labels={str(pk): f"Your grade for {line.cell.label}" for pk, line in lines.items()},
        )
        for pk in map(int, changes):
            if earlier := own[pk]:
                require_reason(reason, f"change your grade for {earlier.cell.label}, which is {earlier.text}")
                supersede(trail, earlier)
            add_reading(trail, lines[pk].cell, Source.ASSESSOR, wanted[pk], by=by, reason=reason)
        if not any(own.values()):
            trail.create(Ballot(panel=panel, user=by))
            _count_ballots(trail, whole_sheet(test))


def close_early(by: User, test: Test, reason: str) -> None:
    """For a panel that cannot be filled. The report states it as a deviation."""
    require_reason(reason, "close the panel early")
    with audited(by.require(Role.REVIEWER, Role.MANAGER), "Closed the panel early", reason) as trail:
        trail.update(_open_panel(whole_sheet(test)), closed_at=trail.now, closed_early=True)


def panel_open_to(assessor: User, sheet: Sheet) -> Panel:
    panel = _open_panel(sheet)
    if not blind.gradable_by(assessor.require(Role.ASSESSOR)).filter(pk=panel.pk).exists():
        raise Forbidden("You have seen values of this test, so you cannot grade it.")
    if sheet.disputed and panel.ballots.filter(user=assessor).exists():
        raise Conflict("The panel was full, so your grades stand. Tell the reviewer if one is a slip.")
    if not lines_to_grade(sheet, panel):
        raise Conflict("Every cell is left out, so there is nothing to grade.")
    return panel


def own_grade(assessor: User, line: Line) -> Reading | None:
    return next((reading for reading in line.grades if reading.by_id == assessor.pk), None)


def _open_panel(sheet: Sheet) -> Panel:
    if sheet.open_panel is None:
        raise Conflict("The panel has closed." if sheet.panels else "This test has no panel to grade it.")
    sheet.test.require(*GRADABLE, to="grade it")
    return sheet.open_panel


def _read_grades(lines: Mapping[int, Line], typed: Mapping[int, str]) -> dict[int, Value]:
    values = read_values(lines, typed)
    if ungraded := [lines[pk].cell for pk, value in values.items() if value is None or value.number is None]:
        raise Refused.of({cell.field: f"{cell.label} needs a grade." for cell in ungraded})
    return {pk: value for pk, value in values.items() if value}


def _count_ballots(trail: Trail, sheet: Sheet) -> None:
    """A full panel closes, unless it disagrees and has not yet had its one further assessor."""
    panel = _open_panel(sheet)
    if len(panel.ballots.all()) < panel.seats:
        return
    split = any(disagree(each.amount or 0 for each in line.grades) for line in lines_to_grade(sheet, panel))
    if split and not sheet.disputed:
        trail.update(panel, seats=panel.seats + 1)
    else:
        trail.update(panel, closed_at=trail.now)
