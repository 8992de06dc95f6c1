import pytest

from lims.refusals import Conflict, Refused
from lims.samples.models import Request
from lims.testing import services as bench
from lims.testing.queries import whole_sheet
from tests.exports import CONDITIONS
from tests.lims.staff import ABRASION, WASHING, api, browser, by_cell, cells


def inspect(lab, test, count, *seen):
    bench.add_stage(lab.technician, test, count)
    bench.enter_values(lab.technician, test, by_cell(test, seen))


def test_washing_has_one_change_and_the_six_fibres_of_its_adjacent_fabric(lab):
    fibres = ["Triacetate", "Cotton", "Polyamide", "Polyester", "Acrylic", "Viscose"]
    labels = [cell.label for cell in cells(lab.order(WASHING, adjacent="multifibre tv"))]
    assert labels == ["Change in colour", *(f"Staining: {fibre}" for fibre in fibres)]


def test_a_bad_condition_refuses_the_whole_registration(lab):
    with pytest.raises(Refused, match="Downward force: “nine” is not a number"):
        lab.register("Navy", "Red", force="nine")
    assert not Request.objects.exists()


def test_a_condition_out_of_tolerance_is_kept_and_becomes_a_deviation(lab, test):
    bench.record_conditions(lab.technician, test, CONDITIONS | {"wet_cloth_mass": "0.450"})
    assert whole_sheet(test).deviations == ["Wet pick-up was 80 %; the method asks for 95 to 100 %."]


def test_submitting_needs_the_conditions_of_the_cells_that_were_tested(lab, test):
    bench.record_conditions(lab.technician, test, {"conditioning": "4", "cloth_lot": "L-17"})
    with pytest.raises(Refused, match="first: Cloth mass, conditioned; Cloth mass, wet"):
        bench.submit(lab.technician, test)

    bench.enter_values(lab.technician, test, by_cell(test, ["not tested"] * 2))
    bench.submit(lab.technician, test)
    with pytest.raises(Conflict, match="is submitted"):
        bench.record_conditions(lab.technician, test, {"force": "9.1"})


def test_a_technician_cannot_type_a_grade_in_place_of_the_panel(lab, test):
    with pytest.raises(Refused, match="graded by the panel or the instrument"):
        bench.enter_values(lab.technician, test, by_cell(test, ["5"]))


def test_inspections_follow_the_schedule(lab):
    stages, count = lab.order(ABRASION).definition.stages, 0
    schedule = [count := stages.after(count) for _ in range(21)]
    assert [each // 1000 for each in schedule] == [
        1,
        2,
        3,
        4,
        5,
        6,
        *range(8, 21, 2),
        *range(25, 51, 5),
        60,
        70,
    ]


def test_a_broken_specimen_leaves_the_machine_and_an_unbroken_one_is_never_a_number(lab):
    test = lab.order(ABRASION, specimens="2")
    inspect(lab, test, "40,000", "intact", "intact")
    inspect(lab, test, "45000", "Broken", "intact")
    inspect(lab, test, "50 000", "intact")

    summary = api(lab.technician).get(f"/api/v1/tests/{test.pk}/").json()["summary"]
    assert len(cells(test)) == 5
    assert [(each["text"], each["number"], each["bound"]) for each in summary] == [
        ("40,000 rubs", 40_000, None),
        ("> 50,000 rubs", None, 50_000),
        ("40,000 rubs", 40_000, None),
    ]


def test_an_inspection_must_follow_a_finished_one_and_its_count_can_be_corrected(lab):
    test = lab.order(ABRASION, specimens="1")
    inspect(lab, test, "1000", "intact")
    with pytest.raises(Refused, match="more than 1,000 rubs"):
        bench.add_stage(lab.technician, test, "1000")
    bench.add_stage(lab.technician, test, "20000")
    with pytest.raises(Refused, match="no value yet"):
        bench.add_stage(lab.technician, test, "30000")

    bench.correct_last_stage(lab.technician, test, "2000", "A zero too many")
    bench.enter_values(lab.technician, test, by_cell(test, ["broken"]))
    assert [cell.stage for cell in cells(test)] == [1000, 2000]
    with pytest.raises(Conflict, match="Every specimen has ended"):
        bench.add_stage(lab.technician, test, "3000")


def test_a_specimen_marked_broken_by_mistake_rejoins_the_test(lab):
    test = lab.order(ABRASION, specimens="2")
    inspect(lab, test, "1000", "intact", "broken")
    inspect(lab, test, "2000", "intact")
    bench.enter_values(lab.technician, test, {cells(test)[1].pk: "intact"}, reason="Wrong holder")
    inspect(lab, test, "3000", "intact", "intact")

    assert whole_sheet(test).summaries[-1].text == "> 3,000 rubs"


@pytest.mark.parametrize("step", ["stage", "submit", ""])
def test_every_button_of_a_worksheet_saves_all_that_was_typed_even_if_its_own_step_is_refused(lab, step):
    test = lab.order(ABRASION, specimens="1")
    bench.add_stage(lab.technician, test, "1000")
    typed = {cells(test)[0].field: "Broken", "abradant_lot": "A-9", "count": "2000", "step": step}
    browser(lab.technician).post(test.get_absolute_url(), typed)

    test.refresh_from_db()
    assert (test.conditions["abradant_lot"], whole_sheet(test).summaries[-1].text) == ("A-9", "< 1,000 rubs")


def test_changing_a_condition_after_grading_needs_a_reason(lab, test):
    bench.record_conditions(lab.technician, test, {"force": "9.1"})
    lab.grade(test)
    bench.record_conditions(lab.technician, test, CONDITIONS)
    with pytest.raises(Refused, match="new specimens need a new test"):
        bench.record_conditions(lab.technician, test, {"cloth_lot": "Another"})
