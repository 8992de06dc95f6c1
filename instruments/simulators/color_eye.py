"""A simulated Color-Eye 7000A, behind its driver."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from instruments.adapter import Specimen
from instruments.drivers.color_eye import adapter
from instruments.drivers.color_eye.head import GRID, Command, checksum
from instruments.drivers.transport import SerialLine
from instruments.simulators.loopback import LoopbackLine
from instruments.simulators.spectrophotometer import reading_of

_GLOSS = 0.001  # the part of the light that cloth mirrors, and that SCE leaves out
_SPECULAR_CODES = {Command.SCI: "0", Command.SCE: "1"}
_UV_STEPS = {Command.UV_EXCLUDED: 1050, Command.UV_1: 300, Command.UV_2: 500, Command.UV_3: 700}


class ColorEyeDevice:
    """A head with the large lens and plate, in reflection. It knows the commands that the driver sends."""

    def __init__(self, *, calibrated: bool = True) -> None:
        self.specimen = Specimen()
        self._specular, self._uv = Command.SCI, Command.UV_1
        self._black = calibrated
        self._whites = {(port, uv) for port in _SPECULAR_CODES for uv in _UV_STEPS if calibrated}
        self._flashes = count()
        self._received = b""

    def receive(self, data: bytes) -> bytes:
        replies = b""
        for byte in data:
            self._received += bytes([byte])
            if self._received == Command.RESET or self._received.endswith(b"\r"):
                replies += b"\x11" + self._answer(self._received) + b">"
                self._received = b""
        return replies

    def _answer(self, received: bytes) -> bytes:
        try:
            command = Command(received)
        except ValueError:
            return b"X\r\n"
        match command:
            case Command.RESET:
                return b"SIM001TILE01\r\n"
            case Command.FIRMWARE:
                return b"V2.01\r\n"
            case Command.UV_POSITION:
                return self._status(checks=f"{_UV_STEPS[self._uv]:04}")
            case Command.MEASURE if self._white:
                return self._measure()
            case Command.BLACK:
                self._black = True
            case Command.WHITE if self._black:
                self._whites.add((self._specular, self._uv))
            case Command.REFLECTION:
                self._black, self._whites = False, set()
            case Command.SCI | Command.SCE:
                self._specular = command
            case _ if command in _UV_STEPS:
                self._uv = command
        return self._status()

    @property
    def _white(self) -> bool:
        return (self._specular, self._uv) in self._whites

    def _status(self, checks: str = "0000") -> bytes:
        white, black = ("1" if done else "9" for done in (self._white, self._black))
        uv = "1" if self._uv is Command.UV_EXCLUDED else "2"
        return f"{white}{black}0{_SPECULAR_CODES[self._specular]}{uv}00{checks}00M00\r\n".encode()

    def _measure(self) -> bytes:
        reading = reading_of(self.specimen, f"{self.specimen.label} flash {next(self._flashes)}")
        # Beyond the reading's ends, its first and last values are repeated.
        reflectance = np.interp(GRID.wavelengths, reading.grid.wavelengths, reading.reflectance)
        if self._specular is Command.SCE:
            reflectance -= _GLOSS
        fields = [f"{100 * value:9.3f}," for value in reflectance]
        lines = ("".join(fields[first : first + 6]) + "\r\n" for first in range(0, GRID.count, 6))
        block = self._status() + "".join(lines).encode()
        return block + bytes([checksum(block)]) + b"\r\n"


class Options(adapter.Conditions):
    calibrated: bool = True


class SimulatedColorEye(adapter.ColorEye7000A):
    simulated = True

    def __init__(self, options: Mapping[str, Any], workspace: Path) -> None:
        chosen = Options.model_validate(options)
        self._device = ColorEyeDevice(calibrated=chosen.calibrated)
        super().__init__({**chosen.model_dump(exclude={"calibrated"}), "port": "loopback"}, workspace)

    def present(self, specimen: Specimen) -> None:
        self._device.specimen = specimen

    def _make_line(self, options: adapter.Options) -> SerialLine:
        return LoopbackLine(self._device.receive)
