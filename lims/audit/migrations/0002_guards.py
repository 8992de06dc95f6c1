from django.db import migrations

from lims.audit.guards import GUARDS


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]

    operations = [
        migrations.RunSQL([*GUARDS.values(), "INSERT INTO audit_head (number, digest) VALUES (0, '')"])
    ]
