import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import pydantic

from lims.audit.stale import Seen, own_changes
from lims.audit.trail import Trail, audited
from lims.lab.models import Role, User
from lims.methods.definition import Definition
from lims.methods.models import Method
from lims.refusals import Refused

SETTINGS = {
    "panel_size": "Panel size",
    "captures_per_cell": "Readings to average",
    "photos_per_cell": "Photos of each cell",
    "scans_per_cell": "OCT scans of each cell",
    "agreement": "Agreement",
}


def install_shipped_methods() -> None:
    """Add those that the lab does not have. Its own versions of the others are left alone."""
    for path in sorted(files(__package__).joinpath("shipped").iterdir(), key=str):
        definition = _checked(tomllib.loads(path.read_text(encoding="utf-8")))
        with audited(None, "Installed a method") as trail:
            if not Method.objects.filter(code=definition.code).exists():
                _new_version(trail, definition)


def define_method(by: User, definition: Mapping[str, Any], reason: str = "") -> Method:
    """A new method, or the next version of the one with this code."""
    with audited(by.require(Role.MANAGER), "Defined a method", reason) as trail:
        return _new_version(trail, _checked(definition))


def adjust_method(
    by: User, method: Method, values: Mapping[str, Any], reason: str = "", seen: Seen = None
) -> Method:
    """The next version, with other SETTINGS."""
    with audited(by.require(Role.MANAGER), "Changed a method's settings", reason) as trail:
        current = Method.objects.get(code=method.code, current=True).definition.model_dump()
        changes = own_changes(values, current=current, seen=seen, labels=SETTINGS)
        adjusted = _new_version(trail, _checked(current | changes))
        for name, value in changes.items():
            trail.note(adjusted.key, f"{SETTINGS[name]}: {current[name]:g} → {value:g}")
        return adjusted


def _new_version(trail: Trail, definition: Definition) -> Method:
    last = Method.objects.filter(code__iexact=definition.code, current=True).first()
    if last and last.code != definition.code:
        raise Refused(f"The lab already has this method, spelt {last.code}.")
    if last and last.definition == definition:
        return last
    if last:
        trail.update(last, current=False)
    version = last.version + 1 if last else 1
    return trail.create(Method(code=definition.code, version=version, source=definition.model_dump_json()))


def _checked(definition: Mapping[str, Any]) -> Definition:
    try:
        return Definition.model_validate(definition)
    except pydantic.ValidationError as error:
        causes = {
            ".".join(map(str, fault["loc"])): fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        }
        raise Refused.of(
            {place: f"{place or 'The method'}: {cause}." for place, cause in causes.items()}
        ) from None
