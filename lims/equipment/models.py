from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from instruments.formats.volume_axes import AXES
from lims.audit.models import Record
from lims.lab.models import User


class Kind(models.TextChoices):
    SPECTROPHOTOMETER = "spectrophotometer"
    CAMERA = "camera"
    OCT = "oct", "OCT scanner"
    BALANCE = "balance"
    HYGROMETER = "hygrometer", "Thermo-hygrometer"
    CROCKMETER = "crockmeter"
    MARTINDALE = "martindale"
    WASH_TESTER = "wash_tester", "Wash tester"
    OTHER = "other"


MEASURING = (Kind.SPECTROPHOTOMETER, Kind.CAMERA, Kind.OCT, Kind.BALANCE)  # Those that measure a specimen.
CONNECTABLE = (*MEASURING, Kind.HYGROMETER)


class Specular(models.TextChoices):
    SCI = "SCI", "Specular included (SCI)"
    SCE = "SCE", "Specular excluded (SCE)"
    DIRECTIONAL = "45/0", "Directional (45/0)"


def axes_choices() -> list[tuple[str, str]]:
    return list(AXES.items())


def spacing_field(name: str) -> "models.FloatField[float | None, float | None]":
    limits = [MinValueValidator(0.01), MaxValueValidator(100_000)]
    return models.FloatField(f"{name} (µm)", null=True, blank=True, validators=limits)


class Equipment(Record):
    name = models.CharField(max_length=80, unique=True, help_text="What the lab calls it.")
    kind = models.CharField(max_length=20, choices=Kind)
    model = models.CharField("maker and model", max_length=120, blank=True)
    serial = models.CharField("serial number", max_length=80, blank=True)
    calibrated_on = models.DateField("last calibrated", null=True, blank=True)
    calibration_due = models.DateField(null=True, blank=True)
    in_service = models.BooleanField(default=True)

    check_name = models.CharField(
        "routine check", max_length=120, blank=True, help_text="Such as: green tile, ΔE*ab."
    )
    check_days = models.PositiveSmallIntegerField(
        "days between checks",
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="1 is daily.",
    )
    check_low = models.FloatField("lowest pass", null=True, blank=True)
    check_high = models.FloatField("highest pass", null=True, blank=True)

    paired_specular = models.CharField(
        "of an SCI/SCE pair, use", max_length=4, choices=Specular.choices[:2], default=Specular.SCI
    )
    unstated_specular = models.CharField(
        "if its file does not say, it is",
        max_length=4,
        choices=Specular,
        blank=True,
        help_text="Left empty, such a reading waits in the inbox.",
    )
    unstated_viewing = models.BooleanField("CIELAB with no stated light is under D65/10°", default=False)
    bscan_spacing = spacing_field("between B-scans")
    depth_spacing = spacing_field("in depth")
    column_spacing = spacing_field("between columns")
    axes = models.CharField(
        max_length=40,
        choices=axes_choices,
        blank=True,
        help_text="Axes and spacing serve where a file has none.",
    )

    token_digest = models.CharField("agent's token", max_length=64, blank=True, db_index=True)

    secret_fields = ("token_digest",)

    class Meta:
        verbose_name_plural = "equipment"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("equipment", args=[self.pk])

    def clean(self) -> None:
        if self.check_days and not self.check_name:
            raise ValidationError({"check_name": "Say what is checked."})
        if self.check_name and self.check_low is None and self.check_high is None:
            raise ValidationError({"check_high": "A check needs at least one limit."})
        if self.check_low is not None and self.check_high is not None and self.check_low > self.check_high:
            raise ValidationError({"check_high": "That is below the lowest pass."})
        if self.spacing is None and (self.bscan_spacing or self.depth_spacing or self.column_spacing):
            raise ValidationError({"bscan_spacing": "Give all three spacings, or none."})

    @property
    def connectable(self) -> bool:
        return self.kind in CONNECTABLE

    @property
    def spacing(self) -> tuple[float, float, float] | None:
        if self.bscan_spacing and self.depth_spacing and self.column_spacing:
            return self.bscan_spacing, self.depth_spacing, self.column_spacing
        return None

    @property
    def description(self) -> str:
        return ", ".join(filter(None, [self.name, self.model, self.serial and f"no. {self.serial}"]))


class Check(Record):
    """One routine check, with the limits that it was judged by."""

    equipment = models.ForeignKey(Equipment, models.PROTECT, related_name="checks")
    at = models.DateTimeField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=120)
    value = models.FloatField()
    low = models.FloatField(null=True, blank=True)
    high = models.FloatField(null=True, blank=True)
    passed = models.BooleanField()
    note = models.CharField(max_length=300, blank=True)

    class Meta:
        indexes = [models.Index(fields=["equipment", "at"])]

    def __str__(self) -> str:
        return f"{self.name} = {self.value:g}: {'passed' if self.passed else 'failed'}"

    @property
    def subject(self) -> str:
        return Equipment.key_of(self.equipment_id)


class Climate(Record):
    """One line of the climate log."""

    equipment = models.ForeignKey(Equipment, models.PROTECT, related_name="climate")
    arrival = models.CharField(max_length=64, help_text="The agent's key for it.")
    at = models.DateTimeField()
    temperature = models.FloatField(help_text="°C")
    humidity = models.FloatField(help_text="% RH")
    original = models.TextField()
    simulated = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["equipment", "arrival"], name="climate_arrives_once")]
        indexes = [models.Index(fields=["equipment", "at"])]

    def __str__(self) -> str:
        return f"{self.temperature:.1f} °C, {self.humidity:.1f} % RH"
