"""What a cell can hold, and the scales on which it is read and written."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.db import models

from analysis.fastness import GRADES, format_grade, parse_grade


class Kind(models.TextChoices):
    NUMBER = "number"
    LOWER_BOUND = "lower_bound"
    UPPER_BOUND = "upper_bound"
    NOT_APPLICABLE = "not_applicable", "Not applicable"
    NOT_TESTED = "not_tested", "Not tested"


LEFT_OUT = (Kind.NOT_TESTED, Kind.NOT_APPLICABLE)
_LEFT_OUT_SPELLINGS = {
    "not tested": Kind.NOT_TESTED,
    "n/t": Kind.NOT_TESTED,
    "not applicable": Kind.NOT_APPLICABLE,
    "n/a": Kind.NOT_APPLICABLE,
}


@dataclass(frozen=True)
class Value:
    kind: Kind
    amount: float | None = None

    @classmethod
    def of(cls, number: float) -> "Value":
        return cls(Kind.NUMBER, number)

    @property
    def number(self) -> float | None:
        """Only a number is one: "> 50,000" must never be averaged or compared as 50,000."""
        return self.amount if self.kind == Kind.NUMBER else None

    @property
    def bound(self) -> float | None:
        return None if self.kind == Kind.NUMBER else self.amount

    def written(self, write_number: Callable[[float], str]) -> str:
        if self.amount is None:
            return str(self.kind.label)
        sign = {Kind.LOWER_BOUND: "> ", Kind.UPPER_BOUND: "< "}.get(self.kind, "")
        return sign + write_number(self.amount)


@dataclass(frozen=True)
class Scale:
    steps: tuple[float, ...]
    read_number: Callable[[str], float]
    write_number: Callable[[float], str]
    graded: bool  # Judged by assessors or a formula, where other scales are observed by the technician.
    final_step: float | None = None  # A specimen that reaches it goes no further.

    def read(self, text: str) -> Value:
        """Raises ValueError, with a message for whoever typed the text."""
        if kind := _LEFT_OUT_SPELLINGS.get(text.strip().lower().replace("_", " ")):
            return Value(kind)
        return Value.of(self.read_number(text))

    def write(self, value: Value | None) -> str:
        return "" if value is None else value.written(self.write_number)

    @property
    def step_names(self) -> list[str]:
        return [self.write_number(step) for step in self.steps]

    @property
    def choices(self) -> list[str]:
        return [*self.step_names, *(str(kind.label) for kind in LEFT_OUT)]


BROKEN, INTACT = 0.0, 1.0


def _read_breakdown(text: str) -> float:
    try:
        return {"intact": INTACT, "broken": BROKEN}[text.strip().lower()]
    except KeyError:
        raise ValueError(f"“{text[:20]}” is neither intact nor broken.") from None


SCALES: Mapping[str, Scale] = {
    "grey-scale": Scale(GRADES, parse_grade, format_grade, graded=True),
    "breakdown": Scale(
        (INTACT, BROKEN),
        _read_breakdown,
        lambda number: "Intact" if number == INTACT else "Broken",
        graded=False,
        final_step=BROKEN,
    ),
}
