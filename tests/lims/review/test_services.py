import pytest

from lims.lab.services import edit_lab
from lims.refusals import Conflict, Forbidden, Refused, Stale
from lims.review.services import accept_agreeing, decide, send_back, verify
from lims.testing import services as bench
from lims.testing.queries import whole_sheet
from tests.exports import GRADES
from tests.lims.staff import cells


def results(test):
    return [(line.result_text, line.result and line.result.basis) for line in whole_sheet(test).lines]


def test_cells_within_half_a_grade_take_the_panels_value_and_the_rest_wait(lab, test):
    lab.ready_for_review(test, *[["4-5", "3-4", "2", "3"]] * 3)  # The instrument says 4-5, 4, 3, 2-3.

    assert accept_agreeing(lab.reviewer, test) == 3
    assert results(test) == [("4-5", "panel"), ("3-4", "panel"), ("", None), ("3", "panel")]
    with pytest.raises(Conflict, match="no result yet: Staining: Wet, Warp"):
        verify(lab.reviewer, test)
    with pytest.raises(Refused, match="Give a reason"):
        decide(lab.reviewer, test, cells(test)[2].pk, "2")


def test_an_override_needs_a_reason_and_survives_accepting_the_rest(lab, test):
    first = cells(lab.ready_for_review(test))[0].pk
    with pytest.raises(Refused, match="Give a reason"):
        decide(lab.reviewer, test, first, "4", reason="  ")
    decide(lab.reviewer, test, first, "4", reason="Loose fibre on the cloth")
    lab.verify(test)

    assert results(test)[:2] == [("4", "reviewer"), ("4", "panel")]
    with pytest.raises(Conflict, match="is verified"):
        decide(lab.reviewer, test, first, "5", reason="Second thoughts")


def test_with_no_panel_the_instrument_stands_and_tests_ordered_before_keep_theirs(lab, test):
    lab.adjust(panel_size=0)
    later = lab.order()
    with pytest.raises(Refused, match="no value yet"):
        lab.submit(later)
    lab.measure(later)
    lab.submit(later)

    assert results(lab.verify(later)) == [(grade, "formula") for grade in GRADES]
    assert (test.definition.panel_size, test.method.version, later.method.version) == (3, 1, 2)


def test_review_waits_for_the_panel_and_for_the_instrument(lab, test):
    lab.assign(test)
    lab.submit(test)
    with pytest.raises(Conflict, match="still grading"):
        accept_agreeing(lab.reviewer, test)
    lab.grade(test)
    with pytest.raises(Conflict, match="still being computed"):
        accept_agreeing(lab.reviewer, test)


def test_anyone_who_did_bench_work_is_barred_until_independent_review_is_off(lab, test):
    both = lab.hire("both", "technician", "reviewer")
    lab.measure(test, by=both)
    lab.submit(test)
    lab.grade(test)
    with pytest.raises(Forbidden, match="someone else must review"):
        accept_agreeing(both, test)

    edit_lab(lab.manager, {"independent_review": False})
    assert lab.verify(test, by=both).independent_review is False


def test_verifying_from_a_stale_page_is_refused_with_both_values(lab, test):
    first = cells(lab.ready_for_review(test))[0].pk
    accept_agreeing(lab.reviewer, test)
    decide(lab.hire("second", "reviewer"), test, first, "3", reason="Regraded")

    with pytest.raises(Stale, match="is now “3”; you saw “4-5”"):
        verify(lab.reviewer, test, seen={str(first): "4-5"})


def test_sending_back_withdraws_results_and_keeps_readings(lab, test):
    send_back(lab.signatory, lab.finish(test), "Wrong cloth lot")
    assert (test.state, test.verified_by, results(test)) == ("in_progress", None, [("", None)] * 4)

    bench.submit(lab.technician, test)
    assert [text for text, _ in results(lab.verify(test))] == GRADES


def test_sending_back_for_new_specimens_leaves_no_old_reading_to_report(lab):
    test = lab.finish(lab.order(force="9.1"))
    fresh = send_back(lab.reviewer, test, "Rub again", new_specimens=True)

    assert (test.state, fresh.state, fresh.sent_back) == ("cancelled", "planned", "Rub again")
    assert (fresh.conditions["force"], "cloth_lot" in fresh.conditions) == (9.1, False)
    assert not any(line.readings for line in whole_sheet(fresh).lines)
    assert lab.finish(fresh).state == "verified"
