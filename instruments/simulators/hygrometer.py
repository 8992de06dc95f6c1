"""A simulated thermo-hygrometer in a conditioned room, behind the Fluke 1620 driver."""

from collections.abc import Mapping
from math import sin, tau
from pathlib import Path
from threading import Lock
from time import time
from typing import Any

from instruments.drivers.fluke_1620 import Fluke1620, Schedule
from instruments.formats.climate import Climate

_LIBRARY = f"{Path(__file__).with_suffix('.yaml')}@sim"
_CYCLE = 47 * 60  # seconds between one start of the air conditioning and the next
_ONE_AT_A_TIME = Lock()  # PyVISA-sim gives all of a process's simulators the same device.


class SimulatedHygrometer(Fluke1620):
    simulated = True

    def __init__(self, options: Mapping[str, Any], workspace: Path) -> None:
        line = {"resource": "ASRL1::INSTR", "library": _LIBRARY, "timeout": 30}
        super().__init__(Schedule.model_validate(options).model_dump() | line, workspace)

    def _read(self) -> tuple[bytes, Climate]:
        swing = sin(tau * time() / _CYCLE)
        with _ONE_AT_A_TIME:
            self._line.write(f"ROOM {20 + 0.3 * swing:.3f},{65 - 1.2 * swing:.2f}\r".encode())
            return super()._read()
