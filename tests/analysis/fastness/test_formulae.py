import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.fastness import FORMULAE, GRADES, assess

# ΔE*ab between the chips of each step, from grade 5 down to grade 1.
A02_STEPS = [0, 0.8, 1.7, 2.5, 3.4, 4.8, 6.8, 9.6, 13.6]
A03_STEPS = [0, 2.2, 4.3, 6.0, 8.5, 12.0, 16.9, 24.0, 34.1]
WHITE, GREY = np.array([95.0, 0, 0]), np.array([41.2, 0, 0])

colours = st.tuples(st.floats(0, 100), st.floats(-120, 120), st.floats(-120, 120))


def lighter(colour, steps):
    return colour + np.multiply.outer(steps, [1, 0, 0])


@pytest.mark.parametrize(
    ("formula", "reference", "steps", "values"),
    [
        ("A04", WHITE, np.negative(A03_STEPS), [5, 4.49, 3.99, 3.50, 3.00, 2.50, 2.00, 1.49, 1]),
        ("A11", WHITE, np.negative(A03_STEPS), [4.95, 4.31, 3.81, 3.47, 3.05, 2.59, 2.11, 1.61, 1.03]),
        ("A05", GREY, A02_STEPS, [5, 4.53, 4.00, 3.53, 3.00, 2.50, 2.00, 1.50, 1]),
    ],
)
def test_each_step_of_the_grey_scale_gets_its_own_grade(formula, reference, steps, values):
    ratings = FORMULAE[formula].rate(reference, lighter(reference, steps))
    assert tuple(ratings.grade) == GRADES
    assert ratings.value == pytest.approx(values, abs=0.0051)


# The two tables below were worked from the formulae apart from this code. They are not official vectors.
@pytest.mark.parametrize(
    ("formula", "stain", "difference", "value", "grade"),
    [
        ("A04", (90, 6, -2), 5.6833, 3.5806, 3.5),
        ("A04", (88, -2, -10), 8.7188, 2.9601, 3),
        ("A04", (93, -1, 15), 8.5632, 2.9862, 3),
        ("A04", (70, 20, 5), 24.1061, 1.4854, 1.5),
        ("A11", (90, 6, -2), 5.2060, 3.0717, 3),
        ("A11", (88, -2, -10), 6.4275, 2.8067, 3),
        ("A11", (93, -1, 15), 6.0375, 2.8866, 3),
        ("A11", (70, 20, 5), 17.0824, 1.5267, 1.5),
    ],
)
def test_coloured_stains(formula, stain, difference, value, grade):
    result = assess(formula, (95, 0, 1), stain)
    assert (result.difference, result.value) == pytest.approx((difference, value), abs=5e-5)
    assert (result.formula, result.grade) == (f"ISO 105-{formula}", grade)


@pytest.mark.parametrize(
    ("reference", "tested", "difference", "value", "grade"),
    [
        ((35, 8, -40), (37, 5, -36), 2.6798, 3.4237, 3.5),
        ((45, 55, 2), (46.5, 52, -3), 4.4048, 2.6265, 2.5),
        ((80, 5, 70), (81, 4, 60), 3.8610, 2.8165, 3),
        ((20, 0.5, -1), (25, 1.5, 1), 5.4769, 2.3122, 2.5),
    ],
)
def test_changes_in_colour(reference, tested, difference, value, grade):
    result = assess("A05", reference, tested)
    assert (result.difference, result.value) == pytest.approx((difference, value), abs=5e-5)
    assert result.grade == grade


def test_change_in_colour_goes_by_the_table_where_rounding_would_differ():
    result = assess("A05", GREY, lighter(GREY, 4.07))
    assert result.value < 2.745
    assert result.grade == 3
    assert "table" in result.rule


def test_a_limit_of_the_table_belongs_to_the_worse_grade():
    limits = np.array([0.40, 1.25, 2.10, 2.95, 4.10, 5.80, 8.20, 11.60])
    rate = FORMULAE["A05"].rate
    assert tuple(rate(GREY, lighter(GREY, limits)).grade) == GRADES[1:]
    assert tuple(rate(GREY, lighter(GREY, limits - 0.001)).grade) == GRADES[:-1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("formula", FORMULAE)
class TestEveryFormula:
    @settings(derandomize=True, deadline=None, max_examples=60)
    @given(reference=colours, tested=colours)
    def test_any_pair_gets_a_grade_near_its_value(self, formula, reference, tested):
        result = assess(formula, reference, tested)
        assert result.grade in GRADES
        assert result.value == pytest.approx(result.grade, abs=0.28)
        assert assess(formula, reference, reference).grade == 5

    def test_a_darker_cloth_never_gets_a_better_grade(self, formula):
        grades = FORMULAE[formula].rate(WHITE, lighter(WHITE, np.linspace(0, -90, 2000))).grade
        assert (np.diff(grades) <= 0).all()

    def test_a_missing_colour_in_an_array_gets_no_grade(self, formula):
        assert np.isnan(FORMULAE[formula].rate(WHITE, [(np.nan, 0, 0)]).grade).all()

    @pytest.mark.parametrize("tested", [(np.nan, 0, 0), (90, np.inf, 0), (90, 0), [(90, 0, 0)] * 2])
    def test_an_assessment_takes_only_one_finite_colour(self, formula, tested):
        with pytest.raises(ValueError, match="three finite numbers"):
            assess(formula, WHITE, tested)


def test_an_unknown_formula_is_answered_with_the_known_ones():
    with pytest.raises(ValueError, match="A04, A05, A11"):
        assess("A03", WHITE, WHITE)
