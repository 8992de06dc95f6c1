from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("actor", models.CharField(max_length=60)),
                (
                    "queue",
                    models.CharField(choices=[("quick", "Quick"), ("training", "Training")], max_length=20),
                ),
                ("parameters", models.JSONField()),
                ("title", models.CharField(max_length=300)),
                (
                    "subject",
                    models.CharField(
                        db_index=True, help_text="The key of the record that it works for.", max_length=80
                    ),
                ),
                (
                    "seal",
                    models.BigIntegerField(
                        help_text="The panel that must close before assessors see the log.", null=True
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("attempt_limit", models.PositiveIntegerField()),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When it may next be claimed. While it runs, the end of its lease."
                    ),
                ),
                ("finished_at", models.DateTimeField(null=True)),
                ("log", models.TextField(default="")),
            ],
            options={
                "indexes": [
                    models.Index(fields=["state", "queue", "due_at"], name="jobs_job_state_a6e4e2_idx")
                ],
            },
        ),
    ]
