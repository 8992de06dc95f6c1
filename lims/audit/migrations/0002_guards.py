"""Make the database itself refuse to change an audit entry, and give the trail its head."""

from django.db import migrations

REFUSE = "BEGIN SELECT RAISE(ABORT, 'Audit entries cannot be changed.'); END"


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]

    operations = [
        migrations.RunSQL(
            [
                f"CREATE TRIGGER audit_entry_no_update BEFORE UPDATE ON audit_entry {REFUSE}",
                f"CREATE TRIGGER audit_entry_no_delete BEFORE DELETE ON audit_entry {REFUSE}",
                # INSERT OR REPLACE removes the old row without firing the trigger for DELETE.
                "CREATE TRIGGER audit_entry_no_replace BEFORE INSERT ON audit_entry "
                f"WHEN NEW.number <= (SELECT max(number) FROM audit_entry) {REFUSE}",
                "INSERT INTO audit_head (number, digest) VALUES (0, '')",
            ]
        )
    ]
