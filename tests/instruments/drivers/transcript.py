"""A stand-in for a cable, below the transport: it expects certain bytes, and answers with others."""

from collections import deque
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import pyvisa
import serial
from pyvisa.constants import StatusCode

UNPLUGGED = object()
SILENCE = b""
QUICKLY = {"timeout": 0.001}  # A transcript's reply is there at once, or never.


class Cable:
    """What the transports use of a pyserial port and of a PyVISA resource."""

    def __init__(self, exchanges):
        self.exchanges = deque(exchanges)
        self.incoming = b""
        self.openings = []

    def open(self, address, **settings):
        self.openings.append({"address": address, **settings})
        return self

    def close(self):
        self.incoming = b""

    def write(self, data):
        # pytest.fail, unlike an assertion, is no Exception for the transport to turn into a Fault.
        expected, reply = self.exchanges.popleft() if self.exchanges else (None, None)
        if data != expected:
            pytest.fail(f"{data!r} was sent, and not {expected!r}")
        if reply is UNPLUGGED:
            raise serial.SerialException("write failed: [Errno 5] Input/output error")
        self.incoming += reply
        return len(data)

    write_raw = write

    @property
    def in_waiting(self):
        return len(self.incoming)

    def read(self, size):
        data, self.incoming = self.incoming[:size], self.incoming[size:]
        return data

    def read_until(self, ending, size):
        return self.read(min(self.incoming.find(ending) + 1 or size, size))

    def read_bytes(self, size, break_on_termchar):
        if b"\r" not in self.incoming and len(self.incoming) < size:
            raise pyvisa.VisaIOError(StatusCode.error_timeout)
        return self.read_until(b"\r", size)


@contextmanager
def transcript(*exchanges):
    """Pairs of what must be sent and what then comes back. All of them must take place, in order."""
    cable = Cable(exchanges)
    manager = SimpleNamespace(open_resource=cable.open)
    with patch("serial.serial_for_url", cable.open), patch("pyvisa.ResourceManager", return_value=manager):
        yield cable
    assert not cable.exchanges, "these were never sent"
