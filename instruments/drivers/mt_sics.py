"""A balance that speaks MT-SICS, Mettler Toledo's Standard Interface Command Set."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from instruments.adapter import Adapter, Fault, Kind, Original
from instruments.drivers.transport import SerialLine, garbled
from instruments.formats import weighing
from instruments.measurements import UnreadableFileError

_PROMPT_REPLY = 3  # seconds, for a question that needs no settling
_MAX_UNASKED = 100  # lines ahead of a reply
_SERIAL_NUMBER = re.compile(rb'I4 +A +"?([ !#-~]*)')

_NOT_UNDERSTOOD = "Set the balance's interface to MT-SICS, and check its baud rate, data bits and parity."
_UNSETTLED = ("The balance is busy, or did not settle.", "Close the draught shield, wait, and try again.")
_REFUSALS = {
    b"S I": _UNSETTLED,
    b"S D": _UNSETTLED,
    b"S +": ("The balance is overloaded.", "Take weight off the pan."),
    b"S -": ("The balance is underloaded.", "Check that the pan is in place, then zero the balance."),
    b"Z I": _UNSETTLED,
    b"Z +": ("There is too much on the pan to set zero.", "Empty the pan, and try again."),
    b"Z -": ("There is too little on the balance to set zero.", "Put the pan in place, and try again."),
    b"I4 I": _UNSETTLED,
    b"ES": ("The balance did not know the command.", _NOT_UNDERSTOOD),
    b"ET": ("The command reached the balance damaged.", _NOT_UNDERSTOOD),
    b"EL": ("The balance cannot carry out the command now.", "Leave its menu, and try again."),
}


class Options(BaseModel, extra="forbid"):
    port: str = Field(min_length=1)
    baud: int = Field(default=9600, gt=0)
    timeout: float = Field(default=45, gt=0, le=300)


class Balance(Adapter):
    """A printed weight looks just like the reply to S, so each command follows a question, I4, that does not.

    Weights ahead of its answer were printed, unless an earlier S is still unanswered: those are dropped.
    """

    kind = Kind.BALANCE

    def __init__(self, options: Mapping[str, Any], workspace: Path) -> None:
        self._options = Options.model_validate(options)
        self._line = self._make_line(self._options)
        self._serial = ""
        self._printed: deque[Original | Fault] = deque()
        self._weight_owed = False

    def status(self) -> str:
        self._catch_up()
        return f"Ready, serial number {self._serial}"

    def capture(self) -> Original:
        self._catch_up()
        self._weight_owed = True
        reply = self._ask(b"S")
        self._weight_owed = False
        if not weighing.recognises(reply):
            raise _refusal(reply)
        return self._original(reply)

    def poll(self) -> Iterator[Original]:
        for line in self._line.waiting_lines():
            self._overhear(line)
        while self._printed:
            if isinstance(printed := self._printed[0], Fault):
                self._printed.popleft()
                raise printed
            yield printed
            self._printed.popleft()

    def steps(self) -> Mapping[str, str]:
        return {"zero": "Empty the pan, and zero the balance"}

    def perform(self, step: str) -> str:
        if step != "zero":
            return super().perform(step)
        self._catch_up()
        if (reply := self._ask(b"Z")).split() != [b"Z", b"A"]:
            raise _refusal(reply)
        return "The balance is at zero."

    def close(self) -> None:
        self._line.close()

    def _make_line(self, options: Options) -> SerialLine:
        return SerialLine(options.port, options.baud, timeout=options.timeout)

    def _catch_up(self) -> None:
        if self._weight_owed:
            self._line.discard()
        reply = self._ask(b"I4", min(_PROMPT_REPLY, self._options.timeout))
        if not (serial := _SERIAL_NUMBER.match(reply)):
            raise _refusal(reply)
        self._serial, self._weight_owed = serial[1].decode(), False

    def _ask(self, command: bytes, timeout: float | None = None) -> bytes:
        """The reply: a line that begins with the command's name, or an error."""
        self._line.write(command + b"\r\n")
        for _ in range(_MAX_UNASKED):
            line = self._line.read_line(timeout)
            if line.strip().partition(b" ")[0] in (command, b"ES", b"ET", b"EL"):
                return line
            self._overhear(line)
        raise Fault("The balance keeps sending, and does not answer.", "Turn its continuous output off.")

    def _overhear(self, line: bytes) -> None:
        if weighing.recognises(line) and not self._weight_owed:
            try:
                self._printed.append(self._original(line))
            except Fault as fault:
                self._printed.append(fault)

    def _original(self, line: bytes) -> Original:
        try:
            weighing.read(line)
        except UnreadableFileError as error:
            raise Fault(str(error), "Then weigh again.") from error
        return Original("weighing.txt", line, {"serial": self._serial} if self._serial else {})


def _refusal(reply: bytes) -> Fault:
    known = _REFUSALS.get(b" ".join(reply.split()[:2]))
    return Fault(*known) if known else garbled(reply)
