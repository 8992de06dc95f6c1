from contextlib import closing

import pytest

from instruments.formats import climate
from instruments.simulators import hygrometer


def test_the_room_moves_within_the_standard_atmosphere(tmp_path, monkeypatch):
    with closing(hygrometer.SimulatedHygrometer({}, tmp_path)) as instrument:
        originals = list(instrument.poll())
        for minute in range(0, 60, 5):
            monkeypatch.setattr(hygrometer, "time", lambda minute=minute: 60 * minute)
            originals.append(instrument.capture())
    temperatures, humidities = zip(*(climate.read(original.content) for original in originals), strict=True)
    assert temperatures == pytest.approx([20] * 13, abs=0.5)
    assert humidities == pytest.approx([65] * 13, abs=2)
    assert len(set(humidities)) > 6


def test_it_cannot_be_pointed_at_an_instrument(tmp_path):
    with pytest.raises(ValueError, match="resource"):
        hygrometer.SimulatedHygrometer({"resource": "ASRL3::INSTR"}, tmp_path)
