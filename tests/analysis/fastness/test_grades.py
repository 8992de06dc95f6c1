import pytest

from analysis.fastness import GRADES, format_grade, parse_grade
from analysis.fastness.grades import nearest_half_step


@pytest.mark.parametrize(
    "text", ["4-5", "4/5", "4.5", "4,5", "4.50", "4–5", "4−5", " 4 - 5 ", "5-4", "４－５", "４．５"]
)
def test_every_spelling_of_a_half_step_is_read(text):
    assert parse_grade(text) == 4.5


@pytest.mark.parametrize("text", ["4", "4.0", "4,0", "\t4\n", "４"])
def test_every_spelling_of_a_whole_step_is_read(text):
    assert parse_grade(text) == 4


@pytest.mark.parametrize(
    "text", ["4.3", "4.05", "3-5", "4-4", "0", "6", "5.5", "5-6", "0-1", "45", "4 5", "-4", "nan", "4e0", ""]
)
def test_anything_else_is_refused_with_an_example(text):
    with pytest.raises(ValueError, match="from 1 to 5, such as 4, 4-5"):
        parse_grade(text)


def test_grades_are_written_as_iso_writes_them_and_read_back():
    written = ["5", "4-5", "4", "3-4", "3", "2-3", "2", "1-2", "1"]
    assert [format_grade(grade) for grade in GRADES] == written
    assert tuple(map(parse_grade, written)) == GRADES


@pytest.mark.parametrize("value", [4.3, 0.5, 5.5, float("nan")])
def test_a_value_between_steps_is_not_written_as_a_grade(value):
    with pytest.raises(ValueError, match="half step"):
        format_grade(value)


@pytest.mark.parametrize("grade", GRADES[:-1])
def test_a_band_begins_where_two_decimals_reach_the_quarter(grade):
    assert nearest_half_step([grade - 0.25, grade - 0.255]).tolist() == [grade, grade]
    assert nearest_half_step(grade - 0.2551) == grade - 0.5
