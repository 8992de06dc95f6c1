from argparse import ArgumentParser

import pytest

from instruments.agent import bench_file, places, working
from instruments.agent.bench_file import Instrument
from lims.commands import bench
from lims.refusals import Refused

SERVER = "server = 'https://lab.invalid'\n"
TABLE = "[[instrument]]\ntoken = 'secret'\nadapter = 'simulated-xrite-i7'\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "bench.toml"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('spool = "C:\\Users"', "single quotes"),
        (TABLE, "add the lab's address"),
        (SERVER, r"add an \[\[instrument\]\]"),
        (SERVER + "spol = 'x'\n" + TABLE, "spol: there is no such option"),
        ("server = 'http://lab.invalid'\n" + TABLE, "plain http"),
        ("server = 'http://127.0.0.1.invalid'\n" + TABLE, "plain http"),
        ("server = 'lab.invalid:8000'\n" + TABLE, "an address such as"),
        ("server = 'https://me:you@lab.invalid'\n" + TABLE, "an address such as"),
        (SERVER + "certificate = 'none.pem'\n" + TABLE, "cannot be read"),
        (SERVER + "certificate = 'bench.toml'\n" + TABLE, "no PEM certificate"),
        (SERVER + "spool = 'bench.toml'\n" + TABLE, "cannot be used"),
        (SERVER + TABLE + TABLE, "instrument 2 has another's token"),
        (SERVER + TABLE.replace("secret", "secret é"), "instrument 1: .*token"),
        (SERVER + TABLE.replace("simulated-", "my-"), "no such adapter; use one of camera-folder"),
        (SERVER + TABLE.replace("simulated-", ""), r"instrument 1 \(xrite-i7\): folder: this is missing\.$"),
        (SERVER + TABLE + "colour = 1", "colour"),
    ],
)
def test_a_bad_file_is_refused_by_cause(path, text, cause):
    path.write_text(text, "utf-8")
    with pytest.raises(ValueError, match=cause) as refusal, working(path):
        pass
    assert str(refusal.value).startswith(f"{path}: ")
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("server", ["http://localhost:8000", "http://127.0.0.1:8000", "http://[::1]:8000"])
def test_the_caller_may_name_a_server_on_this_machine(path, server):
    path.write_text(SERVER + TABLE, "utf-8-sig")
    read = bench_file.read(path, server=server)
    assert (read.server, read.spool) == (server, path.parent / "spool")


def test_the_command_looks_for_bench_toml(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(bench.logging, "basicConfig", lambda **_: None)
    bench.add_arguments(parser := ArgumentParser())
    with pytest.raises(Refused, match=r"bench\.toml: No such file"):
        bench.run(parser.parse_args([]))


def balance(token, port):
    return Instrument(token=token, adapter="mt-sics", port=port)


@pytest.mark.parametrize(
    ("now", "suffixes"),
    [
        ([balance("b", "COM2"), balance("a", "COM1")], "21"),  # reordered
        ([balance("x", "COM2"), balance("y", "COM1")], "21"),  # new tokens
        ([balance("b", "COM8"), balance("a", "COM9")], "21"),  # new ports
        ([balance("b", "COM1"), balance("a", "COM2")], "12"),  # the tokens had been mixed up
        ([balance("c", "COM3"), balance("b", "COM2")], "32"),  # one replaced
    ],
)
def test_an_instrument_keeps_its_place_in_the_spool(tmp_path, now, suffixes):
    before = [balance("a", "COM1"), balance("b", "COM2")]
    for place, instrument in zip(places.find(tmp_path, before), before, strict=True):
        place.mkdir()
        places.claim(place, instrument)
    assert places.find(tmp_path, now) == [tmp_path / f"mt-sics-{suffix}" for suffix in suffixes]
