"""A capture waits in the inbox until all that it holds has a place, or someone puts it aside."""

from collections.abc import Iterable

from lims.audit.trail import Trail, audited
from lims.captures.models import Capture
from lims.captures.queries import unplaced_spectra
from lims.lab.models import Role, User


def leave_inbox(trail: Trail, captures: Iterable[Capture]) -> None:
    for capture in captures:
        capture.refresh_from_db()
        if capture.in_inbox and not unplaced_spectra(capture).exists():
            trail.update(capture, in_inbox=False, cause="")


def dismiss(by: User, capture: Capture, reason: str = "") -> None:
    """It is kept, and can still be assigned."""
    with audited(
        by.require(Role.TECHNICIAN, Role.MANAGER), "Took the file out of the inbox", reason
    ) as trail:
        capture.refresh_from_db()
        trail.update(capture, in_inbox=False)
