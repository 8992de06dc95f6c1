import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import lims.equipment.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Equipment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="What the lab calls it.", max_length=80, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("spectrophotometer", "Spectrophotometer"),
                            ("camera", "Camera"),
                            ("oct", "OCT scanner"),
                            ("balance", "Balance"),
                            ("hygrometer", "Thermo-hygrometer"),
                            ("crockmeter", "Crockmeter"),
                            ("martindale", "Martindale"),
                            ("wash_tester", "Wash tester"),
                            ("other", "Other"),
                        ],
                        max_length=20,
                    ),
                ),
                ("model", models.CharField(blank=True, max_length=120, verbose_name="maker and model")),
                ("serial", models.CharField(blank=True, max_length=80, verbose_name="serial number")),
                ("calibrated_on", models.DateField(blank=True, null=True, verbose_name="last calibrated")),
                ("calibration_due", models.DateField(blank=True, null=True)),
                ("in_service", models.BooleanField(default=True)),
                (
                    "check_name",
                    models.CharField(
                        blank=True,
                        help_text="Such as: green tile, ΔE*ab.",
                        max_length=120,
                        verbose_name="routine check",
                    ),
                ),
                (
                    "check_days",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="1 is daily.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="days between checks",
                    ),
                ),
                ("check_low", models.FloatField(blank=True, null=True, verbose_name="lowest pass")),
                ("check_high", models.FloatField(blank=True, null=True, verbose_name="highest pass")),
                (
                    "paired_specular",
                    models.CharField(
                        choices=[("SCI", "Specular included (SCI)"), ("SCE", "Specular excluded (SCE)")],
                        default="SCI",
                        max_length=4,
                        verbose_name="of an SCI/SCE pair, use",
                    ),
                ),
                (
                    "unstated_specular",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("SCI", "Specular included (SCI)"),
                            ("SCE", "Specular excluded (SCE)"),
                            ("45/0", "Directional (45/0)"),
                        ],
                        help_text="Left empty, such a reading waits in the inbox.",
                        max_length=4,
                        verbose_name="if its file does not say, it is",
                    ),
                ),
                (
                    "unstated_viewing",
                    models.BooleanField(
                        default=False, verbose_name="CIELAB with no stated light is under D65/10°"
                    ),
                ),
                (
                    "bscan_spacing",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="between B-scans (µm)",
                    ),
                ),
                (
                    "depth_spacing",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="in depth (µm)",
                    ),
                ),
                (
                    "column_spacing",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="between columns (µm)",
                    ),
                ),
                (
                    "axes",
                    models.CharField(
                        blank=True,
                        choices=lims.equipment.models.axes_choices,
                        help_text="Axes and spacing serve where a file has none.",
                        max_length=40,
                    ),
                ),
                (
                    "token_digest",
                    models.CharField(blank=True, db_index=True, max_length=64, verbose_name="agent's token"),
                ),
            ],
            options={
                "verbose_name_plural": "equipment",
            },
        ),
        migrations.CreateModel(
            name="Climate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("arrival", models.CharField(help_text="The agent's key for it.", max_length=64)),
                ("at", models.DateTimeField()),
                ("temperature", models.FloatField(help_text="°C")),
                ("humidity", models.FloatField(help_text="% RH")),
                ("original", models.TextField()),
                ("simulated", models.BooleanField(default=False)),
                (
                    "equipment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="climate",
                        to="equipment.equipment",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["equipment", "at"], name="equipment_c_equipme_9b96e7_idx")],
                "constraints": [
                    models.UniqueConstraint(fields=("equipment", "arrival"), name="climate_arrives_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("name", models.CharField(max_length=120)),
                ("value", models.FloatField()),
                ("low", models.FloatField(blank=True, null=True)),
                ("high", models.FloatField(blank=True, null=True)),
                ("passed", models.BooleanField()),
                ("note", models.CharField(blank=True, max_length=300)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "equipment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="checks",
                        to="equipment.equipment",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["equipment", "at"], name="equipment_c_equipme_2abc5c_idx")],
            },
        ),
    ]
