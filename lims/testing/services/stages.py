"""The inspections of a test that is looked at as it runs."""

from lims.lab.models import User
from lims.methods.conditions import read_count
from lims.refusals import Conflict, Refused, require_reason
from lims.testing.models import Test
from lims.testing.queries import whole_sheet
from lims.testing.services.bench import bench_work, require_values
from lims.testing.services.ordering import lay_out, places_of
from lims.testing.sheet import Sheet

MAX_STAGES = 500


def add_stage(by: User, test: Test, count: str) -> None:
    """The next inspection, for the specimens that are still running."""
    with bench_work(by, test, "Added an inspection") as trail:
        sheet = whole_sheet(test)
        stage = _stage_after(sheet, count, sheet.last_stage)
        if sheet.open_panel:
            raise Conflict("The panel must grade the last inspection before the test goes on.")
        require_values(sheet)
        if sheet.next_stage is None:
            raise Conflict("Every specimen has ended, so there is nothing more to inspect. Submit the test.")
        if len({line.cell.stage for line in sheet.lines}) >= MAX_STAGES:
            raise Refused(f"A test can have at most {MAX_STAGES} inspections.", "count")
        running = [(line.cell.attribute, line.cell.axes) for line in sheet.running]
        lay_out(trail, [test], running or places_of(test), stage)


def correct_last_stage(by: User, test: Test, count: str, reason: str) -> None:
    require_reason(reason, "correct the count")
    with bench_work(by, test, "Corrected the count of the last inspection", reason) as trail:
        sheet = whole_sheet(test)
        stages = sorted({0, *(line.cell.stage or 0 for line in sheet.lines)})
        stage = _stage_after(sheet, count, stages[max(len(stages) - 2, 0)])
        if not sheet.lines:
            raise Conflict("This test has no inspection yet.")
        for line in sheet.lines:
            if line.cell.stage == stages[-1]:
                trail.update(line.cell, stage=stage)


def _stage_after(sheet: Sheet, count: str, previous: int) -> int:
    stages = sheet.test.definition.stages
    if stages is None:
        raise Refused(f"{sheet.test.method.code} is not inspected in stages.")
    try:
        stage = read_count(count)
    except ValueError as error:
        raise Refused(str(error), "count") from None
    if stage <= previous:
        raise Refused(
            f"Counts are cumulative, so this one must be more than {previous:,} {stages.unit}.", "count"
        )
    return stage
