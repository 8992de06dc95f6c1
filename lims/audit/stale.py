"""Keeps a page that was opened earlier from undoing what someone has saved since."""

from collections.abc import Mapping
from typing import Any

from lims.refusals import Stale

Seen = Mapping[str, Any] | None
"""The values that a person had before them when they made their change, by field."""


def own_changes(
    wanted: Mapping[str, Any], *, current: Mapping[str, Any], seen: Seen, labels: Mapping[str, str]
) -> dict[str, Any]:
    """The wanted values that are this person's edits. Refuses if another's edit hit the same field."""
    changes, clashes = {}, {}
    for name, value in wanted.items():
        now = current.get(name)
        was = (seen or {}).get(name, now)
        if _same(value, was) or _same(value, now):
            continue
        changes[name] = value
        if not _same(was, now):
            clashes[name] = now
    if clashes:
        both = (
            f"{labels[name]} is now {_say(now)}; you entered {_say(wanted[name])}."
            for name, now in clashes.items()
        )
        raise Stale(f"Someone changed this after you opened it. {' '.join(both)}", clashes)
    return changes


def require_unchanged(current: Mapping[str, Any], *, seen: Seen, labels: Mapping[str, str]) -> None:
    """For an approval, which must cover exactly what the person saw."""
    moved = {name: now for name, now in current.items() if not _same((seen or {}).get(name, now), now)}
    if seen and moved:
        both = (
            f"{labels[name]} is now {_say(now)}; you saw {_say(seen[name])}." for name, now in moved.items()
        )
        raise Stale(f"Someone changed this after you opened it. {' '.join(both)}", moved)


def _same(one: Any, other: Any) -> bool:
    return bool(one == other) or (one in (None, "") and other in (None, ""))


def _say(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    if isinstance(value, float):
        value = f"{value:g}"
    return "empty" if value in (None, "") else f"“{value}”"
