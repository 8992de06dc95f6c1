import pytest

from analysis.colorimetry import delta_e_ab, lab_to_lch, spectra_to_lab
from analysis.fastness import GRADES, assess
from instruments.adapter import Specimen
from instruments.formats import qtx, read_spectra
from instruments.simulators.spectrophotometer import (
    SHADES,
    fabric,
    faded_fabric,
    reading_of,
    stained_cloth,
    white_cloth,
)


def lab(spectrum):
    return spectra_to_lab(spectrum.reflectance, spectrum.grid)


@pytest.mark.parametrize("shade", SHADES)
def test_every_shade_stains_and_fades_to_every_grade_through_a_file(shade):
    for grade in GRADES:
        readings = [
            white_cloth("Unstained"),
            stained_cloth("Stained", shade, grade),
            fabric("Original", shade),
            faded_fabric("Washed", shade, grade),
        ]
        spectra = read_spectra(qtx.write(readings)).spectra
        unstained, stained, original, washed = map(lab, spectra)
        assert assess("A04", unstained, stained).grade == grade
        assert assess("A05", original, washed).grade == grade
        assert {(each.simulated, each.instrument) for each in readings + spectra} == {
            (True, "Tenter simulator")
        }


@pytest.mark.parametrize(
    ("shade", "hue"), [("Scarlet", 30), ("Mustard", 85), ("Bottle green", 160), ("Navy", 275)]
)
def test_a_shade_has_the_hue_of_its_name(shade, hue):
    assert lab_to_lch(lab(fabric("Original", shade)))[2] == pytest.approx(hue, abs=15)


def test_noise_is_small_and_repeats_with_the_name():
    assert white_cloth("First") == white_cloth("First")
    assert 0 < delta_e_ab(lab(white_cloth("First")), lab(white_cloth("Second"))) < 0.15


@pytest.mark.parametrize(("shade", "grade", "cause"), [("Puce", 4, "unknown shade"), ("Navy", 0, "1 to 5")])
def test_what_cannot_be_simulated_is_refused(shade, grade, cause):
    with pytest.raises(ValueError, match=cause):
        stained_cloth("Stained", shade, grade)


def test_a_specimen_keeps_its_grade_from_reading_to_reading_and_wet_is_worse():
    def grade(label, name):
        unstained = reading_of(Specimen("unstained"), "Unstained")
        return assess("A04", lab(unstained), lab(reading_of(Specimen("stained", "Puce", label), name))).value

    assert grade("Dry, warp", "First") == pytest.approx(grade("Dry, warp", "Second"), abs=0.05)
    assert 1.9 < grade("Wet, warp", "First") < grade("Dry, warp", "First") < 5


def test_a_specimen_of_a_known_colourway_is_that_shade():
    assert reading_of(Specimen("fabric", "Teal"), "First") == fabric("First", "Teal")
    assert lab(reading_of(Specimen("faded", "Teal"), "First"))[0] > lab(fabric("First", "Teal"))[0]
