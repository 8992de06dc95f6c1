"""The ways a service says no. Pages, the API and commands all show these messages as they are."""

from collections.abc import Mapping
from typing import Any, Self


class Refused(Exception):
    """The input is wrong. `faults` maps each field at fault to its cause; "" stands for the whole."""

    status = 400

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.faults = {field: message}

    @classmethod
    def of(cls, faults: Mapping[str, str]) -> Self:
        refusal = cls(" ".join(faults.values()))
        refusal.faults = dict(faults)
        return refusal


class Forbidden(Refused):
    """This person may not do it."""

    status = 403


class Conflict(Refused):
    """The record is not in a state that allows it."""

    status = 409


class Stale(Conflict):
    """Someone changed the same values first. `current` holds what they are now."""

    def __init__(self, message: str, current: Mapping[str, Any]) -> None:
        super().__init__(message)
        self.current = dict(current)


class Damaged(Refused):
    """Something that the lab stored is missing or altered."""

    status = 500


def require_reason(reason: str, purpose: str) -> None:
    if not reason.strip():
        raise Refused(f"Give a reason to {purpose}.", "reason")
