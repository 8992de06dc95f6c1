from collections.abc import Sequence

from django.db.models import QuerySet

from lims.jobs.models import Job
from lims.lab.models import User
from lims.testing import blind
from lims.testing.models import Cell, Panel, Reading, Result, Test
from lims.testing.sheet import Line, Sheet


def tests() -> QuerySet[Test]:
    return Test.objects.select_related(
        "method", "sample__fabric", "sample__request__client", "verified_by", "machine"
    )


def sheets_for(user: User, shown: Sequence[Test]) -> list[Sheet]:
    """What this person may see of these tests."""
    blind.look(user, shown)
    sheets = _assemble(shown, blind.visible_readings(user))
    if any(sheet.open_panel for sheet in sheets):
        sealed = set(blind.sealed(user).filter(test__in=shown).values_list("pk", flat=True))
        for sheet in sheets:
            if panel := sheet.open_panel:
                sheet.sealed = panel.pk in sealed
                sheet.seated = any(ballot.user_id == user.pk for ballot in panel.ballots.all())
            for line in sheet.lines:
                if line.job and line.job.seal in sealed:
                    line.job.log = ""
    return sheets


def sheet_for(user: User, test: Test) -> Sheet:
    return sheets_for(user, [test])[0]


def whole_sheets(judged: Sequence[Test]) -> list[Sheet]:
    """For services to decide by. Never show one while its panel is open."""
    return _assemble(judged, Reading.objects.all())


def whole_sheet(test: Test) -> Sheet:
    return whole_sheets([test])[0]


def _assemble(of: Sequence[Test], readings: QuerySet[Reading]) -> list[Sheet]:
    """A fixed number of queries, however many tests and cells. Each row is handed its parent."""
    sheets = {test.pk: Sheet(test) for test in of}
    cells = list(Cell.objects.filter(test__in=sheets).order_by("pk"))
    # Read before the readings, so that a job seen as done, or a panel as closed, has its values on the sheet.
    jobs = list(Job.objects.filter(subject__in=[test.key for test in of]).order_by("pk"))
    panels = Panel.objects.filter(test__in=sheets).order_by("pk").prefetch_related("ballots").in_bulk()
    for panel in panels.values():
        panel.test = sheets[panel.test_id].test
        sheets[panel.test_id].panels.append(panel)

    lines = {cell.pk: Line(cell) for cell in cells}
    for cell in cells:
        cell.test, cell.panel = sheets[cell.test_id].test, panels.get(cell.panel_id)
        sheets[cell.test_id].lines.append(lines[cell.pk])
    for job in jobs:
        if line := lines.get(job.parameters.get("cell")):
            line.job = job
    for reading in (
        readings.filter(cell__test__in=sheets, superseded=False).select_related("by").order_by("pk")
    ):
        if line := lines.get(reading.cell_id):
            reading.cell = line.cell
            line.readings.append(reading)
    for result in Result.objects.filter(cell__test__in=sheets, superseded=False):
        if line := lines.get(result.cell_id):
            result.cell, line.result = line.cell, result
    return list(sheets.values())
