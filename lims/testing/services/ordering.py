"""Ordering a test and laying out its cells, and calling it off."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from lims.audit.trail import Trail, audited
from lims.lab.models import Role, User
from lims.methods.definition import MAX_CELLS
from lims.methods.models import Method
from lims.refusals import Refused, require_reason
from lims.samples.models import Sample
from lims.testing.models import AT_THE_BENCH, Cell, Panel, State, Test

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
        return _order(trail, samples, method, values)


def cancel(by: User, test: Test, reason: str) -> None:
    """An open panel stays sealed, since its specimens may come before the next."""
    require_reason(reason, "cancel the test")
    with audited(by.require(Role.TECHNICIAN, Role.MANAGER), "Cancelled the test", reason) as trail:
        test.require(*AT_THE_BENCH, to="cancel it")
        trail.update(test, state=State.CANCELLED)


def repeat(trail: Trail, test: Test, reason: str) -> Test:
    """Cancel a test and order it afresh, so that no old reading can be reported of the new specimens."""
    ordered = {each.key for each in test.definition.conditions if not (each.measured or each.derived_by)}
    conditions = {key: value for key, value in test.conditions.items() if key in ordered}
    [fresh] = _order(trail, [test.sample], test.method, conditions)
    trail.update(test, state=State.CANCELLED)
    trail.update(fresh, sent_back=reason)
    return fresh


def places_of(test: Test) -> list[Place]:
    every = (
        (block.attribute, axes) for block in test.definition.blocks for axes in block.places(test.conditions)
    )
    if len(places := list(islice(every, MAX_CELLS + 1))) > MAX_CELLS:
        raise Refused(f"A test can have at most {MAX_CELLS} cells in a stage.")
    return places


def lay_out(trail: Trail, tests: Sequence[Test], places: Sequence[Place], stage: int | None = None) -> None:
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


def _order(
    trail: Trail, samples: Sequence[Sample], method: Method, conditions: dict[str, Any]
) -> Sequence[Test]:
    tests = trail.create_all(
        [Test(sample=sample, method=method, conditions=conditions) for sample in samples]
    )
    places = places_of(tests[0])
    if not method.definition.stages:
        lay_out(trail, tests, places)
    return tests
