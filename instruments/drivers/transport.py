"""Lines to instruments. They carry bytes and know no protocol.

A line opens when it is first used and again after it breaks, so a cable can be plugged in at any time.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Generic, TypeVar, cast

import pyvisa
import serial
from pyvisa.constants import StatusCode
from pyvisa.resources import MessageBasedResource, SerialInstrument

from instruments.adapter import Fault
from instruments.measurements import printable

MAX_LINE = 256  # bytes
MAX_BACKLOG = 4096  # bytes that one look takes in, so that a device that never stops cannot hold the agent
_GLANCE = 0.1  # seconds that one read waits; changing a port's timeout for each reply would set it up anew

_Port = TypeVar("_Port", bound=serial.Serial | MessageBasedResource)


def garbled(reply: bytes) -> Fault:
    """For a reply that the protocol does not allow."""
    return Fault(
        f"The instrument's reply, {reply.strip()[:40]!r}, makes no sense.",
        "Check the cable, the baud rate and that this is the right instrument, then try again.",
    )


class _Line(ABC, Generic[_Port]):
    def __init__(self, address: str, timeout: float) -> None:
        self._address, self._timeout = address, timeout
        self._port: _Port | None = None

    @abstractmethod
    def _open(self) -> _Port: ...

    def close(self) -> None:
        port, self._port = self._port, None
        if port is not None:
            with suppress(Exception):  # A port that was unplugged may fail even to close.
                port.close()

    @contextmanager
    def _opened(self) -> Iterator[_Port]:
        try:
            if self._port is None:
                self._port = self._open()
            yield self._port
        except Exception as error:  # The backends share no error class; one raises Exception itself.
            fault = self._explain(error)
            self.close()
            raise fault from error

    def _explain(self, error: Exception) -> Fault:
        detail = printable(str(error))[:160].rstrip(".")
        if self._port is None:
            return Fault(
                f"{self._address} cannot be opened ({detail}).",
                "Plug the instrument in, close any other program that uses it, and check its address.",
            )
        if isinstance(error, serial.SerialTimeoutException) or (
            isinstance(error, pyvisa.VisaIOError) and error.error_code == StatusCode.error_timeout
        ):
            return self._silence(self._timeout)
        return Fault(
            f"The connection to {self._address} failed ({detail}).",
            "Check the cable and that the instrument is on, then try again.",
        )

    def _silence(self, seconds: float) -> Fault:
        return Fault(
            f"The instrument on {self._address} did not answer within {seconds:g} s.",
            "Check that it is on, and check its cable and baud rate.",
        )


class SerialLine(_Line[serial.Serial]):
    """8 data bits, no parity and 1 stop bit, on a port such as COM3 or a URL such as socket://host:4001."""

    def __init__(self, port: str, baud: int = 9600, *, timeout: float = 5, xonxoff: bool = False) -> None:
        super().__init__(port, timeout)
        self._baud, self._xonxoff = baud, xonxoff
        self._received = b""

    def write(self, data: bytes) -> None:
        with self._opened() as port:
            port.write(data)

    def read_line(self, timeout: float | None = None) -> bytes:
        """The next line, with its LF. What came of a line that timed out is kept, as the rest may follow."""
        timeout = timeout or self._timeout
        deadline = monotonic() + timeout
        while b"\n" not in self._received:
            if len(self._received) >= MAX_LINE:
                noise, self._received = self._received, b""
                raise garbled(noise)
            with self._opened() as port:
                piece = port.read_until(b"\n", MAX_LINE)
            self._received += piece
            if b"\n" not in piece and monotonic() > deadline:
                raise self._silence(timeout)
        line, ending, self._received = self._received.partition(b"\n")
        return line + ending

    def waiting_lines(self) -> list[bytes]:
        """The whole lines that have come already."""
        with self._opened() as port:
            while len(self._received) < MAX_BACKLOG and (count := port.in_waiting):
                self._received += port.read(count)
        *lines, begun = self._received.split(b"\n")
        self._received = begun[-MAX_LINE:]
        return [line + b"\n" for line in lines]

    def discard(self) -> None:
        """Forget what has come so far."""
        self.waiting_lines()
        self._received = b""

    def close(self) -> None:
        super().close()
        self._received = b""

    def _open(self) -> serial.Serial:
        return serial.serial_for_url(
            self._address,
            baudrate=self._baud,
            xonxoff=self._xonxoff,
            timeout=_GLANCE,
            write_timeout=self._timeout,
            exclusive=True,
        )


class VisaLine(_Line[MessageBasedResource]):
    """A VISA resource such as ASRL3::INSTR. The library "@py" needs no vendor's VISA to be installed."""

    def __init__(
        self, resource: str, library: str = "@py", *, baud: int = 9600, timeout: float = 5, ending: str = "\r"
    ) -> None:
        super().__init__(resource, timeout)
        self._library, self._baud, self._ending = library, baud, ending

    def write(self, data: bytes) -> None:
        with self._opened() as port:
            if port.write_raw(data) < len(data):
                raise OSError("the instrument did not take the command")

    def read_line(self) -> bytes:
        """The next line, with its ending. A timeout closes the line, so that a late reply is lost with it."""
        with self._opened() as port:
            line = port.read_bytes(MAX_LINE, break_on_termchar=True)
        if not line.endswith(self._ending.encode()):
            self.close()
            raise garbled(line)
        return line

    def _open(self) -> MessageBasedResource:
        milliseconds = round(1000 * self._timeout)
        # PyVISA shares one manager among all users of a library, so it is never closed here.
        port = pyvisa.ResourceManager(self._library).open_resource(
            self._address, open_timeout=milliseconds, timeout=milliseconds, read_termination=self._ending
        )
        if isinstance(port, SerialInstrument):
            port.baud_rate = self._baud
        return cast(MessageBasedResource, port)
