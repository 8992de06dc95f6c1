"""What an instrument's agent may do: report, take a command, say how it went, and deliver."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.core.files import File
from django.utils import timezone

from lims.audit.trail import audited
from lims.bench.actors import read_arrival
from lims.bench.models import CAPTURE, Arming, Arrival, Command, Link, State
from lims.bench.services import end_arming
from lims.captures.models import Capture
from lims.equipment.models import Equipment, Kind
from lims.equipment.queries import bar
from lims.equipment.services import log_climate
from lims.files.services import keep, register
from lims.refusals import Conflict, Refused

HEARTBEAT = timedelta(seconds=5)
TO_FINISH = {Kind.OCT.value: timedelta(minutes=10)}
USUALLY_TO_FINISH = timedelta(minutes=2)
MAX_CLIMATE_BYTES = 10_000


@dataclass(frozen=True)
class Delivery:
    key: str
    name: str
    made_at: datetime
    arming: int | None
    command: int | None
    simulated: bool
    settings: dict[str, str]


def report(
    equipment: Equipment, *, kind: str, idle: bool, **health: Any
) -> tuple[Arming | None, Command | None]:
    """Note an agent's health, and give it its orders."""
    if kind != equipment.kind:
        raise Conflict(f"This token is for {equipment}, a {equipment.kind}, but the adapter is for a {kind}.")
    now, link = timezone.now(), Link.objects.filter(pk=equipment.pk).first()
    arming = equipment.armings.filter(ended=False, expires_at__gt=now).first()
    if arming and not health["ready"]:
        # A measurement may have been lost, and the next one would take its place.
        with audited(equipment, "Reported a fault while armed") as trail:
            end_arming(trail, equipment, health["message"])
        arming = None
    # While it waits for a command's file, it would give the next one to that.
    health["heard"] = arming.pk if arming and (idle or (link and link.heard == arming.pk)) else None
    if (
        link is None
        or now - link.seen_at > HEARTBEAT
        or any(getattr(link, name) != health[name] for name in health)
    ):
        Link.objects.update_or_create(equipment=equipment, defaults=health | {"seen_at": now})
    return arming, _take_command(equipment) if idle else None


def _take_command(equipment: Equipment) -> Command | None:
    waiting = equipment.commands.filter(state=State.WAITING, expires_at__gt=timezone.now())
    if not waiting.exists():  # Nearly every poll ends here, without the write lock.
        return None
    with audited(equipment, "Took a command") as trail:
        if command := waiting.first():
            trail.update(
                command,
                state=State.TAKEN,
                expires_at=trail.now + TO_FINISH.get(equipment.kind, USUALLY_TO_FINISH),
            )
        return command


def answer(equipment: Equipment, command: Command, *, ok: bool, message: str) -> None:
    with audited(equipment, "Answered a command") as trail:
        command.refresh_from_db()
        still_to_land = ok and command.action == CAPTURE
        if command.state == State.TAKEN and not still_to_land:
            trail.update(command, state=State.DONE if ok else State.FAILED, outcome=message or "Done.")


def deliver(equipment: Equipment, delivery: Delivery, content: "File[Any]") -> bool:
    """False if it had arrived before. A job reads it and lands it."""
    made_at = delivery.made_at
    if equipment.kind == Kind.HYGROMETER:
        if content.size > MAX_CLIMATE_BYTES:
            raise Refused("That is too large to be a climate reading.")
        return log_climate(
            equipment, delivery.key, b"".join(content.chunks()), made_at, simulated=delivery.simulated
        )
    kept = keep(delivery.name, content)
    with audited(equipment, "Delivered a capture") as trail:
        if Arrival.objects.filter(equipment=equipment, agent_key=delivery.key).exists():
            return False
        arming = equipment.armings.filter(pk=delivery.arming or 0).first()
        command = equipment.commands.filter(pk=delivery.command or 0, action=CAPTURE).first()
        order = command or arming
        capture = Capture(
            file=register(trail, kept),
            name=delivery.name,
            kind=equipment.kind,
            equipment=equipment,
            operator_id=order.by_id if order else None,
            at=made_at,
            settings=delivery.settings,
            simulated=delivery.simulated,
            barred=bar(equipment, made_at),
        )
        trail.create(capture)
        trail.create(
            Arrival(
                capture=capture, equipment=equipment, agent_key=delivery.key, arming=arming, command=command
            )
        )
        read_arrival.enqueue(f"Read {capture}", capture.key, capture=capture.pk)
    return True
