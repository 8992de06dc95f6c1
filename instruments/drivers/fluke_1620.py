"""The Fluke (Hart Scientific) 1620 and 1620A "DewK" thermo-hygrometers, which speak SCPI."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from time import monotonic
from typing import Any, Literal

from pydantic import BaseModel, Field

from instruments.adapter import Adapter, Fault, Kind, Original
from instruments.drivers.transport import VisaLine, garbled
from instruments.formats import climate
from instruments.measurements import UnreadableFileError

# By bit of the reply to SENSor:STATe?, lowest first.
_SENSOR_STATES = (
    "is not attached",
    "cannot be read",
    "has a checksum error",
    "has a wrong calibration parameter",
    "has a wrong calibration date",
    "has an invalid ID",
    "has an invalid serial number",
    "is not the one that the channel is locked to",
)


class Schedule(BaseModel, extra="forbid"):
    minutes: float = Field(default=5, gt=0, le=24 * 60)


class Options(Schedule):
    resource: str = Field(min_length=1)
    library: str = "@py"
    baud: int = Field(default=9600, gt=0)
    timeout: float = Field(default=3, gt=0, le=300)
    channel: Literal[1, 2] = 1
    check_sensor: bool = True


class Fluke1620(Adapter):
    """It only asks: the unit and the form of the reply stay as the lab set them."""

    kind = Kind.HYGROMETER

    def __init__(self, options: Mapping[str, Any], workspace: Path) -> None:
        self._options = chosen = Options.model_validate(options)
        self._line = VisaLine(chosen.resource, chosen.library, baud=chosen.baud, timeout=chosen.timeout)
        self._due = monotonic()
        self._untaken: Original | None = None

    def status(self) -> str:
        _, room = self._read()
        return f"{room.temperature:.1f} °C, {room.humidity:.1f} % RH"

    def capture(self) -> Original:
        content, _ = self._read()
        return Original("climate.json", content, {"channel": str(self._options.channel)})

    def poll(self) -> Iterator[Original]:
        if self._untaken is None and monotonic() >= self._due:
            self._untaken = self.capture()
            self._due = monotonic() + 60 * self._options.minutes
        if self._untaken:
            yield self._untaken
            self._untaken = None

    def close(self) -> None:
        self._line.close()

    def _read(self) -> tuple[bytes, climate.Climate]:
        if self._options.check_sensor:
            self._check_sensor()
        unit = self._ask("UNIT:TEMP?", rb"[CF]")
        reply = self._ask(f"MEAS? {self._options.channel}", rb"[ -~]+,[ -~]+")
        content = climate.write(reply, "F" if unit == "F" else "C")
        try:
            return content, climate.read(content)
        except UnreadableFileError as error:
            raise Fault(str(error), "If it recurs, check the hygrometer's own display.") from error

    def _check_sensor(self) -> None:
        """MEAS? gives the most recent measurement, which does not show that the sensor still works."""
        channel = self._options.channel
        state = int(self._ask(f"SENS{channel}:STAT?", rb"[0-9]{1,3}"))
        if troubles := [trouble for bit, trouble in enumerate(_SENSOR_STATES) if state >> bit & 1]:
            raise Fault(
                f"The sensor on channel {channel} {' and '.join(troubles)}.",
                "Plug the right sensor in firmly, or choose the other channel.",
            )

    def _ask(self, question: str, form: bytes) -> str:
        self._line.write(f"{question}\r".encode())
        reply = self._line.read_line().strip()  # An LF after the last CR leads this line.
        if not re.fullmatch(form, reply):
            self._line.close()  # It may answer an earlier question, with the right reply queued behind it.
            raise garbled(reply)
        return reply.decode()
