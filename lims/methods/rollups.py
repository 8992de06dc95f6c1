"""Named functions that sum up a block of cells. A method's data picks one by name."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from lims.methods.values import BROKEN, LEFT_OUT, Kind, Scale, Value


@dataclass(frozen=True)
class Point:
    """One cell's place and value."""

    axes: Mapping[str, str]
    stage: int | None
    value: Value


@dataclass(frozen=True)
class Summary:
    label: str
    value: Value
    text: str
    overall: bool = True  # False for a part that an overall figure was taken from.


@dataclass(frozen=True)
class Scope:
    attribute: str
    scale: Scale
    per: str  # The axis whose values are kept apart, if any.
    unit: str  # What stages are counted in.


def worst(points: Sequence[Point], scope: Scope) -> Iterator[Summary]:
    """The lowest grade. Directions and fibres are never averaged."""
    groups = defaultdict(list)
    for point in points:
        stage = f"at {point.stage:,} {scope.unit}" if point.stage else ""
        groups[point.axes.get(scope.per, "").lower(), stage].append(point.value)
    for place, values in groups.items():
        numbers = [value.number for value in values if value.number is not None]
        value = Value.of(min(numbers)) if numbers else values[0]
        label = ", ".join(filter(None, [scope.attribute, *place]))
        if len(values) > 1 and numbers:
            label += " (worst)" if len(numbers) == len(values) else f" (worst of the {len(numbers)} graded)"
        yield Summary(label, value, scope.scale.write(value))


def last_survived(points: Sequence[Point], scope: Scope) -> Iterator[Summary]:
    """Each specimen's last inspection before breakdown, and the lowest of them."""
    specimens = defaultdict(list)
    for point in sorted(points, key=lambda point: point.stage or 0):
        specimens[", ".join(point.axes.values())].append(point)
    lives = {name: _life(inspections) for name, inspections in specimens.items()}
    for name, life in lives.items():
        yield Summary(name, life, life.written(lambda count: f"{count:,.0f} {scope.unit}"), overall=False)
    known = [life for life in lives.values() if life.amount is not None]
    order = [Kind.UPPER_BOUND, Kind.NUMBER, Kind.LOWER_BOUND]
    lowest = min(
        known, key=lambda life: (life.amount, order.index(life.kind)), default=Value(Kind.NOT_TESTED)
    )
    text = lowest.written(lambda count: f"{count:,.0f} {scope.unit}")
    yield Summary(f"{scope.attribute} (lowest specimen)", lowest, text)


def _life(inspections: Sequence[Point]) -> Value:
    survived = None
    for inspection in inspections:
        if inspection.value.number == BROKEN:
            return Value.of(survived) if survived else Value(Kind.UPPER_BOUND, inspection.stage)
        if inspection.value.kind not in LEFT_OUT:
            survived = inspection.stage
    return Value(Kind.LOWER_BOUND, survived) if survived else Value(Kind.NOT_TESTED)


ROLLUPS: Mapping[str, Callable[[Sequence[Point], Scope], Iterator[Summary]]] = {
    "worst": worst,
    "last-survived": last_survived,
}
