import colour
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.colorimetry import (
    Grid,
    spectra_to_hex,
    spectra_to_lab,
    spectra_to_srgb,
    spectra_to_xyz,
    tristimulus_weights,
    white_point,
    xyz_to_lab,
)
from analysis.colorimetry.derivation import derive
from analysis.colorimetry.weights import TABLE

pytestmark = pytest.mark.filterwarnings("ignore::colour.utilities.ColourRuntimeWarning")

VISIBLE = Grid(400, 10, 31)
OBSERVERS = {10: "CIE 1964 10 Degree Standard Observer", 2: "CIE 1931 2 Degree Standard Observer"}


def wavy(grid):
    return 0.45 + 0.3 * np.sin(grid.wavelengths / 37) + 0.1 * np.cos(grid.wavelengths / 11)


def xyz_by_colour_science(reflectance, grid, illuminant="D65", observer=10):
    power = colour.SDS_ILLUMINANTS[illuminant.replace("F", "FL")]
    if illuminant.startswith("F"):
        power = power.copy().align(colour.SpectralShape(360, 780, 1), colour.SpragueInterpolator)
    return colour.sd_to_XYZ(
        colour.SpectralDistribution(reflectance, grid.wavelengths),
        colour.MSDS_CMFS[OBSERVERS[observer]],
        power,
        method="ASTM E308",
    )


@pytest.mark.parametrize(
    ("illuminant", "observer", "x", "z"),
    [
        ("D65", 10, 94.811, 107.304),
        ("D65", 2, 95.047, 108.883),
        ("D50", 10, 96.720, 81.427),
        ("D50", 2, 96.422, 82.521),
        ("A", 10, 111.144, 35.200),
        ("A", 2, 109.850, 35.585),
        ("F2", 10, 103.279, 69.027),
        ("F2", 2, 99.186, 67.393),
        ("F11", 10, 103.863, 65.607),
        ("F11", 2, 100.962, 64.350),
    ],
)
class TestEveryIlluminantAndObserver:
    def test_the_white_is_that_of_astm_e308(self, illuminant, observer, x, z):
        assert white_point(VISIBLE, illuminant, observer) == pytest.approx((x, 100, z), abs=0.02)

    def test_xyz_matches_colour_science(self, illuminant, observer, x, z):
        expected = xyz_by_colour_science(wavy(VISIBLE), VISIBLE, illuminant, observer)
        assert spectra_to_xyz(wavy(VISIBLE), VISIBLE, illuminant, observer) == pytest.approx(expected)


@pytest.mark.parametrize(
    "grid",
    [
        Grid(360, 1, 421),
        Grid(380, 5, 81),
        Grid(395, 5, 63),
        Grid(360, 10, 35),
        Grid(340, 10, 50),
        Grid(400, 20, 16),
        Grid(390, 20, 18),
    ],
    ids=repr,
)
def test_every_step_and_range_matches_colour_science(grid):
    assert spectra_to_xyz(wavy(grid), grid) == pytest.approx(xyz_by_colour_science(wavy(grid), grid))


def test_lab_matches_colour_science_down_to_the_deepest_black():
    white = np.array([94.811, 100, 107.304])
    xyz = 100 * np.random.default_rng(1).random((200, 3)) ** 4
    assert xyz_to_lab(xyz, white) == pytest.approx(colour.XYZ_to_Lab(xyz / 100, colour.XYZ_to_xy(white)))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(level=st.floats(0.01, 1.5), step=st.sampled_from([1, 5, 10, 20]), lamp=st.sampled_from(["A", "F11"]))
def test_a_flat_spectrum_is_neutral(level, step, lamp):
    grid = Grid(400, step, 300 // step + 1)
    lab = spectra_to_lab(np.full(grid.count, level), grid, lamp)
    assert lab == pytest.approx((116 * np.cbrt(level) - 16, 0, 0), abs=1e-9)


def test_leading_axes_are_kept():
    assert spectra_to_lab(np.full((4, 2, 31), 0.5), VISIBLE).shape == (4, 2, 3)
    assert spectra_to_lab(np.empty((0, 31)), VISIBLE).shape == (0, 3)


def test_srgb_matches_colour_science():
    expected = colour.XYZ_to_sRGB(xyz_by_colour_science(wavy(VISIBLE), VISIBLE, observer=2) / 100)
    assert spectra_to_srgb(wavy(VISIBLE), VISIBLE) == pytest.approx(expected, abs=1e-3)


def test_swatches_of_black_mid_grey_white_and_brighter_than_white():
    greys = np.outer([0, 0.18, 1, 1.2], np.ones(31))
    assert spectra_to_hex(greys, VISIBLE) == ["#000000", "#767676", "#ffffff", "#ffffff"]


@pytest.mark.parametrize(
    ("start", "step", "count", "cause"),
    [
        (400, 3, 101, "step of 3 nm"),
        (400, 0, 31, "step of 0 nm"),
        (420, 10, 31, "420–720 nm is too narrow"),
        (400, 10, 30, "400–690 nm is too narrow"),
        (395, 10, 32, "multiple of 10 nm"),
        (0, 10, 80, "cannot start at 0 nm"),
    ],
)
def test_an_unsupported_grid_is_refused_by_cause(start, step, count, cause):
    with pytest.raises(ValueError, match=cause):
        Grid(start, step, count)


@pytest.mark.parametrize(
    ("bands", "options", "cause"),
    [(30, {}, "31 wavelengths"), (31, {"illuminant": "D75"}, "D75"), (31, {"observer": 5}, "observer 5")],
)
def test_bad_arguments_are_refused_by_cause(bands, options, cause):
    with pytest.raises(ValueError, match=cause):
        spectra_to_lab(np.ones(bands), VISIBLE, **options)


def test_a_caller_cannot_spoil_the_cached_weights():
    with pytest.raises(ValueError, match="read-only"):
        tristimulus_weights(VISIBLE)[0] = 0


def test_the_shipped_weights_are_those_that_colour_science_gives():
    derived = derive()
    with np.load(TABLE) as shipped:
        assert set(shipped) == set(derived)
        for name, weights in derived.items():
            assert shipped[name] == pytest.approx(weights, abs=1e-12)
