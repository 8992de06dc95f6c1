"""Every instrument in a bench file, set to work."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from time import sleep
from typing import Any, NoReturn

from filelock import FileLock, Timeout

from instruments.adapter import Adapter
from instruments.agent import adapters, bench_file, places
from instruments.agent.attendant import unexpected
from instruments.agent.client import Client
from instruments.agent.station import Station

log = logging.getLogger(__name__)


def run(path: Path, *, server: str | None = None, certificate: Path | None = None) -> None:
    """Work until interrupted. `server` and `certificate` override the file; a bad file is a ValueError."""
    with suppress(KeyboardInterrupt), working(path, server=server, certificate=certificate):
        while True:
            sleep(1)


@contextmanager
def working(path: Path, *, server: str | None = None, certificate: Path | None = None) -> Iterator[None]:
    """The agent, in threads of its own, for as long as the block lasts."""
    with ExitStack() as stack:
        try:
            bench = bench_file.read(path, server=server, certificate=certificate)
            stack.enter_context(_lock(bench.spool))
            stations = _stations(bench)
        except ValueError as error:
            raise ValueError(f"{path}: {bench_file.plainly(error)}.") from None
        for station in stations:
            stack.callback(station.join)
        for station in stations:
            stack.callback(station.stop)
            station.start()
        yield


@contextmanager
def _lock(spool: Path) -> Iterator[None]:
    try:
        spool.mkdir(mode=0o700, parents=True, exist_ok=True)
        held = FileLock(spool / "agent.lock").acquire(timeout=1)
    except Timeout:
        raise ValueError(f"another agent is using {spool}; stop it, or give this one its own spool") from None
    except OSError as error:
        raise ValueError(f"the spool {spool} cannot be used: {error.strerror}") from None
    with held:
        yield


def _stations(bench: bench_file.Bench) -> list[Station]:
    seats = list(zip(bench.instruments, places.find(bench.spool, bench.instruments), strict=True))
    made = [_adapter(number, *seat) for number, seat in enumerate(seats, start=1)]
    stations = []
    for (instrument, place), adapter in zip(seats, made, strict=True):
        places.claim(place, instrument)  # Only now, so that a mistaken file changes no owner.
        client = Client(bench.server, bench.tls, instrument.token)
        stations.append(Station(instrument.adapter, adapter, place, client))
    return stations


def _adapter(number: int, instrument: bench_file.Instrument, place: Path) -> Adapter:
    try:
        chosen = adapters.load(instrument.adapter)
        workspace = place / "workspace" / instrument.adapter
        workspace.mkdir(parents=True, exist_ok=True)
        try:
            return chosen(instrument.options, workspace)
        except ValueError:
            raise
        except Exception as error:
            log.exception("%s: The adapter failed to start.", place.name)
            return _stand_in(chosen, error)
    except ValueError as error:
        raise ValueError(
            f"instrument {number} ({instrument.adapter}): {bench_file.plainly(error)}"
        ) from error


def _stand_in(chosen: type[Adapter], error: Exception) -> Adapter:
    """What reports the fault of an adapter that could not be made, while the others work."""

    class Failed(Adapter):
        kind, simulated = chosen.kind, chosen.simulated

        def __init__(self, options: Mapping[str, Any], workspace: Path) -> None:
            pass

        def status(self) -> NoReturn:
            raise unexpected(error)

        capture = status

    return Failed({}, Path())
