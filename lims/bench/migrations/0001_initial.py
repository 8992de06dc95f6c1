import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("captures", "0001_initial"),
        ("equipment", "0001_initial"),
        ("testing", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "equipment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="link",
                        serialize=False,
                        to="equipment.equipment",
                    ),
                ),
                ("seen_at", models.DateTimeField()),
                ("adapter", models.CharField(max_length=100)),
                ("simulated", models.BooleanField()),
                ("armable", models.BooleanField(help_text="It can be worked from its own panel.")),
                ("ready", models.BooleanField()),
                ("message", models.TextField()),
                ("spooled", models.PositiveIntegerField(help_text="Captures that it has yet to deliver.")),
                ("steps", models.JSONField()),
                (
                    "heard",
                    models.BigIntegerField(help_text="The arming that it was last told of.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Arming",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.CharField(blank=True, max_length=60)),
                ("label", models.CharField(max_length=1000)),
                ("specimen", models.JSONField(blank=True, default=dict)),
                ("at", models.DateTimeField()),
                ("expires_at", models.DateTimeField(db_index=True, verbose_name="expires")),
                ("outcome", models.TextField(blank=True)),
                ("ended", models.BooleanField(default=False)),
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
                        related_name="armings",
                        to="equipment.equipment",
                    ),
                ),
                (
                    "test",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="testing.test"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Command",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.CharField(blank=True, max_length=60)),
                ("label", models.CharField(max_length=1000)),
                ("specimen", models.JSONField(blank=True, default=dict)),
                ("at", models.DateTimeField()),
                ("expires_at", models.DateTimeField(db_index=True, verbose_name="expires")),
                ("outcome", models.TextField(blank=True)),
                ("action", models.CharField(max_length=100)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("taken", "Taken"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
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
                        related_name="commands",
                        to="equipment.equipment",
                    ),
                ),
                (
                    "test",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="testing.test",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Arrival",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("agent_key", models.CharField(max_length=64)),
                (
                    "arming",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="arrivals",
                        to="bench.arming",
                    ),
                ),
                (
                    "capture",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="arrival",
                        to="captures.capture",
                    ),
                ),
                (
                    "equipment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="equipment.equipment",
                    ),
                ),
                (
                    "command",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bench.command",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="arming",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended", False)), fields=("equipment",), name="one_arming"
            ),
        ),
        migrations.AddConstraint(
            model_name="arrival",
            constraint=models.UniqueConstraint(fields=("equipment", "agent_key"), name="arrives_once"),
        ),
    ]
