import pytest

from lims.panels.services import close_early, grade
from lims.refusals import Conflict, Forbidden, Refused
from lims.testing import services as bench
from lims.testing.models import Reading
from lims.testing.queries import whole_sheet
from tests.exports import GRADES
from tests.lims.staff import by_cell, cells


@pytest.fixture
def started(lab, test):
    bench.start(lab.technician, test)
    return test


@pytest.mark.parametrize(
    ("grades", "median"),
    [
        (["4", "4-5", "4"], "4"),
        (["4", "3", "4"], None),  # A whole grade apart: one more is called.
        (["4", "3", "4", "4"], "4"),
        (["4", "3", "4", "3-4"], "3-4"),  # The median is 3.75, and the tie goes to the worse.
        (["4", "3", "4", "3"], "3-4"),
        (["5", "1", "3", "1"], "2"),  # Only ever one more.
    ],
)
def test_a_panel_closes_on_its_median_after_at_most_one_further_assessor(lab, started, grades, median):
    lab.grade(started, *(["5", "5", "5", each] for each in grades))
    sheet = whole_sheet(started)
    assert (sheet.lines[3].median_text or None, sheet.open_panel is None) == (median, median is not None)


def test_a_closed_panel_takes_no_more_grades(lab, started):
    lab.grade(started)
    with pytest.raises(Conflict, match="has closed"):
        grade(lab.assessors[3], started, by_cell(started, GRADES))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("4.3", "“4.3” is not a grade"), ("", "needs a grade"), ("not tested", "needs a grade")],
)
def test_a_ballot_with_one_bad_grade_records_nothing(lab, started, typed, cause):
    with pytest.raises(Refused, match=f"Wet, Weft.*{cause}"):
        lab.grade(started, ["4", "4", "4", typed])
    assert not Reading.objects.exists()


def test_grading_twice_takes_one_seat_and_a_correction_keeps_the_original(lab, started):
    assessor, first = lab.assessors[0], cells(started)[0]
    for _ in range(3):
        grade(assessor, started, by_cell(started, GRADES))
    with pytest.raises(Refused, match="Give a reason"):
        grade(assessor, started, {first.pk: "4"})
    grade(assessor, started, {first.pk: "4"}, reason="Mistyped")

    assert started.panels.get().ballots.count() == 1
    assert list(first.readings.values_list("amount", "superseded")) == [(4.5, True), (4, False)]


def test_only_an_assessor_grades_and_only_a_test_that_has_started(lab, test):
    with pytest.raises(Forbidden, match="role of assessor"):
        grade(lab.manager, test, by_cell(test, GRADES))
    with pytest.raises(Conflict, match="is planned"):
        lab.grade(test)


def test_a_cell_that_is_left_out_is_not_put_to_the_panel(lab, started):
    bench.enter_values(lab.technician, started, by_cell(started, ["n/a", "Not tested"]))
    dry = {cell.pk: "4" for cell in cells(started)[:2]}
    grade(lab.assessors[0], started, dry)

    with pytest.raises(Conflict, match="not before the panel"):
        grade(lab.assessors[1], started, by_cell(started, GRADES))
    with pytest.raises(Conflict, match="graded without"):
        bench.enter_values(lab.technician, started, by_cell(started, [""]), reason="Tested after all")


def test_a_panel_closed_early_is_a_deviation(lab, started):
    lab.grade(started, GRADES, ["4"] * 4)
    close_early(lab.reviewer, started, "No third assessor today")

    sheet = whole_sheet(started)
    assert [line.median_text for line in sheet.lines] == ["4", "4", "3-4", "3"]
    assert sheet.deviations == ["The panel was closed with 2 of its 3 assessors."]


def test_leaving_a_cell_out_for_a_while_does_not_shrink_its_panel(lab, started):
    lab.grade(started, GRADES)
    bench.enter_values(lab.technician, started, by_cell(started, ["not tested"]), reason="Torn")
    grade(lab.assessors[1], started, {cell.pk: "4" for cell in cells(started)[:3]})
    with pytest.raises(Conflict, match="graded without"):
        bench.enter_values(lab.technician, started, by_cell(started, [""]), reason="Found")


def test_once_a_panel_has_disagreed_its_grades_stand(lab, started):
    lab.grade(started, GRADES, GRADES, ["1"] * 4)
    with pytest.raises(Conflict, match="your grades stand"):
        grade(lab.assessors[2], started, by_cell(started, GRADES), reason="Second thoughts")
