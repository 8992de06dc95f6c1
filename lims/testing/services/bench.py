"""Work at the bench, until the test is submitted."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from lims.audit.stale import Seen, own_changes
from lims.audit.trail import Trail, audited
from lims.equipment.models import Equipment
from lims.equipment.queries import bar
from lims.lab.models import Role, User
from lims.methods.values import LEFT_OUT
from lims.refusals import Conflict, Refused, require_reason
from lims.testing.models import AT_THE_BENCH, Source, State, Test, Tester
from lims.testing.queries import whole_sheet
from lims.testing.readings import add_reading, read_values, supersede
from lims.testing.sheet import Line, Sheet

NOTES = ("deviations", "subcontractor")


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
        if changes.keys() & test.conditions.keys() and test.panels.exclude(ballots=None).exists():
            require_reason(reason, "change a condition after grading (new specimens need a new test)")
        trail.update(test, conditions=definition.with_derived(test.conditions | changes))


def use_machine(by: User, test: Test, machine: Equipment | None, seen: Seen = None) -> None:
    """Say which crockmeter, Martindale or wash tester the test is run on."""
    with bench_work(by, test, "Chose the machine") as trail:
        wanted, current = ({"machine": str(each or "")} for each in (machine, test.machine))
        if own_changes(wanted, current=current, seen=seen, labels={"machine": "The machine"}):
            if machine and machine.kind != test.definition.machine:
                raise Refused(
                    f"{test.method.code} is not run on a {machine.get_kind_display().lower()}.", "machine"
                )
            if machine and (cause := bar(machine)):
                raise Conflict(f"{cause} It cannot be used until that is put right.", "machine")
            trail.update(test, machine=machine)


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
            if not value and _panel_passed_over(line):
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


def submit(by: User, test: Test) -> None:
    """Bench work is done. Review can begin as soon as the panel has closed."""
    with bench_work(by, test, "Submitted the test") as trail:
        sheet = whole_sheet(test)
        if missing := _missing_conditions(sheet):
            raise Refused(f"Record these conditions first: {'; '.join(missing)}.")
        if (
            not (test.machine or test.subcontractor)
            and Equipment.objects.filter(kind=test.definition.machine).exists()
        ):
            raise Refused("Say which machine the test was run on. It must be in service and fit for use.")
        if not sheet.lines:
            raise Refused("Add at least one inspection first.")
        if all(line.left_out for line in sheet.lines):
            raise Refused("Every cell is left out. Cancel the test instead.")
        require_values(sheet)
        panel = sheet.open_panel
        if panel and all(line.left_out for line in sheet.lines if line.cell.panel == panel):
            trail.update(panel, closed_at=trail.now)
        trail.update(test, state=State.SUBMITTED, submitted_at=trail.now, sent_back="")


def require_values(sheet: Sheet) -> None:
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


def _missing_conditions(sheet: Sheet) -> list[str]:
    tested = {value for line in sheet.lines if not line.left_out for value in line.cell.axes.values()}
    return [
        condition.label
        for condition in sheet.test.definition.conditions
        if condition.required and not condition.derived_by and condition.key not in sheet.test.conditions
        if not condition.only_for or condition.only_for in tested
    ]


def _panel_passed_over(line: Line) -> bool:
    panel = line.cell.panel
    return panel is not None and len(line.grades) < (len(panel.ballots.all()) or bool(panel.closed_at))
