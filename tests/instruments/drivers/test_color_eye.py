from pathlib import Path
from random import Random

import pytest

from instruments.adapter import Fault
from instruments.drivers.color_eye import ColorEye7000A
from instruments.drivers.color_eye.head import Command, checksum
from instruments.drivers.color_eye.status import Status
from instruments.formats import read_spectra
from tests.instruments.drivers.transcript import QUICKLY, SILENCE, UNPLUGGED, transcript

SCI, SCE = "1100100000000M00", "1101100000000M00"
NO_WHITE, NO_BLACK = "9100100000000M00", "9900100000000M00"
RAMP = [10 + band for band in range(40)]

NUMBERS = b"\x11004711T00815\r\n>"
GREETING = (b"R", NUMBERS), (b"V\r", b"V2.01\r\n>")
UV_POSITION = (b"K\r", b"1100100105000M00\r\n>")


def said(status):
    return f"\x11{status}\r\n>".encode()


def with_code(status, position, character):
    return status[:position] + character + status[position + 1 :]


def measured(status=SCI, values=RAMP):
    rows = [values[first : first + 6] for first in range(0, 40, 6)]
    lines = [status, *(",".join(f"{value:>10}" for value in row) for row in rows)]
    block = "".join(f"{line}\r\n" for line in lines).encode()
    return b"\x11" + block + bytes([checksum(block)]) + b"\r\n>"


def up_to_the_flash(reply):
    return *GREETING, (b"S\r", said(SCI)), (b"M\r", reply)


def color_eye(**options):
    return ColorEye7000A({"port": "COM3", **QUICKLY, **options}, Path())


def spectra_of(original):
    export = read_spectra(original.content)
    assert not export.refusals
    return export.spectra


def percent(spectrum):
    return pytest.approx([100 * value for value in spectrum.reflectance])


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        (b"1\r\n", 184),  # 256 − 49 − 13 − 10
        (b"9999\r\n", 37),  # 256 − 4 × 57 − 23 = 5, which is below 32, so 32 is added
        (b"99999\r\n", 204),  # 256 − 308 = −52, whose low byte is 204
    ],
)
def test_checksum_of_worked_examples(block, expected):
    assert checksum(block) == expected


def test_no_command_is_a_forbidden_one():
    assert not [command for command in Command if command[:1] in b"FHQOX"]


def test_a_capture_is_qtx_with_its_conditions():
    with transcript(*up_to_the_flash(measured()), UV_POSITION) as cable:
        original = color_eye().capture()
    [spectrum] = spectra_of(original)
    assert percent(spectrum) == RAMP
    assert (spectrum.grid.start, spectrum.grid.end) == (360, 750)
    assert (spectrum.specular, spectrum.aperture, spectrum.uv) == ("SCI", "LAV", "excluded")
    assert (spectrum.instrument, spectrum.serial, spectrum.simulated) == ("Color-Eye 7000A", "004711", False)
    assert spectrum.measured_at.timestamp() == int(original.made_at)
    assert original.settings == {
        "head": "004711",
        "tile": "T00815",
        "firmware": "V2.01",
        "flashes": "1",
        "SCI status": "Calibrated for SCI, LAV, UV excluded",
        "SCI status code": SCI,
        "UV position": "1050",
    }
    assert cable.openings[0].items() >= {"address": "COM3", "baudrate": 9600, "xonxoff": True}.items()


def test_both_modes_are_averaged_apart_and_share_a_name():
    with transcript(
        *up_to_the_flash(measured(SCI, [20.5] * 40)),
        (b"M\r", measured(SCI, [21.5] * 40)),
        (b"S\r", said(SCI)),
        (b"E1\r", said(SCE)),
        (b"M\r", measured(SCE, [16] * 40)),
        (b"M\r", measured(SCE, [19] * 40)),
        UV_POSITION,
    ):
        included, excluded = spectra_of(color_eye(specular="both", flashes=2).capture())
    assert (included.specular, percent(included)) == ("SCI", [21] * 40)
    assert (excluded.specular, percent(excluded)) == ("SCE", [17.5] * 40)
    assert included.name == excluded.name


@pytest.mark.parametrize("byte", [ord(">"), ord(" "), 0xFF])
def test_a_checksum_may_look_like_a_prompt_or_a_space_or_not_be_text(byte):
    values = next(values for values in random_values() if measured(values=values)[-4] == byte)
    with transcript(*up_to_the_flash(measured(values=values)), UV_POSITION):
        assert percent(*spectra_of(color_eye().capture())) == values


def random_values():
    random = Random(1)
    while True:
        yield [round(random.uniform(2, 120), random.randrange(4)) for _ in range(40)]


def test_flow_control_within_a_measurement_is_not_data():
    reply = measured()
    with transcript(*up_to_the_flash(reply[:90] + b"\x13\x11" + reply[90:]), UV_POSITION):
        assert percent(*spectra_of(color_eye().capture())) == RAMP


def test_no_damaged_byte_changes_a_value():
    random, reply, refused = Random(2), measured(), 0
    for _ in range(300):
        at = random.randrange(len(reply))
        damaged = reply[:at] + random.randbytes(random.randrange(3)) + reply[at + 1 :]
        with transcript(*up_to_the_flash(damaged), UV_POSITION) as cable:
            try:
                assert percent(*spectra_of(color_eye().capture())) == RAMP
            except Fault:
                refused += 1
                cable.exchanges.clear()
    assert refused > 280


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (SILENCE, "did not answer"),
        (measured()[:200], "did not answer"),
        (UNPLUGGED, "connection to COM3 failed"),
        (measured().replace(b"33", b"34", 1), "checksum is wrong"),
        (b"X\r\n>", "did not understand the command M"),
        (b"\xf8\x80\xf8\r\n", "makes no sense"),
        (measured(with_code(SCI, 7, "C")), r"floating-point fault \(code C\)"),
        (measured(with_code(SCI, 8, "1")), "light level that is too low"),
        (measured(with_code(SCI, 9, "2")), "dark level that is too high"),
        (measured(with_code(SCI, 10, "1")), "400 nm ratio"),
        (measured(with_code(SCI, 11, "1")), "poor repeatability"),
        (measured(with_code(SCI, 14, "1")), "single-channel light check"),
        (measured(with_code(SCI, 15, "7")), "internal fault"),
        (measured(with_code(SCI, 15, "9")), "failed command"),
        (measured(with_code(SCI, 6, "9")), "position of the aperture plate"),
        (measured(values=RAMP[:39]), "makes no sense"),
        (measured(values=["nan", *RAMP[1:]]), "makes no sense"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_flash_gives_no_value_and_the_next_starts_with_a_reset(reply, cause):
    with transcript(*up_to_the_flash(reply), *up_to_the_flash(measured()), UV_POSITION):
        instrument = color_eye()
        with pytest.raises(Fault, match=cause):
            instrument.capture()
        assert percent(*spectra_of(instrument.capture())) == RAMP


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (said(NO_WHITE), "White is not calibrated"),
        (measured(SCE), "set-up changed"),
        (measured(values=[-0.5, *RAMP[1:]]), "-0.5 % at 360 nm"),
    ],
    ids=["calibration lost", "port moved", "below zero"],
)
def test_a_sound_reply_may_still_give_no_value(reply, cause):
    with transcript(*up_to_the_flash(reply)), pytest.raises(Fault, match=cause):
        color_eye().capture()


def test_a_late_measurement_is_not_taken_for_the_next_specimen():
    late = measured(values=[77] * 40)
    with transcript(
        *up_to_the_flash(SILENCE),
        (b"R", late[100:] + NUMBERS),
        *up_to_the_flash(measured())[1:],
        UV_POSITION,
    ) as cable:
        instrument = color_eye()
        with pytest.raises(Fault, match="did not answer"):
            instrument.capture()
        cable.incoming += late[:100]
        assert percent(*spectra_of(instrument.capture())) == RAMP


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (NO_BLACK, "Black is not calibrated for SCI, LAV, UV excluded. Calibrate black, then white,"),
        (NO_WHITE, "White is not calibrated for SCI, LAV, UV excluded. Calibrate white,"),
        (with_code(SCI, 2, "1"), "Set to transmission"),
    ],
)
def test_an_uncalibrated_head_is_not_flashed(status, message):
    with transcript(*GREETING, (b"S\r", said(status))), pytest.raises(Fault, match=message):
        color_eye().capture()


def test_calibration_goes_from_transmission_through_black_to_each_white():
    with transcript(
        *GREETING,
        (b"S\r", said(with_code(NO_BLACK, 2, "1"))),
        (b"T0\r", said(NO_BLACK)),
        (b"I\r", said(NO_WHITE)),
        (b"S\r", said(NO_WHITE)),
        (b"C\r", said(SCI)),
        (b"S\r", said(SCI)),
        (b"E1\r", said(with_code(SCE, 0, "9"))),
        (b"C\r", said(SCE)),
    ):
        instrument = color_eye(specular="both")
        assert {step: instrument.perform(step) for step in instrument.steps()} == {
            "black": "Black is calibrated for LAV. Now calibrate white.",
            "white-sci": "Calibrated for SCI, LAV, UV excluded.",
            "white-sce": "Calibrated for SCE, LAV, UV excluded.",
        }


@pytest.mark.parametrize(
    ("step", "exchanges", "message"),
    [
        ("white-sci", [(b"S\r", said(NO_BLACK))], "Calibrate black first"),
        (
            "black",
            [(b"S\r", said(NO_BLACK)), (b"I\r", said(with_code(NO_BLACK, 9, "2")))],
            "Black calibration failed, with a dark level that is too high. Check that the black trap",
        ),
        (
            "white-sci",
            [(b"S\r", said(NO_WHITE)), (b"C\r", said(with_code(NO_WHITE, 11, "1")))],
            "White calibration failed, with poor repeatability. Check that white tile T00815",
        ),
    ],
)
def test_a_failed_calibration_says_why(step, exchanges, message):
    with transcript(*GREETING, *exchanges), pytest.raises(Fault, match=message):
        color_eye().perform(step)


def test_only_modes_in_use_have_a_white_step():
    instrument = color_eye(specular="SCE")
    assert list(instrument.steps()) == ["black", "white-sce"]
    with transcript(), pytest.raises(Fault, match="no step"):
        instrument.perform("white-sci")


@pytest.mark.parametrize(
    ("uv", "command", "code", "recorded"),
    [
        ("excluded", b"G\r", "1", "excluded"),
        ("position 1", b"UM00000\r", "2", "calibrated"),
        ("position 2", b"UM01000\r", "2", "calibrated"),
        ("position 3", b"UM02000\r", "0", "included"),
    ],
)
def test_the_uv_filter_is_moved_and_read_back(uv, command, code, recorded):
    status = with_code(SCI, 4, code)
    with transcript(*GREETING, (command, said(status)), (b"M\r", measured(status)), UV_POSITION):
        assert spectra_of(color_eye(uv=uv).capture())[0].uv == recorded


@pytest.mark.parametrize(
    ("options", "exchanges", "cause"),
    [
        ({"uv": "excluded"}, [(b"G\r", said(with_code(SCI, 4, "2")))], "UV filter did not move"),
        ({"uv": "position 1"}, [(b"UM00000\r", said(with_code(SCI, 15, "8")))], "UV filter did not move"),
        ({"specular": "SCE"}, [(b"S\r", said(SCI)), (b"E1\r", said(SCI))], "port did not move to SCE"),
    ],
)
def test_a_stuck_motor_stops_the_capture(options, exchanges, cause):
    with transcript(*GREETING, *exchanges), pytest.raises(Fault, match=cause):
        color_eye(**options).capture()


def test_status_is_for_a_mode_in_use_and_resets_only_once():
    with transcript(
        *GREETING, (b"S\r", said(SCI)), (b"S\r", said(SCI)), (b"E1\r", said(SCE)), (b"S\r", said(SCE))
    ):
        instrument = color_eye(specular="SCE")
        assert instrument.status() == instrument.status() == "Calibrated for SCE, LAV, UV excluded"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("1100112000000M00", "Calibrated for SCI, MAV, UV excluded"),
        ("1101223000000M00", "Calibrated for SCE, SAV, UV calibrated"),
        ("1100031000000M00", "Calibrated for SCI, VSAV, UV included"),
        ("1100120000000M00", "Calibrated for SCI, SAV lens, LAV plate, UV excluded"),
        ("11001000000K0M00", "Calibrated for SCI, LAV, UV excluded; repeatability flagged on channel K"),
    ],
)
def test_status_in_words(code, words):
    assert str(Status(code)) == words


@pytest.mark.parametrize("options", [{"specular": "sci"}, {"flashes": 0}, {"flashes": 21}, {"speed": 9600}])
def test_wrong_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        color_eye(**options)
