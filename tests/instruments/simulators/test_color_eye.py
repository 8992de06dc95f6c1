from contextlib import closing

import pytest

from instruments.adapter import Fault, Specimen
from instruments.formats import read_spectra
from instruments.measurements import SIMULATOR
from instruments.simulators.color_eye import ColorEyeDevice, SimulatedColorEye
from instruments.simulators.spectrophotometer import reading_of


def test_it_measures_what_is_presented_and_says_that_it_is_simulated(tmp_path):
    specimen = Specimen("stained", "Scarlet", "S-1 Dry")
    with closing(SimulatedColorEye({"specular": "both", "flashes": 2}, tmp_path)) as instrument:
        instrument.present(specimen)
        included, excluded = read_spectra(instrument.capture().content).spectra
    expected = reading_of(specimen, "any").reflectance
    assert included.reflectance == pytest.approx(
        [expected[0]] * 4 + [*expected] + [expected[-1]] * 5, rel=0.01
    )
    assert sum(excluded.reflectance) < sum(included.reflectance)
    assert {(spectrum.instrument, spectrum.simulated) for spectrum in (included, excluded)} == {
        (SIMULATOR, True)
    }


def test_it_needs_black_and_then_each_white(tmp_path):
    options = {"calibrated": False, "specular": "both", "uv": "excluded"}
    lacking = [
        "Black is not calibrated",
        "White is not calibrated for SCI",
        "White is not calibrated for SCE",
    ]
    with closing(SimulatedColorEye(options, tmp_path)) as instrument:
        for step, cause in zip(instrument.steps(), lacking, strict=True):
            with pytest.raises(Fault, match=cause):
                instrument.capture()
            instrument.perform(step)
        assert instrument.capture().settings["SCE status"] == "Calibrated for SCE, LAV, UV excluded"


def test_the_device_itself_refuses_white_before_black_and_measuring_before_either():
    device = ColorEyeDevice(calibrated=False)
    assert device.receive(b"C\r") == device.receive(b"M\r") == b"\x119900200000000M00\r\n>"
    assert device.receive(b"E") + device.receive(b"7\r") == b"\x11X\r\n>"


def test_it_cannot_be_pointed_at_a_port(tmp_path):
    with pytest.raises(ValueError, match="port"):
        SimulatedColorEye({"port": "COM3"}, tmp_path)
