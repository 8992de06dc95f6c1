"""A simulated analytical balance, behind the MT-SICS driver."""

from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Any

from pydantic import BaseModel

from instruments.adapter import Specimen
from instruments.drivers import mt_sics
from instruments.drivers.transport import SerialLine
from instruments.measurements import SIMULATOR
from instruments.simulators.loopback import LoopbackLine

_GRAMS = {"dry cloth": 0.25, "wet cloth": 0.25 * 1.975}  # the middle of a pick-up of 95–100 %
_OTHER_GRAMS = 1.8  # 100 cm² of a fabric of 180 g/m²
_REPEATABILITY = 0.0002  # g


class BalanceDevice:
    def __init__(self) -> None:
        self.specimen = Specimen()
        self._noise = Random(0)
        self._received = b""

    def receive(self, data: bytes) -> bytes:
        *commands, self._received = (self._received + data).split(b"\r\n")
        return b"".join(map(self._answer, commands))

    def weigh(self) -> bytes:
        grams = self._noise.gauss(_GRAMS.get(self.specimen.what, _OTHER_GRAMS), _REPEATABILITY)
        return f"S S {grams:10.4f} g\r\n".encode()

    def _answer(self, command: bytes) -> bytes:
        match command:
            case b"S":
                return self.weigh()
            case b"Z":  # The pan is taken to be empty, as the step asks, and the zero never drifts.
                return b"Z A\r\n"
            case b"I4":
                return f'I4 A "{SIMULATOR}"\r\n'.encode()
            case _:
                return b"ES\r\n"


class Options(BaseModel, extra="forbid"):
    """There are none."""


class SimulatedBalance(mt_sics.Balance):
    simulated = True

    def __init__(self, options: Mapping[str, Any], workspace: Path) -> None:
        Options.model_validate(options)
        self._device = BalanceDevice()
        self._loopback = LoopbackLine(self._device.receive)
        super().__init__({"port": "loopback"}, workspace)

    def present(self, specimen: Specimen) -> None:
        self._device.specimen = specimen

    def steps(self) -> Mapping[str, str]:
        return {**super().steps(), "press": "Press the simulator's own button"}

    def perform(self, step: str) -> str:
        if step != "press":
            return super().perform(step)
        self._catch_up()
        self._loopback.send_unasked(self._device.weigh())
        self._catch_up()  # so that the very next poll has it
        return "The balance sent its weight."

    def _make_line(self, options: mt_sics.Options) -> SerialLine:
        return self._loopback
