from django.db import models
from django.db.models import Q
from django.urls import reverse

from analysis.colorimetry import Grid, lab_to_lch, spectra_to_lab
from analysis.fastness import FORMULAE
from lims.audit.models import Record
from lims.equipment.models import Equipment, Kind, Specular
from lims.files.models import StoredFile
from lims.lab.models import User
from lims.samples.models import Sample
from lims.testing.models import Cell, OfTest, Test

VIEWING = "D65/10"  # The illuminant and observer of every grade and swatch.
MAYBE_VIEWING = ("", "D65/?", "?/10")  # What a file can say that neither confirms nor rules it out.


class Layout(Record):
    """How to read the tables that have one set of columns."""

    signature = models.CharField(max_length=64)
    example = models.CharField(max_length=255, help_text="The file that it was made for.")
    columns = models.JSONField()
    forgotten = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["signature"], condition=Q(forgotten=False), name="one_layout")
        ]

    def __str__(self) -> str:
        return f"Tables like {self.example}"


class State(models.TextChoices):
    UNREAD = "unread", "Being read"
    READ = "read"
    UNMAPPED = "unmapped", "Columns unknown"
    REFUSED = "refused"


class Capture(Record):
    """A file from an instrument, as it arrived. A colour file holds spectra; any other is one measurement."""

    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    kind = models.CharField(max_length=20, choices=Kind)
    equipment = models.ForeignKey(Equipment, models.PROTECT, null=True, related_name="captures")
    operator = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField("made", help_text="For an upload, when it was uploaded.")
    uploaded = models.BooleanField(default=False, help_text="By a person, and not sent by a bench agent.")
    settings = models.JSONField(default=dict, blank=True, help_text="As the agent read them back.")
    simulated = models.BooleanField(default=False)
    barred = models.CharField(max_length=200, blank=True, help_text="Why it cannot give a result.")

    state = models.CharField(max_length=10, choices=State, default=State.UNREAD)
    cause = models.TextField(blank=True, help_text="Why it was not read, or not placed.")
    layout = models.ForeignKey(Layout, models.PROTECT, null=True, related_name="+")
    refusals = models.JSONField(
        default=list, blank=True, help_text="The name, place and cause of each damaged record."
    )
    cautions = models.JSONField(default=list, blank=True, help_text="Doubts about the file as a whole.")
    details = models.JSONField(default=dict, blank=True, help_text="What the file says of itself.")
    preview = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    grams = models.FloatField(null=True, blank=True)
    in_inbox = models.BooleanField(default=True, db_index=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("capture", args=[self.pk])

    @property
    def is_colour(self) -> bool:
        return self.kind == Kind.SPECTROPHOTOMETER


class Spectrum(Record):
    """One record of a capture. An empty setting is one that the file did not state."""

    capture = models.ForeignKey(Capture, models.PROTECT, related_name="spectra")
    name = models.CharField(max_length=200, blank=True)
    place = models.CharField(max_length=40, blank=True)
    start = models.PositiveSmallIntegerField(null=True, blank=True, help_text="nm")
    step = models.PositiveSmallIntegerField(null=True, blank=True, help_text="nm")
    reflectance = models.JSONField(default=list, blank=True, help_text="Fractions.")
    given_lab = models.JSONField(default=list, blank=True, help_text="For a record that has no reflectance.")
    viewing = models.CharField(
        max_length=20, blank=True, help_text="The illuminant and observer of its CIELAB."
    )
    swatch = models.CharField(max_length=7)
    specular = models.CharField(max_length=4, choices=Specular, blank=True)
    specular_confirmed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    aperture = models.CharField(max_length=40, blank=True)
    uv = models.CharField("UV", max_length=40, blank=True)
    instrument = models.CharField(max_length=200, blank=True)
    serial = models.CharField(max_length=200, blank=True)
    measured_at = models.DateTimeField(null=True, blank=True)
    simulated = models.BooleanField(default=False)
    barred = models.CharField(max_length=200, blank=True, help_text="Why it cannot give a result.")
    spare = models.BooleanField(
        default=False, help_text="The half of an SCI/SCE pair that the lab does not use."
    )
    fingerprint = models.CharField(
        max_length=32, db_index=True, help_text="The same in every file that holds it, by any name."
    )

    class Meta:
        verbose_name_plural = "spectra"
        ordering = ["pk"]  # As in the file.

    def __str__(self) -> str:
        return self.name or self.place

    @property
    def subject(self) -> str:
        return Capture.key_of(self.capture_id)

    @property
    def grid(self) -> Grid | None:
        return Grid(self.start, self.step, len(self.reflectance)) if self.start and self.step else None

    @property
    def lab(self) -> list[float]:
        """Under its `viewing`."""
        return list(map(float, spectra_to_lab(self.reflectance, self.grid) if self.grid else self.given_lab))

    @property
    def equipment(self) -> Equipment | None:
        return self.capture.equipment

    @property
    def made_by(self) -> str:
        if self.equipment:
            return self.equipment.description
        return " ".join(filter(None, [self.instrument, self.serial and f"no. {self.serial}"]))

    @property
    def lch(self) -> list[float]:
        return list(map(float, lab_to_lch(self.lab)))

    @property
    def geometry(self) -> str:
        return ", ".join(filter(None, [self.specular, self.aperture, self.uv and f"UV {self.uv}"]))


class Side(models.TextChoices):
    REFERENCE = "reference"
    TESTED = "tested"


class Assignment(Record):
    """A spectrum is of one cell's tested specimen, or of what that is compared with."""

    cell = models.ForeignKey(Cell, models.PROTECT, related_name="assignments")
    side = models.CharField(max_length=10, choices=Side)
    spectrum = models.ForeignKey(Spectrum, models.PROTECT, related_name="assignments")
    superseded = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.cell.label}. {self.what}: {self.spectrum}"

    @property
    def what(self) -> str:
        return self.cell.block.tested if self.side == Side.TESTED else self.cell.block.reference

    @property
    def is_of_untested_fabric(self) -> bool:
        return self.side == Side.REFERENCE and FORMULAE[self.cell.block.formula].assesses == "change"

    @property
    def subject(self) -> str:
        return self.cell.subject


class Shade(Record):
    """A spectrum is of a sample's dry, untested fabric."""

    sample = models.ForeignKey(Sample, models.PROTECT, related_name="shades")
    spectrum = models.ForeignKey(Spectrum, models.PROTECT, related_name="shades")
    superseded = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.spectrum)

    @property
    def subject(self) -> str:
        return Sample.key_of(self.sample_id)


class Attachment(OfTest):
    """A photo or scan is of one cell's specimen, or a weighing is of one of a test's conditions."""

    test = models.ForeignKey(Test, models.PROTECT, related_name="attachments")
    cell = models.ForeignKey(Cell, models.PROTECT, null=True, related_name="+")
    slot = models.CharField(max_length=60)
    label = models.CharField(max_length=500)
    capture = models.ForeignKey(Capture, models.PROTECT, related_name="attachments")
    superseded = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.label}: {self.capture}"
