"""The triggers by which the database itself refuses to change an audit entry."""

_WHEN = {
    "audit_entry_no_update": "BEFORE UPDATE ON audit_entry",
    "audit_entry_no_delete": "BEFORE DELETE ON audit_entry",
    # INSERT OR REPLACE removes the old row without firing the trigger for DELETE.
    "audit_entry_no_replace": "BEFORE INSERT ON audit_entry "
    "WHEN NEW.number <= (SELECT max(number) FROM audit_entry)",
}
GUARDS = {
    name: f"CREATE TRIGGER {name} {when} BEGIN SELECT RAISE(ABORT, 'Audit entries cannot be changed.'); END"
    for name, when in _WHEN.items()
}
