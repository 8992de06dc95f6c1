from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from lims.captures.doubts import affected_by
from lims.captures.services import upload
from lims.equipment.models import Equipment
from lims.equipment.queries import bar
from lims.equipment.services import add_equipment, record_check
from lims.refusals import Conflict, Refused
from lims.review.services import verify
from lims.testing import services as bench
from tests.exports import record
from tests.lims.staff import browser

MORNING = datetime(2031, 3, 10, 7, 30, tzinfo=UTC)


@pytest.fixture
def clock(monkeypatch):
    def set_to(**later):
        monkeypatch.setattr(timezone, "now", lambda: MORNING + timedelta(**later))

    set_to()
    return set_to


def equipment(lab, kind="spectrophotometer", **record):
    checked = {"check_name": "Check", "check_days": 1, "check_low": 0, "check_high": 1}
    return add_equipment(lab.manager, Equipment(name=kind, kind=kind, **checked | record))


@pytest.mark.parametrize(
    ("details", "value", "hours", "cause"),
    [
        ({}, 1, 16, ""),  # A value on the limit passes, and lasts the day.
        ({}, 0, 17, "is overdue"),
        ({"check_days": 7}, 0.5, 6 * 24, ""),
        ({"check_days": 7}, 0.5, 7 * 24, "is overdue"),
        ({"check_days": None}, 0.5, 900, ""),
        ({}, -0.01, 1, "failed its check"),  # A limit of 0 is a limit.
        ({"calibration_due": date(2031, 3, 10)}, 0.5, 1, ""),
        ({"calibration_due": date(2031, 3, 9)}, 0.5, 1, "calibration"),
        ({"in_service": False}, 0.5, 1, "out of service"),
    ],
)
def test_when_equipment_cannot_give_a_result(lab, clock, details, value, hours, cause):
    checked = equipment(lab, **details)
    record_check(lab.technician, checked, value)
    found = bar(checked, MORNING + timedelta(hours=hours))
    assert (bool(found), cause in found) == (bool(cause), True)


def test_an_uploaded_file_is_known_by_its_serial_and_each_reading_judged_at_its_own_time(lab, clock):
    checked = equipment(lab, serial="1333")
    for hours, value in [(0, 0.5), (2, 9), (4, 0.5)]:
        clock(hours=hours)
        record_check(lab.technician, checked, value)
    clock(hours=6)
    stamped = "STD_INSTRUMENT_SERIAL_NO=1333\nSTD_DATETIME={:.0f}\n"
    content = "".join(
        record(f"At {hours}", 90) + stamped.format(MORNING.timestamp() + 3600 * hours) for hours in (1, 3, 5)
    )
    capture, _ = upload(lab.technician, "day.qtx", content.encode())

    assert (capture.equipment, [bool(each.barred) for each in capture.spectra.all()]) == (
        checked,
        [False, True, False],
    )


def test_a_test_names_its_machine_which_must_be_fit_for_use(lab, test):
    crockmeter = equipment(lab, "crockmeter")
    with pytest.raises(Refused, match="which machine"):
        lab.submit(test)
    with pytest.raises(Conflict, match="is overdue"):
        bench.use_machine(lab.technician, test, crockmeter)
    with pytest.raises(Refused, match="not run on a martindale"):
        bench.use_machine(lab.technician, test, equipment(lab, "martindale"))


@pytest.mark.parametrize("kind", ["crockmeter", "spectrophotometer"])
def test_a_failed_check_lists_the_tests_and_reports_since_the_last_good_one(lab, clock, kind):
    checked, tests = equipment(lab, kind), lab.register("Before", "Between", "Unused")
    for hours, test in [(0, tests[0]), (2, tests[1])]:
        clock(hours=hours)
        record_check(lab.technician, checked, 0.5)
        clock(hours=hours + 1)
        if kind == "crockmeter":
            bench.use_machine(lab.technician, test, checked)
        else:
            lab.spectrophotometer = checked
        report = lab.issue(lab.finish(test))
    clock(hours=5)
    failed = record_check(lab.technician, checked, 2)

    assert list(affected_by(failed)) == [tests[1]]
    client = browser(lab.reviewer)
    assert report.code in client.get(f"/checks/{failed.pk}/").text
    assert "Limit" in client.get(f"/equipment/{checked.pk}/checks.svg").text


def test_a_test_in_doubt_says_so_and_is_verified_only_with_a_reason(lab, test):
    crockmeter = equipment(lab, "crockmeter")
    record_check(lab.technician, crockmeter, 0.5)
    bench.use_machine(lab.technician, test, crockmeter)
    lab.ready_for_review(test)
    record_check(lab.technician, crockmeter, 2)

    assert "failed its next check" in browser(lab.reviewer).get(f"/tests/{test.pk}/review/").text
    with pytest.raises(Refused, match="as crockmeter failed its next check"):
        lab.verify(test)
    verify(lab.reviewer, test, reason="The weight was dropped after this test")
    assert test.state == "verified"


def test_an_upload_known_by_its_serial_is_read_with_that_instruments_settings(lab):
    equipment(lab, serial="1333", paired_specular="SCE")
    pair = (record("Cloth", 95, specular) + "STD_INSTRUMENT_SERIAL_NO=1333\n" for specular in ("SCI", "SCE"))
    capture, _ = upload(lab.technician, "pair.qtx", "".join(pair).encode())

    assert list(capture.spectra.values_list("specular", "spare")) == [("SCI", True), ("SCE", False)]
