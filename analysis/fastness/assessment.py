"""One instrumental assessment, with all that a record needs to say about how it was reached."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import floats
from analysis.fastness import iso105_a04, iso105_a05, iso105_a11
from analysis.fastness.grades import NEAREST_HALF_STEP, Ratings


@dataclass(frozen=True)
class Formula:
    name: str
    assesses: Literal["staining", "change"]
    rate: Callable[[ArrayLike, ArrayLike], Ratings]
    rule: str


@dataclass(frozen=True)
class Assessment:
    formula: str  # "ISO 105-A04"
    value: float  # continuous, from 1 to 5
    grade: float  # a half step
    difference: float  # ΔE_GS, ΔE_F or ΔE_GRS
    rule: str  # how the grade was rounded


FORMULAE: Mapping[str, Formula] = {
    "A04": Formula("ISO 105-A04", "staining", iso105_a04.rate, NEAREST_HALF_STEP),
    "A05": Formula("ISO 105-A05", "change", iso105_a05.rate, iso105_a05.BY_TABLE),
    "A11": Formula("ISO 105-A11", "staining", iso105_a11.rate, NEAREST_HALF_STEP),
}


def assess(formula: str, reference_lab: ArrayLike, tested_lab: ArrayLike) -> Assessment:
    """Grade one tested colour against its reference by the formula with that short name."""
    if formula not in FORMULAE:
        raise ValueError(f"unknown formula {formula!r}; use one of {', '.join(FORMULAE)}")
    for lab in map(floats, (reference_lab, tested_lab)):
        if lab.shape != (3,) or not np.isfinite(lab).all():
            raise ValueError(f"a colour is three finite numbers, L*, a* and b*, not {lab}")
    chosen = FORMULAE[formula]
    difference, value, grade = chosen.rate(reference_lab, tested_lab)
    return Assessment(chosen.name, float(value), float(grade), float(difference), chosen.rule)
