import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("equipment", "0001_initial"),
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
                ("name", models.CharField(max_length=255)),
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
                (
                    "at",
                    models.DateTimeField(
                        help_text="For an upload, when it was uploaded.", verbose_name="made"
                    ),
                ),
                (
                    "uploaded",
                    models.BooleanField(
                        default=False, help_text="By a person, and not sent by a bench agent."
                    ),
                ),
                (
                    "settings",
                    models.JSONField(blank=True, default=dict, help_text="As the agent read them back."),
                ),
                ("simulated", models.BooleanField(default=False)),
                (
                    "barred",
                    models.CharField(blank=True, help_text="Why it cannot give a result.", max_length=200),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("unread", "Being read"),
                            ("read", "Read"),
                            ("unmapped", "Columns unknown"),
                            ("refused", "Refused"),
                        ],
                        default="unread",
                        max_length=10,
                    ),
                ),
                ("cause", models.TextField(blank=True, help_text="Why it was not read, or not placed.")),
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
                (
                    "details",
                    models.JSONField(blank=True, default=dict, help_text="What the file says of itself."),
                ),
                ("grams", models.FloatField(blank=True, null=True)),
                ("in_inbox", models.BooleanField(db_index=True, default=True)),
                (
                    "equipment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="captures",
                        to="equipment.equipment",
                    ),
                ),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="files.storedfile"
                    ),
                ),
                (
                    "operator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "preview",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="files.storedfile",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.CharField(max_length=60)),
                ("label", models.CharField(max_length=500)),
                ("superseded", models.BooleanField(default=False)),
                (
                    "cell",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="testing.cell",
                    ),
                ),
                (
                    "test",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attachments",
                        to="testing.test",
                    ),
                ),
                (
                    "capture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attachments",
                        to="captures.capture",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Layout",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("signature", models.CharField(max_length=64)),
                ("example", models.CharField(help_text="The file that it was made for.", max_length=255)),
                ("columns", models.JSONField()),
                ("forgotten", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("forgotten", False)), fields=("signature",), name="one_layout"
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="capture",
            name="layout",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="captures.layout"
            ),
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
                ("start", models.PositiveSmallIntegerField(blank=True, help_text="nm", null=True)),
                ("step", models.PositiveSmallIntegerField(blank=True, help_text="nm", null=True)),
                ("reflectance", models.JSONField(blank=True, default=list, help_text="Fractions.")),
                (
                    "given_lab",
                    models.JSONField(
                        blank=True, default=list, help_text="For a record that has no reflectance."
                    ),
                ),
                (
                    "viewing",
                    models.CharField(
                        blank=True, help_text="The illuminant and observer of its CIELAB.", max_length=20
                    ),
                ),
                ("swatch", models.CharField(max_length=7)),
                (
                    "specular",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("SCI", "Specular included (SCI)"),
                            ("SCE", "Specular excluded (SCE)"),
                            ("45/0", "Directional (45/0)"),
                        ],
                        max_length=4,
                    ),
                ),
                ("aperture", models.CharField(blank=True, max_length=40)),
                ("uv", models.CharField(blank=True, max_length=40, verbose_name="UV")),
                ("instrument", models.CharField(blank=True, max_length=200)),
                ("serial", models.CharField(blank=True, max_length=200)),
                ("measured_at", models.DateTimeField(blank=True, null=True)),
                ("simulated", models.BooleanField(default=False)),
                (
                    "barred",
                    models.CharField(blank=True, help_text="Why it cannot give a result.", max_length=200),
                ),
                (
                    "spare",
                    models.BooleanField(
                        default=False, help_text="The half of an SCI/SCE pair that the lab does not use."
                    ),
                ),
                (
                    "fingerprint",
                    models.CharField(
                        db_index=True,
                        help_text="The same in every file that holds it, by any name.",
                        max_length=32,
                    ),
                ),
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
