from io import BytesIO

import numpy as np
import pytest

from instruments.adapter import Fault, Specimen
from instruments.formats import raw
from instruments.simulators.camera import SimulatedNikon


def photo_of(specimen, workspace, **options):
    camera = SimulatedNikon(options, workspace)
    camera.present(specimen)
    return raw.read(BytesIO(camera.capture().content))


def middle(photo):
    return photo.linear[130:190, 210:270].mean(axis=(0, 1))


def test_the_driver_sets_the_camera_and_the_photo_is_marked_as_simulated(tmp_path):
    photo = photo_of(Specimen(), tmp_path)
    assert photo.simulated
    assert photo.details.items() >= {"ISO": "100", "Exposure": "1/20 s", "Aperture": "f/5.6"}.items()


@pytest.mark.parametrize(("colourway", "least_absorbed"), [("Scarlet", 0), ("Royal blue", 2)])
def test_a_stain_has_its_colourways_hue_on_white_cloth(tmp_path, colourway, least_absorbed):
    white = middle(photo_of(Specimen("unstained"), tmp_path))
    stained = photo_of(Specimen("stained", colourway, "Wet"), tmp_path)
    assert np.argmax(middle(stained) / white) == least_absorbed
    assert min(middle(stained) / white) < 0.8
    assert stained.linear[:60, :60].mean(axis=(0, 1)) == pytest.approx(white, rel=0.02)
    assert stained.details["Clipped"] == "0.00 %"


def test_twice_the_exposure_gives_twice_the_value(tmp_path):
    teal = Specimen("fabric", "Teal")
    longer = middle(photo_of(teal, tmp_path, exposure="1/10"))
    assert longer == pytest.approx(2 * middle(photo_of(teal, tmp_path)), rel=0.02)


def test_photos_are_seeded_yet_differ_even_after_a_restart(tmp_path):
    first, second, elsewhere = (SimulatedNikon({}, tmp_path / each).capture().content for each in "aab")
    assert elsewhere == first != second


def test_its_own_button_brings_one_photo(tmp_path):
    camera = SimulatedNikon({}, tmp_path)
    assert list(camera.steps()) == ["press"]
    assert not list(camera.poll())
    camera.perform("press")
    assert [photo.settings["ISO"] for photo in camera.poll()] == ["100"]
    assert not list(camera.poll())
    with pytest.raises(Fault, match="no step"):
        camera.perform("focus")
