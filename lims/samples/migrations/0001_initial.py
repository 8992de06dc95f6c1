import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import lims.samples.search


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Client",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True, verbose_name="client")),
                (
                    "address",
                    models.TextField(
                        blank=True,
                        max_length=500,
                        validators=[django.core.validators.MaxLengthValidator(500)],
                        verbose_name="client's address",
                    ),
                ),
                ("search", lims.samples.search.SearchField("name")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Fabric",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="fabric")),
                (
                    "construction",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("woven", "Woven"),
                            ("knitted", "Knitted"),
                            ("nonwoven", "Nonwoven"),
                            ("pile", "Pile"),
                            ("coated", "Coated"),
                        ],
                        max_length=20,
                    ),
                ),
                ("fibres", models.CharField(blank=True, max_length=200, verbose_name="fibre content")),
                (
                    "mass_per_area",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(20000),
                        ],
                        verbose_name="mass (g/m²)",
                    ),
                ),
                ("search", lims.samples.search.SearchField("name", "fibres")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Request",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=20, unique=True)),
                (
                    "reference",
                    models.CharField(blank=True, max_length=100, verbose_name="client's reference"),
                ),
                (
                    "received_on",
                    models.DateField(default=django.utils.timezone.localdate, verbose_name="received"),
                ),
                ("due_on", models.DateField(blank=True, null=True, verbose_name="due")),
                (
                    "sampling",
                    models.CharField(
                        blank=True,
                        help_text="If the lab took the samples: how, where and when.",
                        max_length=300,
                    ),
                ),
                ("search", lims.samples.search.SearchField("code", "reference")),
                (
                    "client",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="requests",
                        to="samples.client",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=20, unique=True)),
                ("colourway", models.CharField(max_length=120)),
                (
                    "condition",
                    models.CharField(
                        default="Satisfactory", max_length=300, verbose_name="condition on receipt"
                    ),
                ),
                (
                    "swatch",
                    models.CharField(
                        blank=True, help_text="sRGB, from a spectrum of the untested fabric.", max_length=7
                    ),
                ),
                ("simulated", models.BooleanField(default=False)),
                ("search", lims.samples.search.SearchField("code", "colourway")),
                (
                    "fabric",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="samples",
                        to="samples.fabric",
                    ),
                ),
                (
                    "request",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="samples",
                        to="samples.request",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
