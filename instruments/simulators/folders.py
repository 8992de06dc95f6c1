"""Stand-ins for a Color i7's and a Spark's software. They write real files, which the real adapters watch."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from time import sleep
from typing import Any

from instruments.adapter import Specimen
from instruments.drivers.folder import SparkOCT, WatchedFolder, XRiteI7
from instruments.formats import qtx, read_spectra
from instruments.measurements import Spectrum
from instruments.simulators.spectrophotometer import reading_of

_SETTLE = 0.1
_READINGS_IN_A_FILE = 100
_SCANS_KEPT = 10


class _SimulatedSoftware(WatchedFolder):
    simulated = True

    def __init__(self, options: Mapping[str, Any], workspace: Path) -> None:
        if options:
            raise ValueError(f"a simulator takes no options; remove {', '.join(options)}")
        self._folder, self._counter = workspace.absolute() / "exports", workspace / "count"
        self._folder.mkdir(parents=True, exist_ok=True)
        self._specimen = Specimen()
        super().__init__({"folder": self._folder, "settle": _SETTLE}, workspace)

    def status(self) -> str:
        super().status()
        return "Watching the simulator's export folder."

    def present(self, specimen: Specimen) -> None:
        self._specimen = specimen

    def capture(self) -> None:
        super().capture()
        with self._counter.open("ab") as tally:  # A stroke for each measurement, so no number comes twice.
            tally.write(b"|")
            number = tally.tell()
        self._export(number)
        # Measuring takes as long as the file does to settle, so that no two readings arrive as one.
        self._watch.look()
        sleep(_SETTLE * 1.2)

    def steps(self) -> Mapping[str, str]:
        return {"press": "Press the simulator's own button"}

    def perform(self, step: str) -> str:
        if step != "press":
            return super().perform(step)
        self.capture()
        return "Measured."

    @abstractmethod
    def _export(self, number: int) -> None: ...


class SimulatedI7(_SimulatedSoftware, XRiteI7):
    """Adds each reading to a growing QTX export."""

    def _export(self, number: int) -> None:
        export = self._folder / f"export-{(number - 1) // _READINGS_IN_A_FILE + 1}.qtx"
        records = read_spectra(export.read_bytes()).spectra if export.exists() else []
        earlier = [each for each in records if isinstance(each, Spectrum)]
        # QTX keeps whole seconds.
        later = (each.measured_at + timedelta(seconds=1) for each in earlier if each.measured_at)
        measured_at = max([datetime.now(UTC), *later])
        reading = replace(reading_of(self._specimen, f"Reading {number}"), measured_at=measured_at)
        export.write_bytes(qtx.write([*earlier, reading]))


class SimulatedSpark(_SimulatedSoftware, SparkOCT):
    """Writes each scan as a file of its own, and clears the old ones away."""

    def _export(self, number: int) -> None:
        from instruments.simulators.oct import scan  # Only this simulator needs the imaging libraries.

        (self._folder / f"scan-{number}.dcm").write_bytes(scan(number))
        (self._folder / f"scan-{number - _SCANS_KEPT}.dcm").unlink(missing_ok=True)
