import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.agreement import disagree, panel_grade
from analysis.fastness import GRADES


@pytest.mark.parametrize(
    ("grades", "expected"),
    [([], False), ([3], False), ([4, 4.5, 4], False), ([3.5, 4.5, 4], True), ([5, 1], True)],
)
def test_a_panel_disagrees_beyond_half_a_grade(grades, expected):
    assert disagree(grades) is expected


@pytest.mark.parametrize(
    ("grades", "expected"),
    [([4], 4), ([4.5, 1, 4], 4), ([4, 4.5], 4), ([3, 3.5, 4, 5], 3.5), ([3, 3, 4, 4], 3.5), ([3, 4.5], 3.5)],
)
def test_the_median_stands_and_a_tie_goes_to_the_worse_grade(grades, expected):
    assert panel_grade(grades) == expected


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(GRADES), min_size=1, max_size=8))
def test_the_panel_grade_is_a_step_within_the_grades_given(grades):
    assert panel_grade(grades) in GRADES
    assert min(grades) <= panel_grade(grades) <= max(grades)


def test_no_grades_give_no_panel_grade():
    with pytest.raises(ValueError, match="empty"):
        panel_grade([])
