"""Steps that every source of readings shares."""

from collections.abc import Mapping
from typing import Any

from lims.audit.trail import Trail
from lims.methods.values import Value
from lims.refusals import Refused
from lims.testing.models import Cell, CellValue, Reading, Source
from lims.testing.sheet import Line


def read_values(lines: Mapping[int, Line], typed: Mapping[int, str]) -> dict[int, Value | None]:
    """Each text on its cell's scale; None for an empty one. Refuses with every fault at once."""
    values, faults = {}, {}
    for pk, text in typed.items():
        cell = lines[pk].cell
        try:
            values[pk] = cell.block.on.read(text) if text.strip() else None
        except ValueError as error:
            faults[cell.field] = f"{cell.label}. {error}"
    if faults:
        raise Refused.of(faults)
    return values


def add_reading(trail: Trail, cell: Cell, source: Source, value: Value, **details: Any) -> Reading:
    simulated = cell.test.sample.simulated
    return trail.create(
        Reading(
            cell=cell,
            source=source,
            kind=value.kind,
            amount=value.amount,
            at=trail.now,
            simulated=simulated,
            **details,
        )
    )


def supersede(trail: Trail, earlier: CellValue | None) -> None:
    if earlier:
        trail.update(earlier, superseded=True)
