"""How a capture from the browser starts a measurement in an instrument's own software.

No maker's protocol is assumed: the lab names the program to run or the line to send.
"""

import subprocess
from contextlib import closing
from tempfile import TemporaryFile
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from instruments.adapter import Fault
from instruments.measurements import printable

_Text = Annotated[str, Field(min_length=1)]
_Baud = Annotated[int, Field(gt=0)]
_LAST_WORDS = 300  # bytes of a failed program's output to show


class MayHaveFired(Fault):
    """The trigger failed after it had started, so a file may come all the same."""


class _Trigger(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    timeout: float = Field(30, gt=0, le=3600)


class CommandTrigger(_Trigger):
    command: list[str] = Field(min_length=1)

    def fire(self) -> None:
        program = self.command[0]
        # A file and not a pipe, which would stay open for as long as anything that the program started.
        with TemporaryFile() as output:
            try:
                ended = subprocess.run(
                    self.command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, timeout=self.timeout
                )
            except OSError as error:
                raise Fault(
                    f"The trigger {program} cannot be started ({error.strerror}).",
                    "Check the trigger's command in the agent's file.",
                ) from error
            except subprocess.TimeoutExpired:
                raise MayHaveFired(
                    f"The trigger {program} did not finish within {self.timeout:g} s, and was stopped.",
                    "Look at the instrument's PC, where its software may be waiting for an answer.",
                ) from None
            if ended.returncode:
                output.seek(max(0, output.seek(0, 2) - _LAST_WORDS))
                said = printable(output.read(_LAST_WORDS).decode(errors="replace")).rstrip(".")
                raise MayHaveFired(
                    f"The trigger {program} ended with status {ended.returncode}{said and f': {said}'}.",
                    "Check that the instrument's software is running, then try again.",
                )


class SerialTrigger(_Trigger):
    serial: _Text
    line: _Text  # sent as it stands, with whatever ending the lab gave it
    baud: _Baud = 9600

    def fire(self) -> None:
        from instruments.drivers.transport import SerialLine  # Most folders need no port.

        with closing(SerialLine(self.serial, self.baud, timeout=self.timeout)) as port:
            port.write(self.line.encode())


class VisaTrigger(_Trigger):
    visa: _Text
    line: _Text
    baud: _Baud = 9600
    library: _Text = "@py"

    def fire(self) -> None:
        from instruments.drivers.transport import VisaLine

        with closing(VisaLine(self.visa, self.library, baud=self.baud, timeout=self.timeout)) as port:
            port.write(self.line.encode())


_BY_KEY: dict[str, type[_Trigger]] = {"command": CommandTrigger, "serial": SerialTrigger, "visa": VisaTrigger}


def _chosen(table: Any) -> _Trigger:
    """Choosing by key first gives one plain error, where a union would give one for each kind."""
    keys = _BY_KEY.keys() & table.keys() if isinstance(table, dict) else set()
    if len(keys) != 1:
        raise ValueError("give a table with one of command, serial and visa")
    return _BY_KEY[keys.pop()].model_validate(table)


Trigger = Annotated[CommandTrigger | SerialTrigger | VisaTrigger, BeforeValidator(_chosen)]
