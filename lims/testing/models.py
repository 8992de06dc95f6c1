from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse

from lims.audit.models import Record
from lims.equipment.models import Equipment
from lims.lab.models import User
from lims.methods.definition import Block, Definition
from lims.methods.models import Method
from lims.methods.values import Kind, Value
from lims.refusals import Conflict
from lims.samples.models import Sample


class State(models.TextChoices):
    PLANNED = "planned"
    IN_PROGRESS = "in_progress", "In progress"
    SUBMITTED = "submitted"
    VERIFIED = "verified"
    REPORTED = "reported"
    CANCELLED = "cancelled"


AT_THE_BENCH = (State.PLANNED, State.IN_PROGRESS)
GRADABLE = (State.IN_PROGRESS, State.SUBMITTED)


class Test(Record):
    __test__ = False  # Not one of pytest's.

    sample = models.ForeignKey(Sample, models.PROTECT, related_name="tests")
    method = models.ForeignKey(Method, models.PROTECT, related_name="+")
    state = models.CharField(max_length=12, choices=State, default=State.PLANNED, db_index=True)
    conditions = models.JSONField(default=dict, blank=True)
    deviations = models.TextField(
        max_length=2000,
        validators=[MaxLengthValidator(2000)],
        blank=True,
        help_text="Anything done otherwise than the method says. It goes on the report.",
    )
    subcontractor = models.CharField(max_length=200, blank=True, help_text="If another lab did the test.")
    machine = models.ForeignKey(Equipment, models.PROTECT, null=True, related_name="tests")
    sent_back = models.TextField(blank=True, help_text="Why it is at the bench again.")
    started_at = models.DateTimeField("started", null=True, blank=True)
    submitted_at = models.DateTimeField("submitted", null=True, blank=True)
    verified_at = models.DateTimeField("verified", null=True, blank=True)
    verified_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    independent_review = models.BooleanField(
        null=True, blank=True, help_text="Whether it was on at verification."
    )

    def __str__(self) -> str:
        return f"{self.method.code} on {self.sample.code}"

    def get_absolute_url(self) -> str:
        return reverse("test", args=[self.pk])

    @property
    def definition(self) -> Definition:
        return self.method.definition

    @property
    def at_the_bench(self) -> bool:
        return self.state in AT_THE_BENCH

    def require(self, *states: State, to: str) -> None:
        """Call inside a write: it reads the test afresh."""
        self.refresh_from_db()
        if self.state not in states:
            allowed = " or ".join(state.label.lower() for state in states)
            raise Conflict(f"This test is {self.get_state_display().lower()}. To {to}, it must be {allowed}.")


class OfTest(Record):
    """A record that a test's history shows."""

    test_id: int

    class Meta:
        abstract = True

    @property
    def subject(self) -> str:
        return Test.key_of(self.test_id)


class Tester(OfTest):
    """Someone who did bench work on a test, and so cannot review it independently."""

    test = models.ForeignKey(Test, models.PROTECT, related_name="testers")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["test", "user"], name="distinct_testers")]

    def __str__(self) -> str:
        return self.user.name


class Panel(OfTest):
    """The blind grading of a test, or of one stage of it."""

    test = models.ForeignKey(Test, models.PROTECT, related_name="panels")
    seats = models.PositiveSmallIntegerField("assessors needed")
    closed_at = models.DateTimeField("closed", null=True, blank=True, db_index=True)
    closed_early = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.seats} assessor{'s' * (self.seats != 1)}"


class OfPanel(Record):
    panel: "models.ForeignKey[Panel]"
    user: "models.ForeignKey[User]"

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["panel", "user"], name="one_%(class)s_each")]

    def __str__(self) -> str:
        return self.user.name

    @property
    def subject(self) -> str:
        return self.panel.subject


class Ballot(OfPanel):
    """An assessor has taken a seat on a panel and graded its cells."""

    panel = models.ForeignKey(Panel, models.PROTECT, related_name="ballots")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")


class Sighting(OfPanel):
    """Someone was shown an open panel's values, and can never grade it."""

    panel = models.ForeignKey(Panel, models.PROTECT, related_name="sightings")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")


class Cell(OfTest):
    test = models.ForeignKey(Test, models.PROTECT, related_name="cells")
    attribute = models.CharField(max_length=80)
    axes = models.JSONField(default=dict, blank=True)
    stage = models.PositiveIntegerField(null=True, blank=True)
    panel = models.ForeignKey(Panel, models.PROTECT, null=True, related_name="cells")

    def __str__(self) -> str:
        return self.label

    @property
    def block(self) -> Block:
        return self.test.definition.block(self.attribute)

    @property
    def place(self) -> list[str]:
        """Its stage and axis values, in the method's order."""
        stages = self.test.definition.stages
        stage = [f"{self.stage:,} {stages.unit}"] if stages else []
        return stage + [self.axes[axis.name] for axis in self.block.axes]

    @property
    def label(self) -> str:
        return f"{self.attribute}: {', '.join(place)}" if (place := self.place) else self.attribute

    @property
    def field(self) -> str:
        """What forms and refusals call it."""
        return f"cell_{self.pk}"


class CellValue(Record):
    """Never edited. A later one supersedes it, and both stay."""

    cell: "models.ForeignKey[Cell]"
    kind = models.CharField(max_length=20, choices=Kind)
    amount = models.FloatField(null=True, blank=True)
    at = models.DateTimeField()
    reason = models.TextField(blank=True)
    superseded = models.BooleanField(default=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.cell.label} = {self.text}"

    @property
    def value(self) -> Value:
        return Value(Kind(self.kind), self.amount)

    @property
    def text(self) -> str:
        return self.cell.block.on.write(self.value)

    @property
    def subject(self) -> str:
        return self.cell.subject


class Source(models.TextChoices):
    ASSESSOR = "assessor"
    FORMULA = "formula"
    TECHNICIAN = "technician"


class Reading(CellValue):
    cell = models.ForeignKey(Cell, models.PROTECT, related_name="readings")
    source = models.CharField(max_length=12, choices=Source)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    provenance = models.JSONField(
        default=dict, blank=True, help_text="For a computed reading: all that it came from."
    )
    simulated = models.BooleanField(default=False)

    @property
    def seal(self) -> int | None:
        return None if self.source == Source.TECHNICIAN else self.cell.panel_id


class Basis(models.TextChoices):
    PANEL = "panel"
    FORMULA = "formula"
    TECHNICIAN = "technician"
    REVIEWER = "reviewer"


class Result(CellValue):
    """The value that a reviewer accepted for a cell."""

    cell = models.ForeignKey(Cell, models.PROTECT, related_name="results")
    basis = models.CharField(max_length=12, choices=Basis)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cell"], condition=Q(superseded=False), name="one_result")
        ]
