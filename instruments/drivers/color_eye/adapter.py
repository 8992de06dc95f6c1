"""Calibrating a Color-Eye 7000A and measuring with it."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel, Field

from instruments.adapter import Adapter, Fault, Kind, Original
from instruments.drivers.color_eye.head import GRID, Command, Head, require_calibration
from instruments.drivers.color_eye.status import Status
from instruments.drivers.transport import SerialLine
from instruments.formats import qtx
from instruments.measurements import Spectrum

MODEL = "Color-Eye 7000A"

_UV_COMMANDS = {
    "excluded": Command.UV_EXCLUDED,
    "position 1": Command.UV_1,
    "position 2": Command.UV_2,
    "position 3": Command.UV_3,
}


class Conditions(BaseModel, extra="forbid"):
    specular: Literal["SCI", "SCE", "both"] = "SCI"
    flashes: int = Field(default=1, ge=1, le=20)
    uv: Literal["as found", "excluded", "position 1", "position 2", "position 3"] = "as found"


class Options(Conditions):
    port: str = Field(min_length=1)
    baud: int = Field(default=9600, gt=0)
    timeout: float = Field(default=20, gt=0, le=300)


class ColorEye7000A(Adapter):
    kind = Kind.SPECTROPHOTOMETER
    armable = False

    def __init__(self, options: Mapping[str, Any], workspace: Path) -> None:
        self._options = Options.model_validate(options)
        self._head = Head(self._make_line(self._options))
        self._modes = ("SCI", "SCE") if self._options.specular == "both" else (self._options.specular,)
        self._white_steps = {f"white-{mode.lower()}": mode for mode in self._modes}

    def status(self) -> str:
        status = self._head.ask(Command.STATUS)
        return str(status if status.specular in self._modes else self._set_up(self._modes[0]))

    def capture(self) -> Original:
        now = datetime.now(UTC)
        name = f"Color-Eye {now:%Y-%m-%d %H.%M.%S}"
        identity = self._head.identify()
        settings = {**identity._asdict(), "flashes": str(self._options.flashes)}
        spectra = []
        for mode in self._modes:
            status, reflectance = self._measure(mode)
            settings |= {f"{mode} status": str(status), f"{mode} status code": status.code}
            try:
                spectrum = Spectrum(
                    name=name,
                    place="",
                    grid=GRID,
                    reflectance=reflectance,
                    specular=status.specular,
                    aperture=status.lens,
                    uv=status.uv,
                    instrument=MODEL,
                    serial=identity.head,
                    measured_at=now,
                    simulated=self.simulated,
                )
            except ValueError as error:
                raise Fault(f"The reading is wrong: {error}.", "Calibrate, then measure again.") from error
            spectra.append(spectrum)
        settings["UV position"] = str(self._head.uv_position())
        return Original(f"{name}.qtx", qtx.write(spectra), settings, made_at=now.timestamp())

    def steps(self) -> Mapping[str, str]:
        return {
            "black": "Put the black trap on the port, and calibrate black",
            **{
                step: f"Put the instrument's own white tile on the port, and calibrate white for {mode}"
                for step, mode in self._white_steps.items()
            },
        }

    def perform(self, step: str) -> str:
        if step == "black":
            return self._calibrate_black()
        if step in self._white_steps:
            return self._calibrate_white(self._white_steps[step])
        return super().perform(step)

    def close(self) -> None:
        self._head.close()

    def _make_line(self, options: Options) -> SerialLine:
        return SerialLine(options.port, options.baud, timeout=options.timeout, xonxoff=True)

    def _set_up(self, mode: str) -> Status:
        """Move the UV filter and the specular port, and see that they got there."""
        uv = self._options.uv
        status = self._head.ask(_UV_COMMANDS.get(uv, Command.STATUS))
        if uv in _UV_COMMANDS and (status.command_failed or (uv == "excluded" and status.uv != uv)):
            raise _stuck(f"The UV filter did not move to “{uv}”.")
        if status.specular != mode:
            status = self._head.ask(Command[mode])
        if status.specular != mode:
            raise _stuck(f"The specular port did not move to {mode}.")
        return status

    def _measure(self, mode: str) -> tuple[Status, tuple[float, ...]]:
        """The status of the last flash, and the mean of all as fractions."""
        before = self._set_up(mode)
        require_calibration(before)
        statuses, flashes = zip(*(self._head.measure() for _ in range(self._options.flashes)), strict=True)
        if any(status.configuration != before.configuration for status in statuses):
            raise Fault("The instrument's set-up changed during the measurement.", "Measure again.")
        return statuses[-1], tuple(fmean(band) / 100 for band in zip(*flashes, strict=True))

    def _calibrate_black(self) -> str:
        if not self._set_up(self._modes[0]).reflection:
            self._head.ask(Command.REFLECTION)  # Only when needed, since it also drops the calibration.
        status = self._head.ask(Command.BLACK)
        if not status.black:
            raise _failed("Black", status, "Check that the black trap is clean and covers the port.")
        return f"Black is calibrated for {status.lens}. Now calibrate white."

    def _calibrate_white(self, mode: str) -> str:
        status = self._set_up(mode)
        if not status.black:
            raise Fault("Black is not calibrated, and it comes before white.", "Calibrate black first.")
        status = self._head.ask(Command.WHITE)
        if not status.calibrated:
            tile = self._head.identify().tile
            raise _failed("White", status, f"Check that white tile {tile} is clean and covers the port.")
        return f"{status}."


def _stuck(cause: str) -> Fault:
    return Fault(cause, "Switch the instrument off and on. If it recurs, call for service.")


def _failed(calibration: str, status: Status, advice: str) -> Fault:
    reason = f", with {' and '.join(status.failures)}" if status.failures else ""
    return Fault(f"{calibration} calibration failed{reason}.", f"{advice} Then repeat the step.")
