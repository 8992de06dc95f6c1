"""A test's life at the bench, from its order until it is submitted."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice

from lims.audit.stale import Seen, own_changes
from lims.audit.trail import Trail, audited
from lims.lab.models import Role, User
from lims.methods.conditions import read_count
from lims.methods.definition import MAX_CELLS
from lims.methods.models import Method
from lims.methods.values import LEFT_OUT
from lims.refusals import Conflict, Refused, require_reason
from lims.samples.models import Sample
from lims.testing.models import AT_THE_BENCH, Cell, Panel, Source, State, Test, Tester
from lims.testing.queries import whole_sheet
from lims.testing.readings import add_reading, read_values, supersede
from lims.testing.sheet import Sheet

MAX_STAGES = 500
NOTES = ("deviations", "subcontractor")

Place = tuple[str, dict[str, str]]  # An attribute, and a value on each of its axes.


def order_tests(
    by: User, samples: Sequence[Sample], method: Method, conditions: Mapping[str, str]
) -> Sequence[Test]:
    """Conditions that are not given take the method's defaults."""
    definition = method.definition
    defaults = {each.key: each.default for each in definition.conditions if each.default}
    given = {key: text for key, text in conditions.items() if text.strip() or key not in definition.shaping}
    values = definition.with_derived(definition.read_conditions(defaults | given))
    with audited(by.require(Role.TECHNICIAN), "Ordered a test") as trail:
        tests = trail.create_all(
            [Test(sample=sample, method=method, conditions=values) for sample in samples]
        )
        places = _places(tests[0])
        if not definition.stages:
            _lay_out(trail, tests, places)
        return tests


@contextmanager
def bench_work(by: User, test: Test, action: str, reason: str = "") -> Iterator[Trail]:
    """Any work at the bench starts the test, which opens it to its panel, and makes its author a tester."""
    with audited(by.require(Role.TECHNICIAN), action, reason) as trail:
        test.require(*AT_THE_BENCH, to="work on it")
        if test.state == State.PLANNED:
            trail.update(test, state=State.IN_PROGRESS, started_at=trail.now)
        if not test.testers.filter(user=by).exists():
            trail.create(Tester(test=test, user=by))
        yield trail


def start(by: User, test: Test) -> None:
    with bench_work(by, test, "Started the test"):
        pass


def record_conditions(
    by: User, test: Test, conditions: Mapping[str, str], reason: str = "", seen: Seen = None, **notes: str
) -> None:
    """`notes` are the NOTES."""
    definition = test.definition
    wanted = definition.read_conditions(conditions)
    labels = {condition.key: condition.label for condition in definition.conditions}
    with bench_work(by, test, "Recorded the conditions", reason) as trail:
        trail.revise(test, notes, seen)
        changes = own_changes(wanted, current=test.conditions, seen=seen, labels=labels)
        for key in changes.keys() & definition.shaping:
            raise Refused(
                f"{labels[key]} shapes the grid. To change it, cancel this test and order another.", key
            )
        trail.update(test, conditions=definition.with_derived(test.conditions | changes))


def enter_values(
    by: User, test: Test, values: Mapping[int, str], reason: str = "", seen: Seen = None
) -> None:
    """What the technician observes, and cells left out of the test. An empty text withdraws a value."""
    with bench_work(by, test, "Entered values", reason) as trail:
        lines = whole_sheet(test).lines_of(values)
        wanted = read_values(lines, values)
        changes = own_changes(
            {str(pk): lines[pk].cell.block.on.write(value) for pk, value in wanted.items()},
            current={str(pk): line.entered_text for pk, line in lines.items()},
            seen=seen,
            labels={str(pk): line.cell.label for pk, line in lines.items()},
        )
        for pk in map(int, changes):
            line, value = lines[pk], wanted[pk]
            cell = line.cell
            if cell.block.on.graded and value and value.kind not in LEFT_OUT:
                raise Refused(f"{cell.label} is graded by the panel or the instrument.", cell.field)
            if cell.panel and cell.panel.ballots.all() and not line.grades and not value:
                raise Conflict(
                    f"The panel has graded without {cell.label}. To test it after all, order a new test."
                )
            if line.grades or line.job:
                require_reason(
                    reason, f"change whether {cell.label} counts, as it has been measured or graded"
                )
            if line.entered:
                require_reason(reason, f"change {cell.label}, which is “{line.entered_text}”")
                supersede(trail, line.entered)
            if value:
                add_reading(trail, cell, Source.TECHNICIAN, value, by=by, reason=reason)


def add_stage(by: User, test: Test, count: str) -> None:
    """The next inspection, for the specimens that are still running."""
    with bench_work(by, test, "Added an inspection") as trail:
        sheet = whole_sheet(test)
        stage = _stage_after(sheet, count, sheet.last_stage)
        if sheet.open_panel:
            raise Conflict("The panel must grade the last inspection before the test goes on.")
        _require_values(sheet)
        if sheet.next_stage is None:
            raise Conflict("Every specimen has ended, so there is nothing more to inspect. Submit the test.")
        if len({line.cell.stage for line in sheet.lines}) >= MAX_STAGES:
            raise Refused(f"A test can have at most {MAX_STAGES} inspections.", "count")
        running = [(line.cell.attribute, line.cell.axes) for line in sheet.running]
        _lay_out(trail, [test], running or _places(test), stage)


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


def submit(by: User, test: Test) -> None:
    """Bench work is done. Review can begin as soon as the panel has closed."""
    with bench_work(by, test, "Submitted the test") as trail:
        sheet = whole_sheet(test)
        if missing := missing_conditions(sheet):
            raise Refused(f"Record these conditions first: {'; '.join(missing)}.")
        if not sheet.lines:
            raise Refused("Add at least one inspection first.")
        if all(line.left_out for line in sheet.lines):
            raise Refused("Every cell is left out. Cancel the test instead.")
        _require_values(sheet)
        trail.update(test, state=State.SUBMITTED, submitted_at=trail.now, sent_back="")


def cancel(by: User, test: Test, reason: str) -> None:
    require_reason(reason, "cancel the test")
    with audited(by.require(Role.TECHNICIAN, Role.MANAGER), "Cancelled the test", reason) as trail:
        test.require(*AT_THE_BENCH, to="cancel it")
        trail.update(test, state=State.CANCELLED)
        for panel in test.panels.filter(closed_at=None):
            trail.update(panel, closed_at=trail.now)


def missing_conditions(sheet: Sheet) -> list[str]:
    tested = {value for line in sheet.lines if not line.left_out for value in line.cell.axes.values()}
    return [
        condition.label
        for condition in sheet.test.definition.conditions
        if condition.required and not condition.derived_by and condition.key not in sheet.test.conditions
        if not condition.only_for or condition.only_for in tested
    ]


def _places(test: Test) -> list[Place]:
    every = (
        (block.attribute, axes) for block in test.definition.blocks for axes in block.places(test.conditions)
    )
    if len(places := list(islice(every, MAX_CELLS + 1))) > MAX_CELLS:
        raise Refused(f"A test can have at most {MAX_CELLS} cells in a stage.")
    return places


def _lay_out(trail: Trail, tests: Sequence[Test], places: Sequence[Place], stage: int | None = None) -> None:
    definition = tests[0].definition
    graded = {
        attribute
        for attribute, _ in places
        if definition.panel_size and definition.block(attribute).on.graded
    }
    panels = trail.create_all([Panel(test=test, seats=definition.panel_size) for test in tests if graded])
    panel_of = {panel.test_id: panel for panel in panels}
    trail.create_all(
        [
            Cell(
                test=test,
                attribute=name,
                axes=axes,
                stage=stage,
                panel=panel_of[test.pk] if name in graded else None,
            )
            for test in tests
            for name, axes in places
        ]
    )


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


def _require_values(sheet: Sheet) -> None:
    """Every cell that no panel will grade has a value, or will have when its job ends."""
    empty = [
        line.cell.label
        for line in sheet.lines
        if not (line.cell.panel or line.readings or (line.job and line.job.unfinished))
    ]
    if empty:
        raise Refused(
            f"These cells have no value yet: {'; '.join(empty)}. Fill them, or mark them not tested."
        )
