from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone

from lims.audit.models import Record
from lims.captures.models import Capture
from lims.equipment.models import Equipment
from lims.lab.models import User
from lims.testing.models import Test

CAPTURE = "capture"
FINISHED = "Its last cell is captured."
SILENCE = timedelta(seconds=15)  # After this, an agent counts as disconnected.


class Link(models.Model):
    """What an instrument's agent last said. It changes all the time, and is not audited."""

    equipment = models.OneToOneField(Equipment, models.PROTECT, primary_key=True, related_name="link")
    seen_at = models.DateTimeField()
    adapter = models.CharField(max_length=100)
    simulated = models.BooleanField()
    armable = models.BooleanField(help_text="It can be worked from its own panel.")
    ready = models.BooleanField()
    message = models.TextField()
    spooled = models.PositiveIntegerField(help_text="Captures that it has yet to deliver.")
    steps = models.JSONField()
    heard = models.BigIntegerField(null=True, help_text="The arming that it was last told of.")

    def __str__(self) -> str:
        return self.adapter

    @property
    def connected(self) -> bool:
        return timezone.now() - self.seen_at < SILENCE


class Order(Record):
    """Something that a technician has asked of an instrument."""

    equipment: "models.ForeignKey[Equipment]"
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    slot = models.CharField(max_length=60, blank=True)
    label = models.CharField(max_length=1000)
    specimen = models.JSONField(default=dict, blank=True)
    at = models.DateTimeField()
    expires_at = models.DateTimeField("expires", db_index=True)
    outcome = models.TextField(blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.label

    @property
    def subject(self) -> str:
        return self.equipment.key


class Arming(Order):
    """What is measured at the instrument lands on this slot, and then on each empty one after it."""

    equipment = models.ForeignKey(Equipment, models.PROTECT, related_name="armings")
    test = models.ForeignKey(Test, models.PROTECT, related_name="+")
    ended = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["equipment"], condition=Q(ended=False), name="one_arming")
        ]

    @property
    def active(self) -> bool:
        return not self.ended and timezone.now() < self.expires_at

    @property
    def finished(self) -> bool:
        return self.outcome == FINISHED


class State(models.TextChoices):
    WAITING = "waiting"
    TAKEN = "taken"
    DONE = "done"
    FAILED = "failed"


class Command(Order):
    """A capture for one slot, or a step such as calibration. An agent is given it once, and only in time."""

    equipment = models.ForeignKey(Equipment, models.PROTECT, related_name="commands")
    test = models.ForeignKey(Test, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=100)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)

    @property
    def open(self) -> bool:
        return self.state in (State.WAITING, State.TAKEN)

    @property
    def active(self) -> bool:
        return self.open and timezone.now() < self.expires_at

    @property
    def progress(self) -> tuple[str, str]:
        """The kind and words of its status."""
        if self.active:
            return "working", "Waiting for the instrument" if self.state == State.WAITING else "Under way"
        if self.open:
            return "bad", "It expired with no answer. Check the instrument and its agent, then try again."
        return "good" if self.state == State.DONE else "bad", self.outcome


class Arrival(Record):
    """How a capture came from an agent."""

    capture = models.OneToOneField(Capture, models.PROTECT, related_name="arrival")
    equipment = models.ForeignKey(Equipment, models.PROTECT, related_name="+")
    agent_key = models.CharField(max_length=64)
    arming = models.ForeignKey(Arming, models.PROTECT, null=True, related_name="arrivals")
    command = models.ForeignKey(Command, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["equipment", "agent_key"], name="arrives_once")]

    def __str__(self) -> str:
        return f"From {self.equipment}"

    @property
    def subject(self) -> str:
        return Capture.key_of(self.capture_id)
