"""Changes a real lab's folder behind Tenter's back, and asks the command."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.served import Served, ok, tenter

LAST_ENTRY = "FROM audit_entry ORDER BY number DESC LIMIT 1"
UNGUARD = "DROP TRIGGER audit_entry_no_update; DROP TRIGGER audit_entry_no_delete;"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    server = Served(tmp_path_factory.mktemp("verify") / "lab", "--demo")
    server.stop()
    return server.folder


@pytest.fixture
def folder(demo, tmp_path):
    return shutil.copytree(demo, tmp_path / "lab")


def sql(folder, script):
    """Run it, then put back any trigger that it dropped, as someone covering their tracks would."""
    with closing(sqlite3.connect(folder / "lab.sqlite3")) as database:
        triggers = [
            text for (text,) in database.execute("SELECT sql FROM sqlite_master WHERE type = 'trigger'")
        ]
        database.executescript(script)
        for text in triggers:
            database.execute(text.replace("TRIGGER", "TRIGGER IF NOT EXISTS"))


def findings(folder, *options):
    process = tenter("verify", "--data", folder, *options)
    assert (process.returncode, process.stderr) == (1, "")
    return process.stdout


def cut_the_tail(folder):
    """Undo the lab's last act so neatly that the database agrees with itself."""
    sql(
        folder,
        f"""{UNGUARD}
        DELETE FROM testing_reading WHERE id = (SELECT record_id {LAST_ENTRY});
        DELETE FROM audit_entry WHERE number = (SELECT number {LAST_ENTRY});
        UPDATE audit_head SET (number, digest) = (SELECT number, digest {LAST_ENTRY})
        """,
    )


def test_an_untouched_lab_passes(folder):
    process = tenter("verify", "--data", folder)
    assert (process.returncode, process.stdout[:3]) == (0, "OK:")


@pytest.mark.parametrize(
    ("script", "named"),
    [
        (
            "UPDATE testing_result SET amount = 5 WHERE id = 1",
            r"Result 1 \(Staining: Dry, Warp.*amount is 5.0, but the trail says 4.0",
        ),
        ("UPDATE testing_reading SET amount = 'good' WHERE id = 2", r"Reading 2 .*amount is \"good\""),
        ("UPDATE testing_reading SET superseded = 2 WHERE id = 5", r'Reading 5 .*superseded is "2"'),
        ("UPDATE testing_panel SET closed_at = 'x' WHERE closed_at IS NULL", "Panel .*closed_at is"),
        ("CREATE TRIGGER mine AFTER INSERT ON testing_result BEGIN SELECT 1; END", "trigger mine was"),
        ("DELETE FROM testing_reading WHERE id = 3", r"Reading 3 .* was deleted"),
        (
            "INSERT INTO samples_client (id, name, address, search) VALUES (90, 'x', '', 'x')",
            "Client 90 is not in the trail",
        ),
        ("UPDATE lab_user SET password = 'x' WHERE id = 1", r"User 1 .*password was replaced"),
        (
            f"{UNGUARD} UPDATE audit_entry SET text = replace(text, 'Demo', 'My') WHERE number = 5",
            "Audit entry 5 was altered",
        ),
        (
            f"{UNGUARD} UPDATE audit_entry SET subject = 'hidden' WHERE number = 6",
            "Audit entry 6 was altered",
        ),
        (f"{UNGUARD} UPDATE audit_entry SET text = 'not JSON' WHERE number = 7", "Audit entry 7 was altered"),
        (f"{UNGUARD} DELETE FROM audit_entry WHERE number IN (8, 9)", "Audit entries 8 to 9 are missing"),
    ],
)
def test_a_change_to_the_database_is_named(folder, script, named):
    sql(folder, script)
    assert re.search(named, findings(folder))


def test_a_removed_guard_is_named(folder):
    with closing(sqlite3.connect(folder / "lab.sqlite3")) as database:
        database.execute("DROP TRIGGER audit_entry_no_delete")
    assert "audit_entry_no_delete was removed" in findings(folder)


def test_changed_and_missing_files_are_named(folder):
    files = {path: path.read_bytes() for path in folder.glob("files/*/*")}
    report = next(path for path, content in files.items() if content.startswith(b"%PDF"))
    report.write_bytes(files.pop(report) + b" ")
    next(iter(files)).unlink()

    found = findings(folder)
    assert re.search(r"TR\d\d-0001.pdf .* was changed", found)
    assert re.search(r"simulated.qtx .* is missing", found)


def test_a_cut_tail_is_found_even_after_the_lab_has_worked_on(folder):
    cut_the_tail(folder)
    assert "The trail was cut" in findings(folder)

    assert tenter("password", "manager", "--data", folder).returncode == 0
    assert "The trail was cut or rewritten" in findings(folder)


def test_a_head_noted_elsewhere_finds_a_cut_when_the_copy_was_replaced_too(folder):
    noted = tenter("verify", "--data", folder).stdout.split("Head: ")[1].strip()
    cut_the_tail(folder)
    (folder / "keys" / "trail.head").unlink()
    assert "copy of the trail's head" in findings(folder)

    tenter("password", "manager", "--data", folder)
    assert "--head" in findings(folder, "--head", noted)


def test_an_honest_edit_does_not_launder_a_change_made_before_it(folder, serve):
    sql(folder, "UPDATE samples_sample SET colourway = 'Ink' WHERE id = 1")
    server = serve()
    technician = server.api("technician", server.demo_password)
    ok(technician.patch("samples/1/", json={"colourway": "Midnight", "reason": "A slip"}))

    assert 'colourway was "Ink", but the trail says "Navy"' in findings(folder)


@pytest.mark.parametrize("command", [["verify"], ["serve", "--port", "0"]])
def test_a_missing_key_is_an_error_and_is_not_made_anew(folder, command):
    (folder / "keys" / "trail.key").unlink()
    process = tenter(*command, "--data", folder)

    assert (process.returncode, "trail.key, is missing" in process.stderr) == (1, True)
    assert not (folder / "keys" / "trail.key").exists()


def test_a_folder_with_no_lab_is_refused_and_left_alone(tmp_path):
    process = tenter("verify", "--data", tmp_path)
    assert (process.returncode, "There is no lab" in process.stderr, list(tmp_path.iterdir())) == (
        1,
        True,
        [],
    )
