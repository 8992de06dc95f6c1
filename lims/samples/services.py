from collections.abc import Mapping, Sequence
from typing import Any

from lims.audit.stale import Seen, own_changes
from lims.audit.trail import Trail, audited
from lims.lab.models import Lab, Role, User
from lims.refusals import Refused, require_reason
from lims.samples.codes import next_codes
from lims.samples.models import Client, Fabric, Request, Sample
from lims.samples.queries import client_named
from lims.samples.search import fold

MAX_SAMPLES = 200  # In one registration.
EDITABLE: Mapping[type, tuple[str, ...]] = {
    Client: ("name", "address"),
    Request: ("reference", "received_on", "due_on", "sampling"),
    Fabric: ("name", "construction", "fibres", "mass_per_area"),
    Sample: ("colourway", "condition"),
}


def open_request(by: User, request: Request, client: Client | None) -> Request:
    """`client` is as typed: it is matched by name, or added. In-house work has none."""
    with audited(by.require(Role.TECHNICIAN), "Registered a request") as trail:
        request.client = _known_or_new(trail, client) if client else None
        request.code = next(next_codes(Request, "R", 4))
        return trail.create(request)


def add_samples(by: User, request: Request, fabric: Fabric, samples: Sequence[Sample]) -> Sequence[Sample]:
    """Colourways of one fabric."""
    if not 1 <= len(samples) <= MAX_SAMPLES:
        raise Refused(f"Register 1 to {MAX_SAMPLES} colourways at a time, not {len(samples)}.", "samples")
    with audited(by.require(Role.TECHNICIAN), "Registered samples") as trail:
        trail.create(fabric)
        simulated = Lab.objects.get().demo
        for sample, code in zip(samples, next_codes(Sample, "S", 5), strict=False):
            sample.code, sample.request, sample.fabric, sample.simulated = code, request, fabric, simulated
        return trail.create_all(samples)


def correct(
    by: User,
    record: Client | Request | Fabric | Sample,
    values: Mapping[str, Any],
    reason: str = "",
    seen: Seen = None,
) -> None:
    """Change a record's EDITABLE fields. Reports that were issued stay as they are."""
    action = f"Corrected the {record._meta.verbose_name}"
    with audited(by.require(Role.TECHNICIAN, Role.MANAGER), action, reason) as trail:
        if isinstance(record, Client) and client_named(values.get("name", "")) not in (None, record):
            raise Refused("Another client has this name.", "name")
        if any(trail.revise(record, values, seen).values()):  # Filling in a blank needs no reason.
            require_reason(reason, "change what is on record")


def change_client(
    by: User, request: Request, client: Client | None, reason: str = "", seen: Seen = None
) -> None:
    """For a request that was registered to the wrong client."""
    with audited(by.require(Role.TECHNICIAN, Role.MANAGER), "Changed the request's client", reason) as trail:
        request.refresh_from_db()
        wanted, current = ({"client": each.name if each else ""} for each in (client, request.client))
        if own_changes(wanted, current=current, seen=seen, labels={"client": "The client"}):
            require_reason(reason, "change the client")
            trail.update(request, client=_known_or_new(trail, client) if client else None)


def _known_or_new(trail: Trail, typed: Client) -> Client:
    known = client_named(typed.name)
    if known is None:
        return trail.create(typed)
    if typed.address and not known.address:
        trail.update(known, address=typed.address)
    elif typed.address and fold(typed.address) != fold(known.address):
        raise Refused(
            f"{known.name} is on record at {' / '.join(known.address.splitlines())}. "
            "Leave the address empty to use that one, or correct it on the client's page.",
            "address",
        )
    return known
