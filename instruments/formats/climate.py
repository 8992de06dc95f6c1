"""A reading of a room's climate: a Fluke 1620's reply to MEAS? for one channel, with its unit, as JSON."""

import re
from typing import Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from instruments.measurements import UnreadableFileError

MAX_BYTES = 1024

_NUMBER = r"[-+]?[0-9]{1,3}(?:\.[0-9]{1,6})?"
_PLAIN = re.compile(f"(?P<temperature>{_NUMBER}),(?P<humidity>{_NUMBER})")
# Whether it is new, the channel, the values with their units, and six fields of date and time.
_STAMPED = re.compile(
    f"[01],[12],(?P<temperature>{_NUMBER}),(?P<unit>[CF]),(?P<humidity>{_NUMBER}),%(?:,[0-9]{{1,4}}){{6}}"
)


class Climate(NamedTuple):
    temperature: float  # °C
    humidity: float  # % RH


class _Record(BaseModel):
    reply: str
    unit: Literal["C", "F"]


def write(reply: str, unit: Literal["C", "F"]) -> bytes:
    return _Record(reply=reply, unit=unit).model_dump_json().encode()


def read(data: bytes) -> Climate:
    if len(data) > MAX_BYTES:
        raise UnreadableFileError(f"A climate reading is at most {MAX_BYTES} bytes. Check what was sent.")
    try:
        record = _Record.model_validate_json(data)
    except ValidationError:
        raise UnreadableFileError("The file is not a hygrometer's reading. Take another.") from None
    if not (fields := _PLAIN.fullmatch(record.reply) or _STAMPED.fullmatch(record.reply)):
        raise UnreadableFileError(
            f"The reply {record.reply[:40]!a} is not one channel's temperature and humidity. Take another."
        )
    temperature, humidity = float(fields["temperature"]), float(fields["humidity"])
    if fields.groupdict().get("unit", record.unit) == "F":
        temperature = (temperature - 32) / 1.8
    if not (-40 <= temperature <= 100 and 0 < humidity <= 100):
        raise UnreadableFileError(
            f"No room is at {temperature:.1f} °C and {humidity:g} % RH. Check the sensor."
        )
    return Climate(temperature, humidity)
