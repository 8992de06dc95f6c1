"""The 16 characters in which a Color-Eye 7000A reports its state."""

from dataclasses import dataclass

_SPECULAR = {"0": "SCI", "1": "SCE"}
_UV = {"0": "included", "1": "excluded", "2": "calibrated"}  # The filter is out, in, or part of the way in.
_LENS = {"0": "LAV", "1": "MAV", "2": "SAV", "3": "VSAV"}
_PLATE = {"0": "LAV", "1": "VSAV", "2": "MAV", "3": "SAV"}  # not in the order of the lens
_LEVELS = {"1": "too low", "2": "too high"}


@dataclass(frozen=True)
class Status:
    """A part whose position the instrument does not know has an empty name."""

    code: str

    @property
    def white(self) -> bool:
        return self.code[0] == "1"

    @property
    def black(self) -> bool:
        return self.code[1] == "1" and self.reflection

    @property
    def reflection(self) -> bool:
        return self.code[2] == "0"

    @property
    def specular(self) -> str:
        return _SPECULAR.get(self.code[3], "")

    @property
    def uv(self) -> str:
        return _UV.get(self.code[4], "")

    @property
    def lens(self) -> str:
        return _LENS.get(self.code[5], "")

    @property
    def plate(self) -> str:
        return _PLATE.get(self.code[6], "")

    @property
    def calibrated(self) -> bool:
        return self.black and self.white

    @property
    def configuration(self) -> str:
        """What a white calibration holds for, such as "SCI, LAV, UV excluded"."""
        area = self.lens if self.lens == self.plate else f"{self.lens} lens, {self.plate} plate"
        return f"{self.specular}, {area}, UV {self.uv}"

    @property
    def misplaced(self) -> list[str]:
        """The parts that are in no known position."""
        positions = {
            "the specular port": self.specular,
            "the UV filter": self.uv,
            "the lens": self.lens,
            "the aperture plate": self.plate,
        }
        return [part for part, position in positions.items() if not position]

    @property
    def command_failed(self) -> bool:
        return self.code[15] in "789"

    @property
    def failures(self) -> list[str]:
        """What went wrong in the last command."""
        code = self.code
        checks = {
            f"a floating-point fault (code {code[7]})": code[7] != "0",
            f"a light level that is {_LEVELS.get(code[8], 'wrong')}": code[8] != "0",
            f"a dark level that is {_LEVELS.get(code[9], 'wrong')}": code[9] != "0",
            "a failed 400 nm ratio test": code[10] != "0",
            "poor repeatability": code[11] == "1",
            "a failed single-channel light check": code[14] != "0",
            "a failed command" if code[15] == "9" else "an internal fault": self.command_failed,
        }
        return [failure for failure, found in checks.items() if found]

    def __str__(self) -> str:
        if not self.reflection:
            return "Set to transmission, so not calibrated for reflection"
        if not self.calibrated:
            return f"{'White' if self.black else 'Black'} is not calibrated for {self.configuration}"
        doubt = f"; repeatability flagged on channel {self.code[11]}" if self.code[11].isalpha() else ""
        return f"Calibrated for {self.configuration}{doubt}"
