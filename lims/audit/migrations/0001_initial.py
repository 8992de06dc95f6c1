from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Head",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField(default=0)),
                ("digest", models.CharField(default="", max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("number", models.BigIntegerField(primary_key=True, serialize=False)),
                (
                    "record",
                    models.CharField(
                        help_text="The record's model; empty if nothing changed.", max_length=60
                    ),
                ),
                ("record_id", models.BigIntegerField()),
                (
                    "subject",
                    models.CharField(help_text="The record whose history shows this entry.", max_length=80),
                ),
                (
                    "seal",
                    models.BigIntegerField(
                        help_text="The panel that must close before assessors see it.", null=True
                    ),
                ),
                (
                    "text",
                    models.TextField(help_text="JSON: when, who, what, why, and the old and new values."),
                ),
                ("digest", models.CharField(max_length=64)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["subject", "number"], name="audit_entry_subject_6ed547_idx"),
                    models.Index(
                        fields=["record", "record_id", "number"], name="audit_entry_record_80c36c_idx"
                    ),
                ],
            },
        ),
    ]
