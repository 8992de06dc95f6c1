from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from lims.audit.models import Record
from lims.samples.search import SearchField


class Client(Record):
    name = models.CharField("client", max_length=200, unique=True)
    address = models.TextField(
        "client's address", max_length=500, validators=[MaxLengthValidator(500)], blank=True
    )
    search = SearchField("name")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("client", args=[self.pk])


class Request(Record):
    code = models.CharField(max_length=20, unique=True)
    client = models.ForeignKey(Client, models.PROTECT, null=True, related_name="requests")
    reference = models.CharField("client's reference", max_length=100, blank=True)
    received_on = models.DateField("received", default=timezone.localdate)
    due_on = models.DateField("due", null=True, blank=True)
    sampling = models.CharField(
        max_length=300, blank=True, help_text="If the lab took the samples: how, where and when."
    )
    search = SearchField("code", "reference")

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("request", args=[self.pk])

    def clean(self) -> None:
        if self.received_on > timezone.localdate():
            raise ValidationError({"received_on": "That day has not come yet."})
        if self.received_on.year < 2000:
            raise ValidationError({"received_on": "Check the year."})
        if self.due_on and self.due_on < self.received_on:
            raise ValidationError({"due_on": "That is before the samples were received."})

    @property
    def overdue(self) -> bool:
        return self.due_on is not None and self.due_on < timezone.localdate()


class Construction(models.TextChoices):
    WOVEN = "woven"
    KNITTED = "knitted"
    NONWOVEN = "nonwoven"
    PILE = "pile"
    COATED = "coated"


class Fabric(Record):
    name = models.CharField("fabric", max_length=200)
    construction = models.CharField(max_length=20, choices=Construction, blank=True)
    fibres = models.CharField("fibre content", max_length=200, blank=True)
    mass_per_area = models.FloatField(
        "mass (g/m²)", null=True, blank=True, validators=[MinValueValidator(2), MaxValueValidator(20_000)]
    )
    search = SearchField("name", "fibres")

    def __str__(self) -> str:
        return self.name

    @property
    def description(self) -> str:
        mass = f"{self.mass_per_area:g} g/m²" if self.mass_per_area else ""
        return ", ".join(filter(None, [self.get_construction_display(), self.fibres, mass]))


class Sample(Record):
    code = models.CharField(max_length=20, unique=True)
    request = models.ForeignKey(Request, models.PROTECT, related_name="samples")
    fabric = models.ForeignKey(Fabric, models.PROTECT, related_name="samples")
    colourway = models.CharField(max_length=120)
    condition = models.CharField("condition on receipt", max_length=300, default="Satisfactory")
    swatch = models.CharField(
        max_length=7, blank=True, help_text="sRGB, from a spectrum of the untested fabric."
    )
    simulated = models.BooleanField(default=False)
    search = SearchField("code", "colourway")

    def __str__(self) -> str:
        return f"{self.code} {self.colourway}"

    def get_absolute_url(self) -> str:
        return reverse("sample", args=[self.pk])
