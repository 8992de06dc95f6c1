import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lims.methods.rollups import Point, Scope, last_survived, worst
from lims.methods.values import SCALES, Kind, Value

STAGES = [30_000, 40_000, 45_000, 50_000]
STATES = {"+": "intact", "x": "broken", "-": "not tested"}


def lives(*specimens):
    """Each specimen is a string with a character for each of STAGES that it reached."""
    scale = SCALES["breakdown"]
    points = [
        Point({"Specimen": str(number)}, stage, scale.read(STATES[mark]))
        for number, marks in enumerate(specimens)
        for stage, mark in zip(STAGES, marks, strict=False)
    ]
    return list(last_survived(points, Scope("Breakdown", scale, "", "rubs")))


@pytest.mark.parametrize(
    ("specimens", "texts"),
    [
        (["+++x", "++++"], ["45,000", "> 50,000", "45,000"]),
        (["++++", "++++"], ["> 50,000", "> 50,000", "> 50,000"]),
        (["x", "++x"], ["< 30,000", "40,000", "< 30,000"]),
        (
            ["+-", "+++x"],
            ["> 30,000", "45,000", "> 30,000"],
        ),  # Withdrawn whole: it might have been the lowest.
        (["+-", "+x"], ["> 30,000", "30,000", "30,000"]),
        (["-", "+x"], ["Not tested", "30,000", "30,000"]),
    ],
)
def test_a_specimens_life_is_the_last_inspection_that_it_survived(specimens, texts):
    assert [summary.text.removesuffix(" rubs") for summary in lives(*specimens)] == texts


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.from_regex(r"\+{1,3}[+x]", fullmatch=True), min_size=1, max_size=5))
def test_a_count_is_a_number_only_if_a_specimen_broke_just_after_it(specimens):
    *_, lowest = lives(*specimens)
    broke_after = [STAGES[marks.index("x") - 1] for marks in specimens if "x" in marks]
    survived = [STAGES[marks.count("+") - 1] for marks in specimens]

    assert lowest.value.amount == min(survived)
    assert lowest.value.number == (min(survived) if min(survived) in broke_after else None)


def test_the_worst_grade_stands_and_a_cell_left_out_is_never_a_zero():
    values = [Value.of(4.5), Value.of(3), Value.of(4), Value(Kind.NOT_TESTED)]
    points = [
        Point({"State": state}, None, value)
        for state, value in zip(["Dry", "Dry", "Wet", "Wet"], values, strict=True)
    ]

    summaries = worst(points, Scope("Staining", SCALES["grey-scale"], "State", ""))
    assert [(each.label, each.text) for each in summaries] == [
        ("Staining, dry (worst)", "3"),
        ("Staining, wet (worst of the 1 graded)", "4"),
    ]
