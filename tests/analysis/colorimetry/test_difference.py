import colour
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.colorimetry import delta_e_94, delta_e_2000, delta_e_ab, delta_e_cmc, lab_to_lch

# Sharma, Wu and Dalal (2005), "The CIEDE2000 color-difference formula: implementation notes,
# supplementary test data, and mathematical observations", table 1.
SHARMA = [
    ((50, 2.6772, -79.7751), (50, 0, -82.7485), 2.0425),
    ((50, 3.1571, -77.2803), (50, 0, -82.7485), 2.8615),
    ((50, 2.8361, -74.02), (50, 0, -82.7485), 3.4412),
    ((50, -1.3802, -84.2814), (50, 0, -82.7485), 1.0000),
    ((50, -1.1848, -84.8006), (50, 0, -82.7485), 1.0000),
    ((50, -0.9009, -85.5211), (50, 0, -82.7485), 1.0000),
    ((50, 0, 0), (50, -1, 2), 2.3669),
    ((50, -1, 2), (50, 0, 0), 2.3669),
    ((50, 2.49, -0.001), (50, -2.49, 0.0009), 7.1792),
    ((50, 2.49, -0.001), (50, -2.49, 0.001), 7.1792),
    ((50, 2.49, -0.001), (50, -2.49, 0.0011), 7.2195),
    ((50, 2.49, -0.001), (50, -2.49, 0.0012), 7.2195),
    ((50, -0.001, 2.49), (50, 0.0009, -2.49), 4.8045),
    ((50, -0.001, 2.49), (50, 0.001, -2.49), 4.8045),
    ((50, -0.001, 2.49), (50, 0.0011, -2.49), 4.7461),
    ((50, 2.5, 0), (50, 0, -2.5), 4.3065),
    ((50, 2.5, 0), (73, 25, -18), 27.1492),
    ((50, 2.5, 0), (61, -5, 29), 22.8977),
    ((50, 2.5, 0), (56, -27, -3), 31.9030),
    ((50, 2.5, 0), (58, 24, 15), 19.4535),
    ((50, 2.5, 0), (50, 3.1736, 0.5854), 1.0000),
    ((50, 2.5, 0), (50, 3.2972, 0), 1.0000),
    ((50, 2.5, 0), (50, 1.8634, 0.5757), 1.0000),
    ((50, 2.5, 0), (50, 3.2592, 0.335), 1.0000),
    ((60.2574, -34.0099, 36.2677), (60.4626, -34.1751, 39.4387), 1.2644),
    ((63.0109, -31.0961, -5.8663), (62.8187, -29.7946, -4.0864), 1.2630),
    ((61.2901, 3.7196, -5.3901), (61.4292, 2.248, -4.962), 1.8731),
    ((35.0831, -44.1164, 3.7933), (35.0232, -40.0716, 1.5901), 1.8645),
    ((22.7233, 20.0904, -46.694), (23.0331, 14.973, -42.5619), 2.0373),
    ((36.4612, 47.858, 18.3852), (36.2715, 50.5065, 21.2231), 1.4146),
    ((90.8027, -2.0831, 1.441), (91.1528, -1.6435, 0.0447), 1.4441),
    ((90.9257, -0.5406, -0.9208), (88.6381, -0.8985, -0.7239), 1.5381),
    ((6.7747, -0.2908, -2.4247), (5.8714, -0.0985, -2.2286), 0.6377),
    ((2.0776, 0.0795, -1.135), (0.9033, -0.0636, -0.5514), 0.9082),
]

REFERENCES, TESTED = np.random.default_rng(1).uniform((0, -100, -100), (100, 100, 100), size=(2, 500, 3))
colours = st.tuples(st.floats(0, 100), st.floats(-120, 120), st.floats(-120, 120))


@pytest.mark.parametrize(("one", "other", "published"), SHARMA)
def test_ciede2000_gives_the_published_difference_both_ways(one, other, published):
    assert delta_e_2000(one, other) == pytest.approx(published, abs=5e-5)
    assert delta_e_2000(other, one) == pytest.approx(published, abs=5e-5)


@pytest.mark.parametrize(
    ("formula", "options", "method", "their_options"),
    [
        (delta_e_ab, {}, "CIE 1976", {}),
        (delta_e_cmc, {}, "CMC", {"l": 2, "c": 1}),
        (delta_e_cmc, {"l": 1.4, "c": 1.2}, "CMC", {"l": 1.4, "c": 1.2}),
        (delta_e_94, {}, "CIE 1994", {}),
        (delta_e_94, {"textiles": True}, "CIE 1994", {"textiles": True}),
        (delta_e_2000, {}, "CIE 2000", {}),
        (delta_e_2000, {"k_l": 2}, "CIE 2000", {"textiles": True}),
    ],
)
def test_differences_match_colour_science(formula, options, method, their_options):
    expected = colour.delta_E(REFERENCES, TESTED, method=method, **their_options)
    assert formula(REFERENCES, TESTED, **options) == pytest.approx(expected)


def test_cmc_takes_its_weights_from_the_reference():
    assert delta_e_cmc((35, 8, -40), (37, 5, -36)) == pytest.approx(2.8167, abs=5e-5)
    assert delta_e_cmc((37, 5, -36), (35, 8, -40)) == pytest.approx(2.9133, abs=5e-5)
    assert delta_e_cmc((45, 55, 2), (46.5, 52, -3)) == pytest.approx(3.0646, abs=5e-5)


def test_lch_matches_colour_science():
    assert lab_to_lch(TESTED) == pytest.approx(colour.Lab_to_LCHab(TESTED))


@pytest.mark.parametrize("formula", [delta_e_ab, delta_e_cmc, delta_e_94, delta_e_2000])
class TestEveryFormula:
    def test_one_reference_serves_many_batches(self, formula):
        one_by_one = [formula(REFERENCES[0], batch) for batch in TESTED[:6]]
        assert formula(REFERENCES[0], TESTED[:6].reshape(2, 3, 3)).ravel() == pytest.approx(one_by_one)

    @settings(derandomize=True, deadline=None, max_examples=50)
    @given(one=colours, other=colours)
    def test_a_difference_is_finite_and_zero_for_a_match(self, formula, one, other):
        assert 0 <= formula(one, other) < np.inf
        assert formula(one, one) == 0

    def test_two_coordinates_are_not_a_colour(self, formula):
        with pytest.raises(ValueError, match="three coordinates"):
            formula((50, 0), (50, 1))
