"""Numbers as colour files write them, and whether reflectances are percent or fractions."""

import re
from collections.abc import Sequence
from statistics import median

from instruments.measurements import MAX_REFLECTANCE

# Stricter than float(), which also takes "nan", "inf" and "1_0".
NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")

_BRIGHTEST_MEDIAN = 1.2  # as a fraction; a fluorescent dye passes it at only a few wavelengths


def number(text: str) -> float | None:
    """The value, with a decimal point or comma. Nothing in a colour file is large enough for thousands."""
    plain = text.replace(",", ".").replace("−", "-").replace("–", "-")
    return float(plain) if NUMBER.fullmatch(plain) else None


def required_number(text: str, label: str) -> float:
    value = number(text)
    if value is None:
        raise ValueError(f"{label}, “{text[:20]}”, is not a number" if text else f"{label} is missing")
    return value


def listed_numbers(text: str) -> list[float]:
    """The numbers of a list that is separated by white space."""
    return [required_number(word, f"value {position}") for position, word in enumerate(text.split(), start=1)]


def apparent_unit(values: Sequence[float]) -> str:
    """What a spectrum looks to be in: "percent", "fraction", or "" if it could be either.

    The deepest black cloth reflects more than 1 %, and even a brightened white mostly less than 100 %.
    """
    middle = median(values)
    if middle > _BRIGHTEST_MEDIAN or sum(value > MAX_REFLECTANCE for value in values) > 2:
        return "percent"
    return "fraction" if middle <= 1 else ""


def from_percent(values: Sequence[float], format_name: str) -> tuple[float, ...]:
    """Fractions, from a format that holds only percent."""
    if apparent_unit(values) == "fraction" and max(values) <= MAX_REFLECTANCE:
        raise ValueError(
            f"the values reach only {max(values):g} and look like fractions; {format_name} holds percent"
        )
    return tuple(value / 100 for value in values)
