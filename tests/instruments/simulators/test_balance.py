from contextlib import closing

import pytest

from instruments.adapter import Specimen
from instruments.formats import weighing
from instruments.simulators.balance import SimulatedBalance


def test_a_cloth_weighed_dry_from_the_browser_and_wet_by_the_key(tmp_path):
    with closing(SimulatedBalance({}, tmp_path)) as balance:
        assert list(balance.steps()) == ["zero", "press"]
        balance.perform("zero")
        balance.present(Specimen("dry cloth"))
        dry = weighing.read(balance.capture().content)
        assert list(balance.poll()) == []
        balance.present(Specimen("wet cloth"))
        balance.perform("press")
        [wet] = [weighing.read(original.content) for original in balance.poll()]
    assert dry == pytest.approx(0.25, abs=0.001)
    assert 100 * (wet - dry) / dry == pytest.approx(97.5, abs=1)


def test_it_has_no_options(tmp_path):
    with pytest.raises(ValueError, match="port"):
        SimulatedBalance({"port": "COM3"}, tmp_path)
