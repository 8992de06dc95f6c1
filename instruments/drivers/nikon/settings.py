"""Setting the camera and reading it back.

Keys and spellings are those of a real body, in libgphoto2's camlibs/ptp2/cameras/nikon-d7200.txt.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from instruments.adapter import Fault
from instruments.drivers.nikon.faults import may_pass
from instruments.drivers.nikon.transport import CameraError, Transport
from instruments.formats.raw_header import Header, describe

MODEL = "D7200"
_ROUNDING = 0.02  # between a figure on the camera's dial and in its file; its smallest step is 12 %


def _number(spelling: str) -> Fraction | None:
    """The number in "1/20", "10/15" or "f/5.6". A choice such as "Bulb" has none."""
    try:
        return Fraction(spelling.removeprefix("f/"))
    except (ValueError, ZeroDivisionError):
        return None


def _positive(option: Any) -> Fraction:
    number = _number(str(option))
    if number is None or number <= 0:
        raise ValueError('give a number above zero, such as 5.6 or "1/20"')
    return number


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    iso: int = Field(100, gt=0)
    exposure: Annotated[Fraction, BeforeValidator(_positive)] = Fraction(1, 20)  # seconds
    aperture: Annotated[Fraction, BeforeValidator(_positive)] = Fraction("5.6")


@dataclass(frozen=True)
class _Setting:
    key: str
    label: str
    wanted: str | Fraction
    shown: str

    def is_met_by(self, spelling: str) -> bool:
        return self.wanted in (spelling, _number(spelling))


class Settings:
    """What the lab asks of the camera."""

    def __init__(self, options: Options) -> None:
        self._options = options
        shown = describe(options.iso, options.exposure, options.aperture)
        self.summary = "ISO {ISO}, {Exposure}, {Aperture}".format_map(shown)
        self._settable = [
            # The body has two switches for auto ISO, and they can disagree.
            _Setting("autoiso", "auto ISO", "Off", "Off"),
            _Setting("isoauto", "ISO auto", "Off", "Off"),
            _Setting("iso", "ISO", Fraction(options.iso), shown["ISO"]),
            # The other key, "shutterspeed", rounds its figures and silently takes the nearest.
            _Setting("shutterspeed2", "exposure", options.exposure, shown["Exposure"]),
            _Setting("f-number", "aperture", options.aperture, shown["Aperture"]),
            _Setting("imagequality", "image quality", "NEF (Raw)", "NEF (Raw)"),
            # A photo on the card outlasts a pulled cable.
            _Setting("capturetarget", "capture target", "Memory card", "Memory card"),
        ]

    def apply(self, camera: Transport) -> dict[str, str]:
        """Change whatever differs, and give every setting as read back."""
        found = self._identify(camera)
        if found["mode"] != "M":
            raise Fault(f"The camera is in mode {found['mode']}.", "Turn its mode dial to M.")
        for setting in self._settable:
            found[setting.label] = camera.get(setting.key)
            if not setting.is_met_by(found[setting.label]):
                found[setting.label] = _change(camera, setting)
        return found

    def in_force(self, camera: Transport) -> dict[str, str]:
        return self._identify(camera) | {each.label: camera.get(each.key) for each in self._settable}

    def check(self, in_force: Mapping[str, str]) -> None:
        """Refuse a photo that was announced while the camera was set otherwise."""
        if in_force["mode"] != "M":
            raise Fault(
                f"The photo was taken in mode {in_force['mode']}, and was not kept.",
                "Turn the mode dial to M and take it again.",
            )
        for setting in self._settable:
            if not setting.is_met_by(in_force[setting.label]):
                raise self._taken_at(f"{setting.label} {in_force[setting.label]}")

    def check_file(self, header: Header) -> None:
        """A dial can be turned back before the camera is asked, but the file remembers."""
        for stated, wanted in (
            (header.iso, self._options.iso),
            (header.exposure, self._options.exposure),
            (header.aperture, self._options.aperture),
        ):
            if stated and not math.isclose(stated, wanted, rel_tol=_ROUNDING):
                raise self._taken_at(", ".join(map(" ".join, header.settings().items())))

    def _identify(self, camera: Transport) -> dict[str, str]:
        if (model := camera.get("cameramodel")) != MODEL:
            raise Fault(
                f"The camera is a “{model}”, not a Nikon {MODEL}.",
                "Unplug other cameras and phones, or use the camera-folder adapter.",
            )
        return {"camera": model, "mode": camera.get("expprogram")}

    def _taken_at(self, other: str) -> Fault:
        return Fault(
            f"The photo was taken with {other}, and was not kept.",
            f"Leave the camera at {self.summary} and raw, and take it again.",
        )


def _change(camera: Transport, setting: _Setting) -> str:
    choices = camera.choices(setting.key)
    choice = next(filter(setting.is_met_by, choices), None)
    if choice is None:
        raise Fault(
            f"The camera does not offer {setting.label} {setting.shown}.",
            f"Check its lens and its EV step, or choose one that it offers: {', '.join(choices) or 'none'}.",
        )
    try:
        camera.set(setting.key, choice)
    except CameraError as error:
        if may_pass(error):
            raise
    # Whether the camera refused or only pretended, what it now says is what counts.
    if not setting.is_met_by(found := camera.get(setting.key)):
        raise Fault(
            f"The camera's {setting.label} stayed at {found}.",
            f"Set it to {setting.shown} on the camera itself.",
        )
    return found
