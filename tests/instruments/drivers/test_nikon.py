import os
import subprocess
import sys
import zlib
from fractions import Fraction
from pathlib import PurePosixPath

import pytest

from instruments.adapter import Fault, Specimen
from instruments.drivers.nikon import NikonD7200
from instruments.drivers.nikon.transport import CameraError
from instruments.simulators.camera import photograph

RAW = photograph(Specimen(), 1, 100, Fraction(1, 20), Fraction("5.6"))
JPEG = b"\xff\xd8\xff\xe0" + bytes(100)
FIRST, SECOND = PurePosixPath("/DCIM/DSC_0001.NEF"), PurePosixPath("/DCIM/DSC_0002.NEF")
READY = {
    "cameramodel": "D7200",
    "expprogram": "M",
    "autoiso": "Off",
    "isoauto": "Off",
    "iso": "100",
    "shutterspeed2": "1/20",
    "f-number": "f/5.6",
    "imagequality": "NEF (Raw)",
    "capturetarget": "Memory card",
}
READ_BACK = {
    "camera": "D7200",
    "mode": "M",
    "auto ISO": "Off",
    "ISO auto": "Off",
    "ISO": "100",
    "exposure": "1/20",
    "aperture": "f/5.6",
    "image quality": "NEF (Raw)",
    "capture target": "Memory card",
}
QUIET = ("new_files", [])
CLOSE = ("close", None)


class Transcript:
    """A transport that expects these calls in order. Each line is a method, its arguments and the reply."""

    def __init__(self, lines):
        self.lines = list(lines)

    def __getattr__(self, method):
        def call(*arguments):
            *expected, reply = self.lines.pop(0)
            assert [method, *arguments] == expected
            if isinstance(reply, Exception):
                raise reply
            return reply

        return call


@pytest.fixture
def nikon(tmp_path):
    transcripts = []

    def make(*lines, **options):
        transcripts.append(Transcript(lines))
        return NikonD7200(options, tmp_path, transcripts[-1])

    yield make
    assert not any(transcript.lines for transcript in transcripts)


def asked(until=None, **changes):
    """The lines that read each setting, or those up to and including one."""
    lines = [("get", key, value) for key, value in (READY | changes).items()]
    return lines[: list(READY).index(until) + 1] if until else lines


def changed(key, old, choices, new):
    return [("get", key, old), ("choices", key, choices), ("set", key, new, None), ("get", key, new)]


def test_a_capture_sets_what_differs_and_reads_it_back(nikon):
    photo = nikon(
        QUIET,
        *asked(until="autoiso"),
        *changed("isoauto", "On", ["On", "Off"], "Off"),
        *changed("iso", "400", ["100", "140", "400"], "100"),
        *changed("shutterspeed2", "10/15", ["1/30", "Bulb", "1/0", "1/20", "10/15"], "1/20"),
        *changed("f-number", "f/1.8", ["f/1.8", "f/4.8", "f/5.6"], "f/5.6"),
        *changed("imagequality", "NEF+Fine", ["JPEG Fine", "NEF (Raw)", "NEF+Fine"], "NEF (Raw)"),
        *changed("capturetarget", "Internal RAM", ["Internal RAM", "Memory card"], "Memory card"),
        ("shoot", FIRST),
        ("fetch", FIRST, RAW),
    ).capture()
    assert (photo.name, photo.content, photo.settings) == ("DSC_0001.NEF", RAW, READ_BACK)


def test_options_are_matched_by_value_to_the_cameras_spelling(nikon):
    camera = nikon(
        QUIET,
        *asked(until="iso", iso="200"),
        *changed("shutterspeed2", "1", ["1", "15/10", "2"], "15/10"),
        *asked(**{"f-number": "f/8"})[-3:],
        iso=200,
        exposure=1.5,
        aperture=8,
    )
    assert camera.status() == "D7200 in manual mode at ISO 200, 1.5 s, f/8, raw"


@pytest.mark.parametrize(
    "options", [{"speed": 1}, {"iso": 0}, {"iso": True}, {"exposure": "1/0"}, {"aperture": -4}]
)
def test_wrong_options_are_refused(nikon, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        nikon(**options)


SLOW = [*asked(until="shutterspeed2", shutterspeed2="1/60"), ("choices", "shutterspeed2", ["1/60", "1/20"])]
SET, STILL = ("set", "shutterspeed2", "1/20"), ("get", "shutterspeed2", "1/60")


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (asked(until="cameramodel", cameramodel="Phone"), "“Phone”, not a Nikon D7200"),
        (asked(until="expprogram", expprogram="A"), "in mode A. Turn its mode dial to M"),
        (
            [*SLOW[:-1], ("choices", "shutterspeed2", ["1/60", "1/15"])],
            "not offer exposure 1/20 s.*1/60, 1/15",
        ),
        ([*SLOW, (*SET, None), STILL], "exposure stayed at 1/60. Set it to 1/20 s"),
        ([*SLOW, (*SET, CameraError(-6, "Unsupported operation")), STILL], "exposure stayed at 1/60"),
        ([*SLOW, (*SET, CameraError(-7, "I/O problem")), CLOSE], "connection to the camera was lost"),
        ([*asked(), ("shoot", FIRST), ("fetch", FIRST, JPEG)], "DSC_0001.NEF: The file is a JPEG"),
        ([*asked(), ("shoot", FIRST), ("fetch", FIRST, RAW[:-9])], "cut off"),
    ],
)
def test_a_capture_that_is_not_as_asked_gives_no_photo(nikon, lines, words):
    with pytest.raises(Fault, match=words) as caught:
        nikon(QUIET, *lines).capture()
    assert caught.value.cause.endswith(".")
    assert caught.value.next_step.endswith(".")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (-105, "No camera was found. Switch the camera on"),
        (-53, "Another program.*gio mount -s gphoto2"),
        (-10, "did not answer in time"),
        (-110, "busy"),
        (-115, "card is full"),
        (-1, "error -1, Text.*focus is set to M"),
    ],
)
def test_an_error_is_explained_and_the_next_call_connects_afresh(nikon, code, words):
    camera = nikon(QUIET, *asked(), ("shoot", CameraError(code, "Text")), CLOSE, QUIET, *asked())
    with pytest.raises(Fault, match=words):
        camera.capture()
    assert "ISO 100, 1/20 s, f/5.6" in camera.status()


def test_the_cameras_own_button_gives_one_photo(nikon):
    camera = nikon(("new_files", [FIRST]), *asked(), ("fetch", FIRST, RAW), QUIET)
    assert [(photo.content, photo.settings) for photo in camera.poll()] == [(RAW, READ_BACK)]
    assert not list(camera.poll())


def test_a_photo_that_the_agent_did_not_store_comes_again_with_its_key(nikon):
    fetch = ("fetch", FIRST, RAW)
    camera = nikon(("new_files", [FIRST]), *asked(), fetch, QUIET, fetch)
    assert next(camera.poll()) == next(camera.poll())


def test_a_capture_is_not_brought_again_when_the_camera_announces_it(nikon):
    camera = nikon(QUIET, *asked(), ("shoot", FIRST), ("fetch", FIRST, RAW), ("new_files", [FIRST]))
    camera.capture()
    assert not list(camera.poll())


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"expprogram": "P"}, "in mode P"), ({"iso": "800"}, "ISO 800"), ({"isoauto": "On"}, "ISO auto On")],
)
def test_a_photo_at_other_settings_is_refused_once(nikon, changes, words):
    camera = nikon(("new_files", [FIRST]), *asked(**changes), QUIET)
    with pytest.raises(Fault, match=words):
        list(camera.poll())
    assert not list(camera.poll())


def test_putting_the_settings_back_does_not_excuse_an_earlier_photo(nikon):
    camera = nikon(
        ("new_files", [FIRST]),
        *asked(iso="800"),
        *asked(until="isoauto"),
        *changed("iso", "800", ["100", "800"], "100"),
        *asked()[-4:],
        QUIET,
    )
    camera.status()
    with pytest.raises(Fault, match="ISO 800"):
        list(camera.poll())


def test_the_file_betrays_a_dial_that_was_turned_back_and_the_next_photo_still_comes(nikon):
    darker = photograph(Specimen(), 1, 100, Fraction(1, 20), Fraction("6.3"))
    camera = nikon(
        ("new_files", [FIRST, SECOND]), *asked(), ("fetch", FIRST, darker), QUIET, ("fetch", SECOND, RAW)
    )
    with pytest.raises(Fault, match=r"Aperture f/6\.3"):
        list(camera.poll())
    assert [photo.name for photo in camera.poll()] == [SECOND.name]


@pytest.mark.parametrize(("code", "later"), [(-7, [("fetch", FIRST, RAW)]), (-108, [])])
def test_a_photo_outlasts_a_pulled_cable_but_not_its_deletion(nikon, code, later):
    camera = nikon(
        ("new_files", [FIRST]), *asked(), ("fetch", FIRST, CameraError(code, "")), CLOSE, QUIET, *later
    )
    with pytest.raises(Fault):
        list(camera.poll())
    assert len(list(camera.poll())) == len(later)


def test_without_gphoto2_the_folder_adapter_is_suggested(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "gphoto2", None)
    camera = NikonD7200({}, tmp_path)
    with pytest.raises(Fault, match="camera-folder"):
        camera.status()


AGAINST_THE_VIRTUAL_CAMERA = """
import zlib
from instruments.adapter import Fault
from instruments.drivers.nikon import NikonD7200
from instruments.drivers.nikon.transport import CameraError, Gphoto2

camera = Gphoto2()
print(zlib.crc32(camera.fetch(camera.shoot())))
camera._camera.trigger_capture()  # announced by an event, as the camera's own button is
while not (announced := list(camera.new_files())):
    pass
print(zlib.crc32(camera.fetch(*announced)))
try:
    camera.choices("expprogram")
except CameraError as error:
    print(error.code)
try:
    NikonD7200({}, None, camera).capture()
except Fault as fault:
    print(fault.cause)
camera.close()
"""


def test_gphoto2s_virtual_camera_transfers_a_photo_intact_and_is_refused_as_no_d7200(tmp_path):
    card = tmp_path / "DCIM" / "100NIKON"
    card.mkdir(parents=True)
    (card / "seed.jpg").write_bytes(RAW)  # Its captures are copies of any file with this ending.
    # The variable counts only before gphoto2 is imported, hence the new process. Its settings go under HOME.
    output = subprocess.check_output(
        [sys.executable, "-c", AGAINST_THE_VIRTUAL_CAMERA],
        env=os.environ | {"VCAMERADIR": str(tmp_path), "HOME": str(tmp_path), "PYTHONUTF8": "1"},
        encoding="utf-8",
        timeout=120,
    )
    checksum = str(zlib.crc32(RAW))
    assert output.splitlines() == [checksum, checksum, "-2", "The camera is a “VC”, not a Nikon D7200."]
