"""What the agent relies on, held against every adapter that Tenter ships."""

import re
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from time import time

import pytest

from instruments.adapter import Fault, Kind, Specimen
from instruments.agent.adapters import SHIPPED, load
from instruments.formats import climate, raw, read_spectra, volume, weighing
from tests.instruments.agent.loopback import until

SIMULATORS = [name for name in SHIPPED if name.startswith("simulated-")]
# The camera has no address to point at nothing: it takes whichever D7200 is plugged in.
ADDRESSES = {
    "xrite-i7": ("folder", "{}"),
    "spark-oct": ("folder", "{}"),
    "camera-folder": ("folder", "{}"),
    "color-eye-7000a": ("port", "{}"),
    "mt-sics": ("port", "{}"),
    "fluke-1620": ("resource", "ASRL{}::INSTR"),
}
READERS = {
    Kind.SPECTROPHOTOMETER: lambda content: read_spectra(content).spectra,
    Kind.CAMERA: lambda content: raw.read(BytesIO(content)),
    Kind.OCT: lambda content: volume.read(BytesIO(content)),
    Kind.BALANCE: weighing.read,
    Kind.HYGROMETER: climate.read,
}


@pytest.fixture
def make(tmp_path):
    """Makes an adapter. A real one's instrument is absent."""

    def adapter(name, **options):
        if name in ADDRESSES:
            option, form = ADDRESSES[name]
            options[option] = form.format(tmp_path / "absent")
        (tmp_path / "workspace").mkdir(exist_ok=True)
        return closing(load(name)(options, tmp_path / "workspace"))

    return adapter


def held(original):
    """With its bytes, since a path need only last until the next is asked for."""
    content = original.content
    return replace(original, content=content if isinstance(content, bytes) else content.read_bytes())


def polled(adapter):
    return [held(original) for original in adapter.poll()]


def captured(adapter):
    original = adapter.capture()
    return held(original) if original else until(lambda: polled(adapter))[0]


@pytest.mark.parametrize("name", SHIPPED)
def test_an_adapter_is_made_without_its_instrument_and_says_what_it_is(make, name):
    with make(name) as adapter:
        assert adapter.kind in Kind
        assert adapter.simulated == (name in SIMULATORS)
        assert adapter.kind == load(name.removeprefix("simulated-")).kind
        assert "capture" not in adapter.steps()
        assert all(adapter.steps().values())
        with pytest.raises(Fault, match="no step"):
            adapter.perform("no such step")
        adapter.close()  # Twice does no harm.


@pytest.mark.parametrize("name", SHIPPED)
def test_a_misspelt_option_is_refused(make, name):
    with pytest.raises(ValueError, match="misspelt"):
        make(name, misspelt=1)


@pytest.mark.parametrize("name", ADDRESSES)
@pytest.mark.parametrize("call", ["status", "capture"])
def test_an_absent_instrument_gives_the_cause_and_the_next_step(make, name, call):
    with make(name) as adapter, pytest.raises(Fault, match="absent") as fault:
        getattr(adapter, call)()
    assert fault.value.cause.endswith(".")
    assert fault.value.next_step.endswith(".")


@pytest.mark.parametrize("name", SIMULATORS)
def test_a_simulator_gives_files_that_the_server_reads_and_never_a_key_twice(make, name):
    keys = set()
    for _restart in range(2):
        with make(name) as adapter:
            assert adapter.status()
            adapter.present(Specimen("stained", "Navy", "Dry, warp"))
            before = time()
            original = captured(adapter)
        assert before <= original.made_at <= time()
        assert re.fullmatch("[A-Za-z0-9]{1,64}", original.key)
        assert all(isinstance(text, str) for setting in original.settings.items() for text in setting)
        assert READERS[adapter.kind](original.content)
        keys.add(original.key)
    assert len(keys) == 2


@pytest.mark.parametrize(
    "name", ["simulated-xrite-i7", "simulated-spark-oct", "simulated-mt-sics", "simulated-nikon-d7200"]
)
def test_what_is_measured_at_the_instrument_is_offered_until_it_is_taken(make, name):
    with make(name) as adapter:
        adapter.status()
        assert "press" in adapter.steps()
        assert adapter.perform("press")
        not_stored = until(lambda: next(adapter.poll(), None))
        assert [original.key for original in until(lambda: polled(adapter))] == [not_stored.key]
        assert polled(adapter) == []
