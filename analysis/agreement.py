"""What a panel of assessors has decided. Grades are half steps, and lower is worse."""

from collections.abc import Iterable
from math import floor
from statistics import median


def disagree(grades: Iterable[float]) -> bool:
    """Whether any two grades are more than half a grade apart."""
    ordered = sorted(grades)
    return bool(ordered) and ordered[-1] - ordered[0] > 0.5


def panel_grade(grades: Iterable[float]) -> float:
    """The median; one that falls between two half steps goes to the worse. No grades is a ValueError."""
    return floor(2 * median(grades)) / 2
