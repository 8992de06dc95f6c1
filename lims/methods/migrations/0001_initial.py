from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Method",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=60)),
                ("version", models.PositiveIntegerField()),
                ("source", models.TextField(help_text="JSON.", verbose_name="definition")),
                (
                    "current",
                    models.BooleanField(default=True, help_text="New tests are ordered with this version."),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("code", "version"), name="distinct_method_versions"),
                    models.UniqueConstraint(
                        condition=models.Q(("current", True)), fields=("code",), name="one_current_version"
                    ),
                ],
            },
        ),
    ]
