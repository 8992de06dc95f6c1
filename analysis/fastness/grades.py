"""The nine steps of a grey scale: rounding to them, reading them and writing them."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats, floats

GRADES = (5.0, 4.5, 4.0, 3.5, 3.0, 2.5, 2.0, 1.5, 1.0)
NEAREST_HALF_STEP = "two decimals, then the nearest half step, ties up"

_DECIMAL = re.compile(r"([1-5])(?:[.,]([05])0*)?")
_BETWEEN = re.compile(r"([1-5])\s*[-‐‒–—−/]\s*([1-5])")


class Ratings(NamedTuple):
    """What a formula makes of an array of pairs."""

    difference: Floats  # the formula's own colour difference
    value: Floats  # continuous, from 1 to 5
    grade: Floats  # a half step


def nearest_half_step(value: ArrayLike) -> Floats:
    """Round to two decimals, then to the nearest half step. Both ties go to the better grade."""
    # The inner rounding makes a tie of 4.745, which binary fractions hold only nearly.
    hundredths = np.floor(np.round(100 * floats(value), 9) + 0.5)
    return floats((hundredths + 25) // 50 / 2)


def parse_grade(text: str) -> float:
    """Read a grade as people type it: 4, 4.0, 4-5, 4/5, 4.5 or 4,5."""
    typed = unicodedata.normalize("NFKC", text).strip()
    grade = None
    if decimal := _DECIMAL.fullmatch(typed):
        grade = float(f"{decimal[1]}.{decimal[2] or 0}")
    elif between := _BETWEEN.fullmatch(typed):
        one, other = map(int, between.groups())
        grade = (one + other) / 2 if abs(one - other) == 1 else None
    if grade is None or grade not in GRADES:
        problem = f"“{typed[:20]}” is not a grade." if typed else "The grade is missing."
        raise ValueError(f"{problem} Enter a whole or half step from 1 to 5, such as 4, 4-5 or 4.5.")
    return grade


def format_grade(grade: float) -> str:
    """Write a grade as ISO does: "4" or "4-5"."""
    if grade not in GRADES:
        raise ValueError(f"{grade} is not a whole or half step from 1 to 5")
    whole = int(grade)
    return str(whole) if grade == whole else f"{whole}-{whole + 1}"
