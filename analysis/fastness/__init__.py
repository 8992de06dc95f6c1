"""Colour fastness grades from CIELAB values under D65 and the 10° observer.

Each method is a module whose `rate` works on arrays; `assess` gives one pair's result for the record.
"""

from analysis.fastness.assessment import FORMULAE, Assessment, Formula, assess
from analysis.fastness.grades import GRADES, Ratings, format_grade, parse_grade

__all__ = ["FORMULAE", "GRADES", "Assessment", "Formula", "Ratings", "assess", "format_grade", "parse_grade"]
