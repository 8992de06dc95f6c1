from django.db import models
from django.urls import reverse

from analysis.colorimetry import Grid, lab_to_lch, spectra_to_lab
from analysis.fastness import FORMULAE
from lims.audit.models import Record
from lims.files.models import StoredFile
from lims.lab.models import User
from lims.samples.models import Sample
from lims.testing.models import Cell


class Capture(Record):
    """One file from an instrument, kept as it arrived."""

    file = models.OneToOneField(StoredFile, models.PROTECT, related_name="+")
    operator = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField("uploaded")
    refusals = models.JSONField(
        default=list, blank=True, help_text="The name, place and cause of each damaged record."
    )
    cautions = models.JSONField(default=list, blank=True, help_text="Doubts about the file as a whole.")
    simulated = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.file.name

    def get_absolute_url(self) -> str:
        return reverse("capture", args=[self.pk])


class Specular(models.TextChoices):
    SCI = "SCI", "Specular included (SCI)"
    SCE = "SCE", "Specular excluded (SCE)"


class Spectrum(Record):
    """One record of a capture. An empty setting is one that the file did not state."""

    capture = models.ForeignKey(Capture, models.PROTECT, related_name="spectra")
    name = models.CharField(max_length=200, blank=True)
    place = models.CharField(max_length=40, blank=True)
    start = models.PositiveSmallIntegerField(help_text="nm")
    step = models.PositiveSmallIntegerField(help_text="nm")
    reflectance = models.JSONField(help_text="Fractions.")
    swatch = models.CharField(max_length=7)
    specular = models.CharField(max_length=3, choices=Specular, blank=True)
    specular_confirmed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    aperture = models.CharField(max_length=40, blank=True)
    uv = models.CharField("UV", max_length=40, blank=True)
    instrument = models.CharField(max_length=200, blank=True)
    serial = models.CharField(max_length=200, blank=True)
    measured_at = models.DateTimeField(null=True, blank=True)
    simulated = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "spectra"
        ordering = ["pk"]  # As in the file.

    def __str__(self) -> str:
        return self.name or self.place

    @property
    def subject(self) -> str:
        return Capture.key_of(self.capture_id)

    @property
    def grid(self) -> Grid:
        return Grid(self.start, self.step, len(self.reflectance))

    @property
    def lab(self) -> list[float]:
        """Under D65 and the 10° observer."""
        return list(map(float, spectra_to_lab(self.reflectance, self.grid)))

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
