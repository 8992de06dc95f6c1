"""Commands to a Color-Eye 7000A's measuring head, and its replies."""

import re
from enum import Enum
from typing import NamedTuple

from analysis.colorimetry import Grid
from instruments.adapter import Fault
from instruments.drivers.color_eye.status import Status
from instruments.drivers.transport import SerialLine, garbled

GRID = Grid(start=360, step=10, count=40)

_DATA_LINES = 7
_STALE_LINES = 2 * (_DATA_LINES + 2)  # Two whole measurements may still be on their way.
_FLOW_CONTROL = b"\x11\x13"
_PROMPT = b">"

_NUMBERS = re.compile(rb"([ -+\--~]{6})([ -+\--~]{6})")  # No comma, which a cut line of data would have.
_FIRMWARE = re.compile(rb"V[ -~]{1,11}")
_STATUS = re.compile(rb"[0-9]{7}[ -~]{9}")
_UV_POSITION = re.compile(rb"[0-9]{7}([ 0-9]{3}[0-9])[ -~]{5}")
_PERCENT = re.compile(rb"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)")


class Command(bytes, Enum):
    """All that is ever sent.

    F, H and Q9 are for the factory, O overrides the sensors, and X would wipe the calibrations.
    """

    RESET = b"R"  # without CR
    FIRMWARE = b"V\r"
    STATUS = b"S\r"
    BLACK = b"I\r"
    WHITE = b"C\r"
    SCI = b"E0\r"
    SCE = b"E1\r"
    REFLECTION = b"T0\r"
    UV_EXCLUDED = b"G\r"
    UV_1 = b"UM00000\r"
    UV_2 = b"UM01000\r"
    UV_3 = b"UM02000\r"
    UV_POSITION = b"K\r"
    MEASURE = b"M\r"


class Identity(NamedTuple):
    head: str
    tile: str
    firmware: str


def checksum(block: bytes) -> int:
    """Of a measurement, from its first status character to the LF after its last value."""
    low_byte = (256 - sum(block)) & 0xFF
    return low_byte + 0x20 if low_byte < 0x20 else low_byte


def require_calibration(status: Status) -> None:
    if not status.calibrated:
        needed = "white" if status.black else "black, then white"
        raise Fault(f"{status}.", f"Calibrate {needed}, and measure again.")


class Head:
    """Replies do not name their commands, so after one goes astray the head is reset before it is trusted."""

    def __init__(self, line: SerialLine) -> None:
        self._line = line
        self._identity: Identity | None = None
        self._awaiting_reply = False

    def identify(self) -> Identity:
        if self._identity is None or self._awaiting_reply:
            self._identity = None
            self._send(Command.RESET)
            head, tile = (number.decode().strip() for number in self._skip_to_numbers().groups())
            self._identity = Identity(head, tile, self._exchange(Command.FIRMWARE, _FIRMWARE)[0].decode())
        return self._identity

    def ask(self, command: Command) -> Status:
        self.identify()
        return _status(self._exchange(command, _STATUS))

    def uv_position(self) -> int:
        self.identify()
        return int(self._exchange(Command.UV_POSITION, _UV_POSITION)[1].replace(b" ", b"0"))

    def measure(self) -> tuple[Status, list[float]]:
        """One flash: its status, and reflectance in percent."""
        self.identify()
        first_line = self._exchange(Command.MEASURE, _STATUS)
        self._awaiting_reply = True  # until the values have come, and are sound
        status = _status(first_line)
        require_calibration(status)  # Without it, none follow.
        if status.failures:
            raise Fault(
                f"The Color-Eye reports {' and '.join(status.failures)}.",
                "Check that the specimen covers the port, and measure again. If it recurs, calibrate.",
            )
        data = b"".join(self._read_line() for _ in range(_DATA_LINES))
        check = self._read_line()
        if check != bytes([checksum(status.code.encode() + b"\r\n" + data)]) + b"\r\n":
            raise Fault(
                "The measurement was damaged on its way: its checksum is wrong.",
                "Measure again. If it recurs, check the cable.",
            )
        values = data.replace(b",", b" ").split()
        if len(values) != GRID.count or not all(map(_PERCENT.fullmatch, values)):
            raise garbled(data)
        self._awaiting_reply = False
        return status, [float(value) for value in values]

    def close(self) -> None:
        self._identity = None
        self._line.close()

    def _send(self, command: Command) -> None:
        self._awaiting_reply = True
        self._line.discard()
        self._line.write(command.value)

    def _exchange(self, command: Command, form: re.Pattern[bytes]) -> re.Match[bytes]:
        self._send(command)
        reply = self._read_reply()
        if reply == b"X":
            raise Fault(
                f"The Color-Eye did not understand the command {command.value.decode().strip()}.",
                "Try again. If it recurs, check the cable and that this is a 7000A.",
            )
        if not (fields := form.fullmatch(reply)):
            raise garbled(reply)
        self._awaiting_reply = False
        return fields

    def _skip_to_numbers(self) -> re.Match[bytes]:
        for _ in range(_STALE_LINES + 1):
            if numbers := _NUMBERS.fullmatch(reply := self._read_reply()):
                return numbers
        raise garbled(reply)

    def _read_reply(self) -> bytes:
        """The prompt that follows one reply may come late enough to lead the next."""
        return self._read_line().lstrip(_PROMPT).removesuffix(b"\r\n")

    def _read_line(self) -> bytes:
        # A serial port takes XON and XOFF out itself, but one reached over a network does not.
        return self._line.read_line().translate(None, _FLOW_CONTROL)


def _status(reply: re.Match[bytes]) -> Status:
    status = Status(reply[0].decode())
    if status.misplaced:
        raise Fault(
            f"The Color-Eye cannot tell the position of {' or '.join(status.misplaced)}.",
            "Seat the aperture plate, then switch the instrument off and on. If it recurs, call for service.",
        )
    return status
