from random import Random

import pytest
from scipy.constants import convert_temperature

from instruments.formats import climate
from instruments.measurements import UnreadableFileError


@pytest.mark.parametrize(
    ("reply", "expected"),
    [("25.576,29.30", (25.576, 29.3)), ("1,1,25.629,C,29.32,%,2003,9,16,11,2,38", (25.629, 29.32))],
)
def test_the_examples_in_the_users_guide(reply, expected):
    assert climate.read(climate.write(reply, "C")) == expected


def test_fahrenheit_in_both_forms_and_a_reply_knows_its_own_unit_best():
    random = Random(1)
    for _ in range(100):
        degrees, humidity = round(random.uniform(0, 150), 3), round(random.uniform(1, 100), 2)
        expected = pytest.approx((convert_temperature(degrees, "F", "C"), humidity))
        assert climate.read(climate.write(f"{degrees},{humidity}", "F")) == expected
        assert climate.read(climate.write(f"0,2,{degrees},F,{humidity},%,2026,1,2,3,4,5", "C")) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a hygrometer's"),
        (b"\xff", "not a hygrometer's"),
        (b"[" * 1000, "not a hygrometer's"),
        (b'{"reply": "20,65"}', "not a hygrometer's"),
        (b'{"reply": "293,65", "unit": "K"}', "not a hygrometer's"),
        (b" " * 2000, "at most 1024 bytes"),
        (climate.write("nan,65", "C"), "not one channel's"),
        (climate.write("25.582,29.32,26.341,37.96", "C"), "not one channel's"),
        (climate.write("1,1,25.629,C,29.32,%,2003,9", "C"), "not one channel's"),
        (climate.write("20,101", "C"), "No room"),
        (climate.write("200,65", "C"), "No room"),
    ],
    ids=lambda value: value[:30],
)
def test_anything_else_is_refused(data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        climate.read(data)
