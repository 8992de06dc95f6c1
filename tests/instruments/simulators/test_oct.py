from io import BytesIO

import numpy as np
import pydicom
import pytest

from instruments.formats import volume
from instruments.simulators.oct import scan


def test_a_scan_needs_no_settings_and_is_marked_as_simulated():
    data = scan(1)
    found = volume.read(BytesIO(data))
    assert found.simulated
    assert found.spacing == (40, 12, 25)
    np.testing.assert_array_equal(found.voxels, pydicom.dcmread(BytesIO(data)).pixel_array)


@pytest.mark.parametrize("number", range(3))
def test_a_scan_shows_air_then_a_few_fibres_then_cloth(number):
    bright = volume.read(BytesIO(scan(number))).voxels > 80
    assert not bright[:, :40].any()
    assert 0.0005 < bright[:, 40:105].mean() < 0.05
    assert bright[:, 116:119].mean() > 0.8


def test_scans_are_seeded_by_their_number():
    assert scan(1) == scan(1) != scan(2)
