"""The schema of a method. One that passes it needs no code of its own."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from analysis.fastness import FORMULAE
from lims.methods.conditions import DERIVATIONS, Condition, Label, Part
from lims.methods.rollups import ROLLUPS
from lims.methods.values import SCALES, Scale
from lims.refusals import Refused

MAX_PANEL = 9
MAX_CAPTURES = 20
MAX_SPECIMENS = 24
MAX_CELLS = 200  # In one stage.


class Axis(Part):
    """Its values are listed, or numbered up to a condition, or listed for each choice of a condition."""

    name: Label
    values: tuple[Label, ...] = ()
    condition: str = ""
    values_by_choice: dict[str, tuple[Label, ...]] = {}

    def values_under(self, conditions: Mapping[str, Any]) -> tuple[str, ...]:
        if not self.condition:
            return self.values
        chosen = conditions.get(self.condition)
        if self.values_by_choice:
            return self.values_by_choice.get(str(chosen), ())
        if not 1 <= (chosen or 0) <= MAX_SPECIMENS:
            raise Refused(f"A test takes 1 to {MAX_SPECIMENS} of these.", self.condition)
        return tuple(f"{self.name} {number + 1}" for number in range(chosen or 0))


class Block(Part):
    """The cells of one attribute, such as staining: one for each combination of its axes."""

    attribute: Label
    scale: str
    axes: Annotated[tuple[Axis, ...], Field(max_length=4)] = ()
    formula: str = ""
    reference: Label = "Untested"
    one_reference: bool = False  # The same reading usually serves as every cell's reference.
    tested: Label = "Tested"
    rollup: str = "worst"
    rollup_per: str = ""
    report_cells: bool = True

    @model_validator(mode="after")
    def _names_what_exists(self) -> Self:
        for name, known in (("scale", SCALES), ("formula", ["", *FORMULAE]), ("rollup", ROLLUPS)):
            if getattr(self, name) not in known:
                raise ValueError(f"{name} must be one of {', '.join(filter(None, known))}")
        if self.formula and not self.on.graded:
            raise ValueError("a formula gives grades, so it needs a graded scale")
        if self.rollup_per not in ("", *(axis.name for axis in self.axes)):
            raise ValueError("rollup_per must name one of the block's axes")
        return self

    @property
    def on(self) -> Scale:
        return SCALES[self.scale]

    def places(self, conditions: Mapping[str, Any]) -> Iterator[dict[str, str]]:
        for values in product(*(axis.values_under(conditions) for axis in self.axes)):
            yield {axis.name: value for axis, value in zip(self.axes, values, strict=True)}


class Interval(Part):
    every: PositiveInt
    up_to: PositiveInt | None = None


class Stages(Part):
    """For a test that is inspected as it runs, at counts that are added one by one."""

    unit: Label
    intervals: Annotated[tuple[Interval, ...], Field(min_length=1)]

    def after(self, count: int) -> int:
        """The next inspection on the method's schedule."""
        interval = next(
            (step for step in self.intervals if count < (step.up_to or count + 1)), self.intervals[-1]
        )
        return (count // interval.every + 1) * interval.every


class Definition(Part):
    code: Annotated[str, Field(min_length=1, max_length=60)]
    edition: Annotated[str, Field(min_length=1, max_length=20)]
    title: Annotated[str, Field(min_length=1, max_length=200)]
    key_to_results: Annotated[str, Field(max_length=500)] = ""
    panel_size: Annotated[int, Field(ge=0, le=MAX_PANEL)]
    captures_per_cell: Annotated[int, Field(ge=1, le=MAX_CAPTURES)] = 1
    photos_per_cell: Annotated[int, Field(ge=1, le=MAX_CAPTURES)] = 1
    scans_per_cell: Annotated[int, Field(ge=1, le=MAX_CAPTURES)] = 1
    machine: Literal["", "crockmeter", "martindale", "wash_tester"] = ""
    agreement: Annotated[float, Field(ge=0, le=4)] = 0.5  # How far panel and instrument may differ and agree.
    conditions: Annotated[tuple[Condition, ...], Field(max_length=50)] = ()
    blocks: Annotated[tuple[Block, ...], Field(min_length=1, max_length=20)]
    stages: Stages | None = None

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        by_key = {condition.key: condition for condition in self.conditions}
        if len(by_key) < len(self.conditions) or len({block.attribute for block in self.blocks}) < len(
            self.blocks
        ):
            raise ValueError("each condition needs its own key, and each block its own attribute")
        for condition in self.conditions:
            inputs = [key for key in condition.inputs if key in by_key and by_key[key].kind == "number"]
            if condition.derived_by and len(inputs) != DERIVATIONS[condition.derived_by].__code__.co_argcount:
                raise ValueError(f"the inputs of {condition.key} do not fit {condition.derived_by}")
        for block in self.blocks:
            if block.on.graded and not block.formula and not self.panel_size:
                raise ValueError(f"{block.attribute} has neither a panel nor a formula to grade it")
            if block.rollup == "last-survived" and not self.stages:
                raise ValueError("last-survived needs stages")
            for axis in block.axes:
                _check_axis(axis, by_key.get(axis.condition))
        return self

    def block(self, attribute: str) -> Block:
        return next(block for block in self.blocks if block.attribute == attribute)

    @property
    def shaping(self) -> set[str]:
        """The conditions that decide which cells there are, and so are fixed when a test is ordered."""
        return {axis.condition for block in self.blocks for axis in block.axes if axis.condition}

    @property
    def typed_conditions(self) -> list[Condition]:
        """Those that can be entered at the bench."""
        return [each for each in self.conditions if not each.derived_by and each.key not in self.shaping]

    @property
    def is_graded(self) -> bool:
        return any(block.on.graded for block in self.blocks)

    @property
    def is_observed(self) -> bool:
        return not all(block.on.graded for block in self.blocks)

    @property
    def has_panel(self) -> bool:
        return self.is_graded and self.panel_size > 0

    @property
    def has_formula(self) -> bool:
        return any(block.formula for block in self.blocks)

    def read_conditions(self, typed: Mapping[str, str]) -> dict[str, Any]:
        known = {condition.key: condition for condition in self.conditions if not condition.derived_by}
        values, faults = {}, {}
        for key, text in typed.items():
            if key not in known:
                faults[key] = f"{self.code} has no condition “{key}”. It has: {', '.join(known)}."
                continue
            try:
                values[key] = known[key].read(text)
            except ValueError as error:
                faults[key] = f"{known[key].label}: {error}"
        if faults:
            raise Refused.of(faults)
        return values

    def with_derived(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The conditions that have a value, in the method's order."""
        complete = dict(values)
        for condition in self.conditions:
            if condition.derived_by:
                inputs = [values.get(key) for key in condition.inputs]
                try:
                    complete[condition.key] = (
                        None if None in inputs else DERIVATIONS[condition.derived_by](*inputs)
                    )
                except ValueError as error:
                    raise Refused(str(error), condition.inputs[-1]) from None
        return {
            each.key: complete[each.key] for each in self.conditions if complete.get(each.key) is not None
        }


def _check_axis(axis: Axis, condition: Condition | None) -> None:
    if not axis.condition:
        sound = bool(axis.values)
    elif condition is None or condition.default is None:
        sound = False
    elif axis.values_by_choice:
        sound = set(axis.values_by_choice) == set(condition.choices) and all(axis.values_by_choice.values())
    else:
        sound = condition.kind == "count"
    if not sound or any(
        len(set(values)) < len(values) for values in (axis.values, *axis.values_by_choice.values())
    ):
        raise ValueError(
            f"the axis {axis.name} needs distinct values, or a count with a default, "
            "or a choice with a default and values for each of its choices"
        )
