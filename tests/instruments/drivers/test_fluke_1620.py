import json
from pathlib import Path

import pytest

from instruments.adapter import Fault
from instruments.drivers import fluke_1620
from instruments.formats import climate
from tests.instruments.drivers.transcript import SILENCE, UNPLUGGED, transcript


def hygrometer(**options):
    return fluke_1620.Fluke1620({"resource": "ASRL5::INSTR", **options}, Path())


def reading(reply=b"25.576,29.30\r", unit=b"C\r"):
    return (b"SENS1:STAT?\r", b"0\r"), (b"UNIT:TEMP?\r", unit), (b"MEAS? 1\r", reply)


def test_a_capture_keeps_the_reply_and_its_unit():
    with transcript(*reading(), *reading()):
        assert json.loads(hygrometer().capture().content) == {"reply": "25.576,29.30", "unit": "C"}
        assert hygrometer().status() == "25.6 °C, 29.3 % RH"


def test_the_second_channel_in_fahrenheit_with_stamps_and_line_feeds():
    with transcript(
        (b"SENS2:STAT?\r", b"0\r\n"),
        (b"UNIT:TEMP?\r", b"F\r\n"),
        (b"MEAS? 2\r", b"1,2,68.000,F,65.10,%,2003,9,16,11,2,38\r\n"),
    ):
        original = hygrometer(channel=2).capture()
    assert climate.read(original.content) == pytest.approx((20, 65.1))
    assert original.settings == {"channel": "2"}


def test_a_sensor_in_trouble_gives_no_value():
    with (
        transcript((b"SENS1:STAT?\r", b"5\r")),
        pytest.raises(Fault, match=r"not attached and has a checksum"),
    ):
        hygrometer().capture()


def test_the_sensor_check_can_be_left_out():
    with transcript(*reading()[1:]):
        assert hygrometer(check_sensor=False).status() == "25.6 °C, 29.3 % RH"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (SILENCE, "did not answer"),
        (b"25.576,2", "did not answer"),
        (UNPLUGGED, "connection to ASRL5::INSTR failed"),
        (b"\xf8\x80\r", "makes no sense"),
        (b"25.582,29.32,26.341,37.96\r", "not one channel's"),
        (b"0,0\r", "Check the sensor"),
    ],
)
def test_a_failed_reading_gives_no_value_and_is_tried_again(reply, cause):
    with transcript(*reading(reply), *reading()):
        instrument = hygrometer()
        with pytest.raises(Fault, match=cause):
            list(instrument.poll())
        assert [climate.read(original.content) for original in instrument.poll()] == [(25.576, 29.3)]


def test_a_late_reply_is_not_taken_for_the_next():
    with transcript(*reading(SILENCE), (b"SENS1:STAT?\r", b"19.000,50.00\r0\r"), *reading()):
        instrument = hygrometer()
        for cause in ("did not answer", "makes no sense"):
            with pytest.raises(Fault, match=cause):
                instrument.capture()
        assert instrument.status() == "25.6 °C, 29.3 % RH"


@pytest.mark.parametrize(("options", "period"), [({}, 300), ({"minutes": 0.5}, 30)])
def test_a_reading_comes_at_the_start_and_then_by_the_clock(monkeypatch, options, period):
    now = 0
    monkeypatch.setattr(fluke_1620, "monotonic", lambda: now)
    instrument, counts = hygrometer(**options), []
    with transcript(*reading() * 3):
        for wait in (0, period - 1, 1, 10 * period, 1):
            now += wait
            counts.append(len(list(instrument.poll())))
    assert counts == [1, 0, 1, 1, 0]


def test_a_reading_that_was_not_stored_comes_again_with_its_key():
    with transcript(*reading()):
        instrument = hygrometer()
        first = next(instrument.poll())
        assert list(instrument.poll()) == [first]


@pytest.mark.parametrize("options", [{"channel": 3}, {"minutes": 0}, {"resource": ""}, {"port": "COM3"}])
def test_wrong_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        hygrometer(**options)
