import subprocess
import sys
from collections import deque
from contextlib import contextmanager
from importlib.metadata import EntryPoint
from pathlib import Path
from threading import Event
from time import time
from types import SimpleNamespace

import pytest

import instruments
from instruments.adapter import Adapter, Fault, Kind, Original, Specimen
from instruments.agent import adapters, attendant, station, working
from instruments.agent.stamps import Stamps
from instruments.drivers.trigger import MayHaveFired
from instruments.formats import read_spectra
from tests.instruments.agent.loopback import Server, until


@pytest.fixture(autouse=True)
def _brisk(monkeypatch):
    monkeypatch.setattr(attendant, "POLL_AFTER_FAULT", 0)
    monkeypatch.setattr(attendant, "SHOW_FAULT_FOR", 600)
    monkeypatch.setattr(station, "FIRST_RETRY", 0.01)
    monkeypatch.setattr(station, "TURNED_AWAY_RETRY", 0.02)


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def exports(tmp_path):
    (tmp_path / "exports").mkdir()
    return tmp_path / "exports"


@pytest.fixture
def bench(tmp_path, server):
    def write(adapter, options="", token="secret"):
        path = tmp_path / "bench.toml"
        table = f"[[instrument]]\ntoken = '{token}'\nadapter = '{adapter}'\n{options}"
        path.write_text(f"server = '{server.url}'\n{table}")
        return path

    return write


@pytest.fixture
def watching(bench, exports):
    return lambda more="", **rest: bench("xrite-i7", f"folder = '{exports}'\nsettle = 0.05\n{more}", **rest)


@pytest.fixture
def scale(monkeypatch):
    """A lab's own adapter, installed by entry point, which does what the test tells it."""
    script = SimpleNamespace(printed=deque(), presented=[], closed=Event(), start=lambda: None)
    script.capture = lambda: Original("weight.txt", b"12.5 g", {"unit": "g"})

    class Scale(Adapter):
        kind = Kind.BALANCE

        def __init__(self, options, workspace):
            script.start()

        def status(self):
            return "Level."

        def capture(self):
            return script.capture()

        def poll(self):
            while script.printed:
                if isinstance(printed := script.printed.popleft(), Exception):
                    raise printed
                yield printed

        def present(self, specimen):
            script.presented.append(specimen)

        def close(self):
            script.closed.set()

    monkeypatch.setitem(sys.modules, "lab_scale", SimpleNamespace(Scale=Scale))
    installed = {"tenter.adapters": [EntryPoint("scale", "lab_scale:Scale", "tenter.adapters")]}
    monkeypatch.setattr(adapters, "entry_points", lambda group: installed[group])
    return script


@contextmanager
def ready(path, server):
    server.polls.clear()
    with working(path):
        server.reported(lambda poll: poll["idle"])
        yield


def stamp(upload):
    return upload["arming"], upload["command"]


def waiting(path):
    return list(path.parent.glob("spool/*/waiting/*"))


def raising(error):
    def fail():
        raise error

    return fail


def test_a_capture_carries_its_command_and_settings(bench, server, scale, monkeypatch):
    for variable in ("HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(variable, "no-such-scheme://")
    with ready(path := bench("scale"), server):
        assert server.polls[-1] == {
            **{"adapter": "scale", "kind": "balance", "simulated": False, "ready": True},
            **{
                "message": "Level.",
                "spooled": 0,
                "steps": {},
                "idle": True,
                "armable": True,
                "token": "secret",
            },
        }
        server.arm(3, label="armed")
        server.command(7, what="wet cloth", label="asked for")
        upload = server.upload(0)
        until(lambda: not waiting(path) and len(scale.presented) == 4)
    assert (upload["name"], upload["content"], upload["settings"]) == ("weight.txt", b"12.5 g", {"unit": "g"})
    assert stamp(upload) == (None, 7)
    assert [specimen.label for specimen in scale.presented] == ["", "armed", "asked for", "armed"]
    assert scale.presented[2] == Specimen("wet cloth", "", "asked for")
    assert server.outcomes == {}
    assert scale.closed.wait(60)


def test_only_what_was_made_after_the_arming_belongs_to_it(bench, server, scale):
    with ready(bench("scale"), server):
        early = Original("early", b"1")
        server.arm(3)
        scale.printed.extend([early, Original("armed", b"2")])
        assert [stamp(server.upload(index)) for index in (0, 1)] == [(None, None), (3, None)]


@pytest.mark.parametrize(
    ("error", "told", "next_belongs_to"),
    [
        (Fault("Not stable.", "Close the door."), "Not stable. Close the door.", 3),
        (MayHaveFired("It hung.", "Look."), "It hung. Look.", None),
        (KeyError("x"), "KeyError", None),
    ],
)
def test_a_failed_capture_is_told_and_the_agent_carries_on(
    bench, server, scale, error, told, next_belongs_to
):
    scale.capture = raising(error)
    with ready(bench("scale"), server):
        server.arm(3)
        server.command(1)
        outcome = until(lambda: server.outcomes.get(1))
        scale.printed.append(Original("next", b"1"))
        assert stamp(server.upload(0)) == (next_belongs_to, None)
    assert not outcome["ok"]
    assert told in outcome["message"]


def test_a_fault_while_polling_stays_on_show_until_a_command_succeeds(bench, server, scale):
    with ready(bench("scale"), server):
        scale.printed.append(Fault("Overload.", "Take it off." + "!" * 2000))
        server.reported(lambda poll: not poll["ready"] and "Overload" in poll["message"])
        later = server.next_polls(5)
        assert (later["ready"], later["message"][:22], len(later["message"])) == (
            False,
            "Overload. Take it off.",
            1000,
        )
        server.command(1)
        until(lambda: server.uploads and server.polls[-1]["ready"])


def test_an_adapter_that_cannot_be_made_is_a_fault_of_its_own(bench, server, scale):
    scale.start = raising(RuntimeError("no licence"))
    with ready(bench("scale"), server):
        assert not server.polls[-1]["ready"]
        assert "no licence" in server.polls[-1]["message"]


def test_polls_go_on_during_a_capture_and_during_an_upload(bench, server, scale):
    started, settled = Event(), Event()
    scale.capture = lambda: (started.set(), settled.wait(), Original("slow", b"1"))[-1]
    server.answer_uploads.clear()
    with ready(bench("scale"), server):
        server.command(1)
        until(started.is_set)
        assert not server.next_polls()["idle"]
        settled.set()
        until(lambda: server.attempts)
        assert server.next_polls()["spooled"] == 1
        server.answer_uploads.set()
        assert server.upload(0)["name"] == "slow"


def test_an_unconfirmed_capture_is_sent_again_and_keeps_its_place(bench, server, scale):
    server.upload_statuses = [500, 202, 429]
    with ready(bench("scale"), server):
        scale.printed.extend([Original("first", b"1", key="z"), Original("second", b"2", key="a")])
        server.upload(1)
    assert server.attempts == ["z", "z", "z", "z", "a"]


@pytest.mark.parametrize("status", [400, 413])
def test_a_refused_capture_is_kept_and_holds_up_no_other(bench, server, scale, status):
    server.upload_statuses = [status]
    with ready(path := bench("scale"), server):
        scale.printed.extend([Original("bad", b"bad"), Original("good", b"good")])
        assert server.upload(0)["name"] == "good"
        assert "bad was refused: Not a file that Tenter reads." in server.next_polls()["message"]
    assert [each.read_bytes() for each in path.parent.glob("spool/*/refused/*/content")] == [b"bad"]


@pytest.mark.parametrize("part", ["content", "label.json"])
def test_a_capture_damaged_in_the_spool_holds_up_no_other(bench, server, scale, part):
    server.poll_status = 503
    scale.printed.extend([Original("damaged", b"1"), Original("sound", b"2")])
    with working(path := bench("scale")):
        until(lambda: len(waiting(path)) == 2)
        (min(waiting(path)) / part).write_bytes(b"?")
        server.poll_status = 200
        assert server.upload(0)["name"] == "sound"
        assert "damaged in the spool" in server.next_polls()["message"]


def test_settings_too_long_for_the_header_are_refused_here(bench, server, scale):
    with ready(bench("scale"), server):
        scale.printed.extend([Original("wordy", b"1", {"notes": "x" * 9000}), Original("Größe 藍", b"2")])
        assert server.upload(0)["name"] == "Größe 藍"
        assert "wordy cannot be sent" in server.next_polls()["message"]


@pytest.mark.parametrize("status", [401, 409])
def test_an_agent_that_is_turned_away_says_so_once_and_sends_nothing(bench, server, scale, caplog, status):
    server.poll_status = status
    scale.printed.append(Original("kept", b"1"))
    with working(bench("scale")):
        server.reported(lambda poll: poll["spooled"])
        server.next_polls(3)
        assert (server.attempts, caplog.text.count("Turned away.")) == ([], 1)
        server.poll_status = 200
        assert server.upload(0)["name"] == "kept"


def test_the_first_file_after_a_trigger_answers_it(watching, server, exports):
    program = [sys.executable, "-c", "import sys; open(sys.argv[1], 'w').write('1')", str(exports / "a.qtx")]
    with ready(watching(f"trigger = {{command = {program}}}"), server):
        server.arm(3)
        server.command(7)
        assert stamp(server.upload(0)) == (None, 7)
        (exports / "b.qtx").write_text("2")
        assert stamp(server.upload(1)) == (3, None)


def test_a_late_answer_belongs_to_nothing(watching, server, exports, monkeypatch):
    with ready(path := watching(), server):
        server.arm(3)
        server.command(7)
        until(lambda: Stamps(path.parent / "spool/xrite-i7-1/stamps.json").awaited)
        monkeypatch.setattr(attendant, "time", lambda: time() + 61)
        assert "No file came" in until(lambda: server.outcomes.get(7))["message"]
        (exports / "late.qtx").write_text("1")
        assert stamp(server.upload(0)) == (None, None)
        (exports / "next.qtx").write_text("2")
        assert stamp(server.upload(1)) == (3, None)


def test_a_new_token_keeps_the_spool_and_sends_nothing_again(watching, server, exports):
    with ready(path := watching(token="old"), server):
        (exports / "sent.qtx").write_text("1")
        until(lambda: server.uploads and not waiting(path))
        server.poll_status = 401
        server.next_polls()
        (exports / "waiting.qtx").write_text("2")
        until(lambda: waiting(path))
    server.poll_status = 200
    (exports / "meanwhile.qtx").write_text("3")
    with working(watching(token="new")):
        server.upload(2)
    sent = [(upload["name"], upload["token"]) for upload in server.uploads]
    assert sent == [("sent.qtx", "old"), ("waiting.qtx", "new"), ("meanwhile.qtx", "new")]


def test_a_capture_made_while_the_server_is_down_arrives_once_after_a_kill(watching, server, exports):
    path = watching()
    program = "import pathlib, sys, instruments.agent as agent; agent.run(pathlib.Path(sys.argv[1]))"
    with subprocess.Popen(
        [sys.executable, "-c", program, path], cwd=Path(instruments.__file__).parents[1]
    ) as agent:
        try:
            server.reported(lambda poll: poll["idle"])
            server.arm(3)
            server.down, seen = True, server.connections
            until(lambda: server.connections > seen + 1)
            (exports / "spooled.qtx").write_text("1")
            until(lambda: waiting(path))
            with pytest.raises(ValueError, match="another agent is using"), working(path):
                pass
        finally:
            agent.kill()
    (exports / "unseen.qtx").write_text("2")
    server.down = False
    with ready(path, server):
        until(lambda: len(server.uploads) >= 2 and not waiting(path))
        (exports / "last.qtx").write_text("3")
        until(lambda: server.uploads[-1]["name"] == "last.qtx")
    # The kill may have come before the file was marked as taken. It is then sent again, under the same key.
    once = {upload["key"]: (upload["name"], *stamp(upload)) for upload in server.uploads}
    assert list(once.values()) == [
        ("spooled.qtx", 3, None),
        ("unseen.qtx", None, None),
        ("last.qtx", 3, None),
    ]
    assert server.uploads[0]["age"] > 0


def test_the_simulated_i7_measures_both_ways(bench, server):
    with ready(bench("simulated-xrite-i7"), server):
        server.arm(3, what="unstained")
        server.command(1, colourway="Navy")
        server.command(2, "press")
        server.command(3, "polish")
        first, second = server.upload(0), server.upload(1)
        until(lambda: len(server.outcomes) == 2)
    assert [stamp(first), stamp(second)] == [(None, 1), (3, None)]
    assert (second["name"], second["simulated"]) == (first["name"], True)
    assert {number: outcome["ok"] for number, outcome in server.outcomes.items()} == {2: True, 3: False}
    navy, white = read_spectra(second["content"]).spectra
    assert read_spectra(first["content"]).spectra == [navy]
    assert max(navy.reflectance[:25]) < 0.2 < 0.7 < min(white.reflectance)
    assert navy.name != white.name
    assert navy.measured_at < white.measured_at
