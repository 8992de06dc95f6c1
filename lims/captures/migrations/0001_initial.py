import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("files", "0001_initial"),
        ("samples", "0001_initial"),
        ("testing", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Capture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(verbose_name="uploaded")),
                (
                    "refusals",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="The name, place and cause of each damaged record.",
                    ),
                ),
                (
                    "cautions",
                    models.JSONField(blank=True, default=list, help_text="Doubts about the file as a whole."),
                ),
                ("simulated", models.BooleanField(default=False)),
                (
                    "file",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="files.storedfile"
                    ),
                ),
                (
                    "operator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Spectrum",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                ("place", models.CharField(blank=True, max_length=40)),
                ("start", models.PositiveSmallIntegerField(help_text="nm")),
                ("step", models.PositiveSmallIntegerField(help_text="nm")),
                ("reflectance", models.JSONField(help_text="Fractions.")),
                ("swatch", models.CharField(max_length=7)),
                (
                    "specular",
                    models.CharField(
                        blank=True,
                        choices=[("SCI", "Specular included (SCI)"), ("SCE", "Specular excluded (SCE)")],
                        max_length=3,
                    ),
                ),
                ("aperture", models.CharField(blank=True, max_length=40)),
                ("uv", models.CharField(blank=True, max_length=40, verbose_name="UV")),
                ("instrument", models.CharField(blank=True, max_length=200)),
                ("serial", models.CharField(blank=True, max_length=200)),
                ("measured_at", models.DateTimeField(blank=True, null=True)),
                ("simulated", models.BooleanField(default=False)),
                (
                    "capture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="spectra",
                        to="captures.capture",
                    ),
                ),
                (
                    "specular_confirmed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "spectra",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Shade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("superseded", models.BooleanField(default=False)),
                (
                    "sample",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="shades",
                        to="samples.sample",
                    ),
                ),
                (
                    "spectrum",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="shades",
                        to="captures.spectrum",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "side",
                    models.CharField(
                        choices=[("reference", "Reference"), ("tested", "Tested")], max_length=10
                    ),
                ),
                ("superseded", models.BooleanField(default=False)),
                (
                    "cell",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to="testing.cell",
                    ),
                ),
                (
                    "spectrum",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to="captures.spectrum",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
