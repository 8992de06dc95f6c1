"""The conditions that a method asks a lab to record, and those it derives from them."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

MAX_TEXT = 200
RESERVED_KEYS = ("count", "deviations", "machine", "once", "reason", "seen", "step", "subcontractor")
Label = Annotated[str, Field(min_length=1, max_length=80)]


def pick_up(conditioned_mass: float, wet_mass: float) -> float:
    if not 0 < conditioned_mass <= wet_mass:
        raise ValueError(
            "The wet cloth must weigh at least as much as the conditioned cloth, and more than nothing."
        )
    return round(100 * (wet_mass - conditioned_mass) / conditioned_mass, 1)


DERIVATIONS: Mapping[str, Callable[..., float]] = {"pick-up": pick_up}


def read_count(text: str) -> int:
    """A whole number, with any of the thousands separators that people type."""
    typed = unicodedata.normalize("NFKC", text).strip()
    if not re.fullmatch(r"[0-9]{1,9}|[1-9][0-9]{0,2}([,.' ][0-9]{3}){1,2}", typed):
        raise ValueError(f"“{typed[:20]}” is not a whole number.")
    return int(re.sub(r"\D", "", typed))


def read_number(text: str) -> float:
    """A measured quantity, with a decimal point or a decimal comma."""
    typed = unicodedata.normalize("NFKC", text).strip().replace(",", ".")
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{0,17})?|\.[0-9]{1,17}", typed):
        raise ValueError(f"“{text.strip()[:20]}” is not a number of zero or more. Leave out the unit.")
    return float(typed)


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Condition(Part):
    key: Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
    label: Label
    kind: Literal["number", "count", "choice", "text"]
    unit: str = ""
    choices: tuple[Label, ...] = ()
    default: str | None = None
    required: bool = True
    only_for: str = ""  # An axis value, such as Wet: it is not required if all such cells are left out.
    measured: bool = False  # Known only at the bench, so not asked for when ordering.
    weighed: bool = False  # A mass in grams, which a balance can give.
    low: float | None = None  # Outside low…high is a fact to report as a deviation, not an error.
    high: float | None = None
    derived_by: str = ""
    inputs: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.key in RESERVED_KEYS or self.key.startswith("cell_"):
            raise ValueError(f"a worksheet has its own use for the key {self.key}")
        if self.derived_by and self.derived_by not in DERIVATIONS:
            raise ValueError(f"derived_by must be one of {', '.join(DERIVATIONS)}")
        if (self.kind == "choice") != bool(self.choices):
            raise ValueError("a choice, and only a choice, lists choices")
        if self.weighed and (self.kind, self.unit, self.derived_by) != ("number", "g", ""):
            raise ValueError("what is weighed is a number in g")
        if self.tolerance and self.kind in ("choice", "text"):
            raise ValueError("only a number or a count has a low or a high")
        self.read(self.default or "")
        return self

    def read(self, text: str) -> Any:
        """None for nothing. Raises ValueError, with a message for whoever typed the text."""
        if not (typed := text.strip()):
            return None
        if self.kind == "number":
            return read_number(typed)
        if self.kind == "count":
            return read_count(typed)
        if self.kind == "choice":
            if matches := [choice for choice in self.choices if choice.casefold() == typed.casefold()]:
                return matches[0]
            raise ValueError(f"Choose one of: {'; '.join(self.choices)}.")
        if len(typed) > MAX_TEXT:
            raise ValueError(f"Use at most {MAX_TEXT} characters.")
        return typed

    def write(self, value: Any) -> str:
        """As it would be typed."""
        return f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)

    def with_unit(self, value: Any) -> str:
        return "" if value is None else f"{self.write(value)} {self.unit}".strip()

    @property
    def tolerance(self) -> str:
        if self.low == self.high:
            return self.with_unit(self.low)
        if self.low is not None and self.high is not None:
            return f"{self.write(self.low)} to {self.with_unit(self.high)}"
        if self.low is not None:
            return f"at least {self.with_unit(self.low)}"
        return f"at most {self.with_unit(self.high)}"

    def deviation(self, value: Any) -> str:
        if value is None or not self.tolerance:
            return ""
        outside = (self.low is not None and value < self.low) or (self.high is not None and value > self.high)
        return (
            f"{self.label} was {self.with_unit(value)}; the method asks for {self.tolerance}."
            if outside
            else ""
        )
