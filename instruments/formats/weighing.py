"""A weighing: the line in which an MT-SICS balance gives a stable weight, such as "S S     100.00 g"."""

import re
from decimal import Decimal

from instruments.measurements import UnreadableFileError

# The ending is not required: a line that was cut short has lost its unit, or is left with "m" or "k".
_STABLE_WEIGHT = re.compile(rb"S +S +([-+]?\d{1,10}(?:\.\d{1,10})?) +([!-~]{1,10})\s*")
_GRAMS = {"mg": Decimal("0.001"), "g": Decimal(1), "kg": Decimal(1000)}
MAX_BYTES = 256


def recognises(data: bytes) -> bool:
    """Whether this is a stable weight, in whatever unit."""
    return _parse(data) is not None


def read(data: bytes) -> float:
    """The weight in grams. It is negative if less lies on the pan than when the balance was zeroed."""
    if not (weight := _parse(data)):
        raise UnreadableFileError("The balance's reply is not a stable weight. Weigh again.")
    amount, unit = weight[1].decode(), weight[2].decode()
    if unit not in _GRAMS:
        raise UnreadableFileError(f"The weight is in “{unit}”. Set the balance to g, mg or kg.")
    return float(Decimal(amount) * _GRAMS[unit])


def _parse(data: bytes) -> re.Match[bytes] | None:
    return _STABLE_WEIGHT.fullmatch(data) if len(data) <= MAX_BYTES else None
