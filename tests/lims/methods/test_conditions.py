import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lims.methods.conditions import pick_up, read_count, read_number

seeded = settings(derandomize=True, max_examples=60)


@seeded
@given(st.integers(0, 999_999_999), st.sampled_from(["", ",", ".", " ", "'", "\u00a0", "\u202f"]))
def test_a_count_reads_the_same_with_any_thousands_separator(count, separator):
    assert read_count(f" {count:,} ".replace(",", separator)) == count


@seeded
@given(st.integers(0, 10**7), st.sampled_from(".,"))
def test_a_number_reads_the_same_with_either_decimal_mark(thousandths, mark):
    assert read_number(f"{thousandths // 1000}{mark}{thousandths % 1000:03}") == thousandths / 1000


@pytest.mark.parametrize("text", ["", "-1", "1,5", "50k", "> 50,000", "5,0000", "1e3", "0.500"])
def test_what_is_not_plainly_a_count_is_refused(text):
    with pytest.raises(ValueError, match="not a whole number"):
        read_count(text)


@pytest.mark.parametrize("text", ["nan", "inf", "-9", "9 N", "1,234.5", "1e9", "."])
def test_what_is_not_plainly_a_number_is_refused(text):
    with pytest.raises(ValueError, match="not a number"):
        read_number(text)


def test_pick_up_is_the_water_held_as_a_share_of_the_conditioned_mass():
    assert pick_up(0.400, 0.790) == 97.5
    for masses in [(0, 1), (0.5, 0.25)]:
        with pytest.raises(ValueError, match="wet cloth must weigh"):
            pick_up(*masses)
