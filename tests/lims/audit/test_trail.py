import hmac
import json

import pytest
from django.conf import settings
from django.db import DatabaseError, connection, transaction

from lims.audit.chain import head
from lims.audit.history import Change, acts
from lims.audit.models import Entry
from lims.audit.trail import audited
from lims.desk.proof import faults
from lims.refusals import Refused, Stale
from lims.samples.models import Sample
from lims.samples.services import correct


def test_an_entry_says_who_when_what_and_why(lab, test):
    correct(lab.technician, test.sample, {"colourway": "Ink"}, "Mislabelled by the mill")

    [act] = acts([Entry.objects.latest("number")])
    assert (act.who, act.action, act.why) == (
        "Technician (technician)",
        "Corrected the sample",
        "Mislabelled by the mill",
    )
    assert act.at.utcoffset().total_seconds() == 0
    assert act.lines[0].changes == [Change("Colourway", "Navy", "Ink")]


def test_entries_are_numbered_without_gaps_and_chained_by_a_keyed_hash(lab, test):
    key, previous = settings.FOLDER.trail_key.read_bytes(), ""
    for number, entry in enumerate(Entry.objects.order_by("number"), start=1):
        columns = [previous, number, entry.record, entry.record_id, entry.subject, entry.seal, entry.text]
        stored = "\n".join(map(str, columns))
        assert entry.digest == hmac.new(key, stored.encode(), "sha256").hexdigest()
        previous = entry.digest
    assert (head().number, head().digest) == (number, previous)


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE audit_entry SET text = '{}' WHERE number = 1",
        "DELETE FROM audit_entry WHERE number = 1",
        "DELETE FROM audit_entry",
        "INSERT OR REPLACE INTO audit_entry SELECT * FROM audit_entry WHERE number = 1",
    ],
)
def test_the_database_refuses_to_change_an_entry(lab, sql):
    with pytest.raises(DatabaseError, match="cannot be changed"), transaction.atomic():
        connection.cursor().execute(sql)


@pytest.mark.parametrize(
    "write",
    [
        lambda sample: sample.save(),
        lambda sample: sample.delete(),
        lambda sample: Sample.objects.update(colourway="Ink"),
        lambda sample: Sample.objects.all().delete(),
        lambda sample: sample.tests.update(state="verified"),
        lambda sample: Sample.objects.create(colourway="Ink"),
    ],
)
def test_nothing_goes_round_the_write_path(test, write):
    with pytest.raises(RuntimeError, match="written only through"):
        write(test.sample)


def test_a_refused_write_leaves_neither_change_nor_entry(lab, test):
    before = head()

    def write_and_fail():
        with audited(lab.technician, "Tried") as trail:
            trail.update(test.sample, colourway="Ink")
            trail.update(test.sample, condition="x" * 301)

    with pytest.raises(Refused, match="Condition on receipt"):
        write_and_fail()
    assert (Sample.objects.get().colourway, head()) == ("Navy", before)


def test_a_stale_edit_is_refused_with_both_values(lab, test):
    seen = {"colourway": "Navy"}
    correct(lab.manager, Sample.objects.get(), {"colourway": "Ink"}, "A slip", seen=seen)

    with pytest.raises(Stale, match="Colourway is now “Ink”; you entered “Midnight”"):
        correct(lab.technician, test.sample, {"colourway": "Midnight"}, "A slip", seen=seen)


def test_a_stale_page_does_not_undo_a_field_that_its_user_left_alone(lab, test):
    seen = {"colourway": "Navy", "condition": "Satisfactory"}
    correct(lab.manager, Sample.objects.get(), seen | {"colourway": "Ink"}, "A slip", seen=seen)
    correct(lab.technician, test.sample, seen | {"condition": "Creased"}, "A slip", seen=seen)

    assert Sample.objects.values_list("colourway", "condition").get() == ("Ink", "Creased")


def test_no_password_hash_enters_the_trail(lab):
    texts = [json.loads(text) for text in Entry.objects.values_list("text", flat=True)]
    assert any("password" in text.get("new", {}) for text in texts)
    assert lab.technician.password not in json.dumps(texts)


def test_a_whole_job_leaves_nothing_for_verify_to_find(lab, test, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        lab.issue(lab.finish(test))
    assert list(faults({})) == []
