"""A test with everything known about each of its cells: what worksheets, reviews and reports show."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from analysis.agreement import panel_grade
from lims.jobs.models import Job
from lims.jobs.models import State as JobState
from lims.methods.conditions import Condition
from lims.methods.definition import Block
from lims.methods.rollups import ROLLUPS, Point, Scope, Summary
from lims.methods.values import LEFT_OUT, Value
from lims.refusals import Refused
from lims.testing.models import Basis, Cell, Panel, Reading, Result, Source, State, Test


@dataclass
class Line:
    """One cell. It holds only current readings, and only those that its viewer may see."""

    cell: Cell
    readings: list[Reading] = field(default_factory=list)
    result: Result | None = None
    job: Job | None = None  # The latest.

    @property
    def grades(self) -> list[Reading]:
        return [reading for reading in self.readings if reading.source == Source.ASSESSOR]

    @property
    def grades_text(self) -> str:
        return ", ".join(grade.text for grade in self.grades)

    @property
    def computed(self) -> Reading | None:
        return next((reading for reading in self.readings if reading.source == Source.FORMULA), None)

    @property
    def entered(self) -> Reading | None:
        return next((reading for reading in self.readings if reading.source == Source.TECHNICIAN), None)

    @property
    def entered_text(self) -> str:
        return self.entered.text if self.entered else ""

    @property
    def result_text(self) -> str:
        return self.result.text if self.result else ""

    @property
    def left_out(self) -> bool:
        return self.entered is not None and self.entered.kind in LEFT_OUT

    @property
    def job_failed(self) -> bool:
        return self.job is not None and self.job.state == JobState.FAILED

    @property
    def median(self) -> Value | None:
        numbers = [grade.amount for grade in self.grades if grade.amount is not None]
        return (
            Value.of(panel_grade(numbers))
            if numbers and self.cell.panel and self.cell.panel.closed_at
            else None
        )

    @property
    def median_text(self) -> str:
        return self.cell.block.on.write(self.median)

    @property
    def proposal(self) -> tuple[Value, Basis] | None:
        """What stands unless the reviewer decides otherwise. People come before the instrument."""
        if self.entered:
            return self.entered.value, Basis.TECHNICIAN
        if self.median:
            return self.median, Basis.PANEL
        if self.computed and not (self.cell.panel and self.cell.panel.closed_at is None):
            return self.computed.value, Basis.FORMULA
        return None

    @property
    def standing_text(self) -> str:
        """What a reviewer's page shows of this cell: its result, or else its proposal."""
        if self.result:
            return self.result.text
        return self.cell.block.on.write(self.proposal[0]) if self.proposal else ""

    @property
    def agrees(self) -> bool:
        """There is a proposal, and no source speaks against it."""
        if self.proposal is None or (self.job_failed and not self.entered):
            return False
        if self.entered or not (self.median and self.computed):
            return True
        return (
            abs((self.median.amount or 0) - (self.computed.amount or 0))
            <= self.cell.test.definition.agreement
        )


@dataclass(frozen=True)
class Grid:
    """A block as a table: its last axis across, and its stages and other axes down."""

    block: Block
    columns: list[str]
    rows: list[tuple[str, list[Line | None]]]


@dataclass
class Sheet:
    test: Test
    lines: list[Line] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)
    sealed: bool = False  # The viewer may not see the open panel's values.
    seated: bool = False  # The viewer has graded the open panel.

    @property
    def open_panel(self) -> Panel | None:
        return next((panel for panel in self.panels if panel.closed_at is None), None)

    @property
    def computing(self) -> bool:
        return any(line.job and line.job.unfinished for line in self.lines)

    @property
    def measured(self) -> list[Reading]:
        return [line.computed for line in self.lines if line.computed]

    @property
    def progress(self) -> tuple[str, str]:
        """The kind and words of its status: the test's state, and for a submitted one who it waits for."""
        if self.test.state != State.SUBMITTED:
            return self.test.state, self.test.get_state_display()
        return self.test.state, "With the panel" if self.open_panel else "To be reviewed"

    @property
    def failed_jobs(self) -> list[Job]:
        return [line.job for line in self.lines if line.job and line.job_failed]

    @property
    def disputed(self) -> bool:
        """The open panel was full and disagreed, so its ballots stand and it waits for one more."""
        return self.open_panel is not None and self.open_panel.seats > self.test.definition.panel_size

    @property
    def reviewable(self) -> bool:
        return self.test.state == State.SUBMITTED and not self.open_panel and not self.computing

    @property
    def last_stage(self) -> int:
        return max((line.cell.stage or 0 for line in self.lines), default=0)

    @property
    def running(self) -> list[Line]:
        """The latest cell of each specimen that goes on to the next stage."""
        histories = defaultdict(list)
        for line in self.lines:
            histories[line.cell.attribute, *line.cell.axes.values()].append(line)
        return [
            its[-1] for its in histories.values() if not its[-1].left_out and not any(map(_is_final, its))
        ]

    @property
    def next_stage(self) -> int | None:
        stages = self.test.definition.stages
        return stages.after(self.last_stage) if stages and (self.running or not self.lines) else None

    @property
    def grids(self) -> Iterator[Grid]:
        for block, lines in self.by_block():
            across = block.axes[-1] if block.axes else None
            columns = list(across.values_under(self.test.conditions)) if across else [""]
            rows = []
            for heading, row in groupby(lines, key=lambda line: line.cell.place[: -1 if across else None]):
                by_column = {line.cell.place[-1] if across else "": line for line in row}
                rows.append((", ".join(heading), [by_column.get(column) for column in columns]))
            yield Grid(block, columns, rows)

    @property
    def summaries(self) -> list[Summary]:
        """Roll-ups of the results. For a block that has none yet, of what the technician has entered."""
        stages, found = self.test.definition.stages, list[Summary]()
        for block, lines in self.by_block():
            values = [line.result or (None if block.on.graded else line.entered) for line in lines]
            if any(values) and (all(values) or not block.on.graded):
                points = [Point(each.cell.axes, each.cell.stage, each.value) for each in values if each]
                scope = Scope(block.attribute, block.on, block.rollup_per, stages.unit if stages else "")
                found += ROLLUPS[block.rollup](points, scope)
        return found

    @property
    def conditions(self) -> list[tuple[str, str]]:
        return self._stated(self.test.definition.conditions)

    @property
    def fixed_conditions(self) -> list[tuple[str, str]]:
        """Those that the technician does not type: derived, or chosen when the test was ordered."""
        definition = self.test.definition
        return self._stated(each for each in definition.conditions if each not in definition.typed_conditions)

    @property
    def deviations(self) -> list[str]:
        """Those that the records show, then those that the technician wrote."""
        test = self.test
        found = [
            condition.deviation(test.conditions.get(condition.key))
            for condition in test.definition.conditions
        ]
        found += [
            f"The panel was closed with {len(panel.ballots.all())} of its {panel}."
            for panel in self.panels
            if panel.closed_early
        ]
        return list(filter(None, [*found, test.deviations]))

    def by_block(self) -> Iterator[tuple[Block, list[Line]]]:
        for block in self.test.definition.blocks:
            if lines := [line for line in self.lines if line.cell.attribute == block.attribute]:
                yield block, lines

    def lines_of(self, by_cell: Mapping[int, Any]) -> dict[int, Line]:
        """The lines of the cells that a caller names."""
        lines = {line.cell.pk: line for line in self.lines}
        if strangers := [str(pk) for pk in by_cell if pk not in lines]:
            raise Refused(f"This test has no cell {', '.join(strangers)}.")
        return {pk: lines[pk] for pk in by_cell}

    def _stated(self, conditions: Iterable[Condition]) -> list[tuple[str, str]]:
        recorded = self.test.conditions
        return [
            (each.label, each.with_unit(recorded[each.key])) for each in conditions if each.key in recorded
        ]


def _is_final(line: Line) -> bool:
    final = line.cell.block.on.final_step
    return final is not None and line.entered is not None and line.entered.amount == final
