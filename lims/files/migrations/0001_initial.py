from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="StoredFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sha256", models.CharField(max_length=64, unique=True, verbose_name="SHA-256")),
                (
                    "name",
                    models.CharField(help_text="What it was called when it first arrived.", max_length=255),
                ),
                ("size", models.BigIntegerField()),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
