"""A D7200 behind the real driver. Its photos are small DNG files of whatever specimen is presented."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any
from zlib import crc32

import numpy as np
import tifffile

from analysis.arrays import Floats, floats
from instruments.adapter import Specimen
from instruments.drivers.nikon import NikonD7200
from instruments.drivers.nikon.transport import CameraError
from instruments.measurements import SIMULATOR
from instruments.simulators.spectrophotometer import GRID, reading_of, white_cloth

HEIGHT, WIDTH = 320, 480
_BLACK, _WHITE = 600, 15892  # a D7200's, at 14 bits
_ELECTRONS = 2.5  # to a count at ISO 100, which sets the noise
_THREAD = 6  # pixels

# Bell curves stand in for the red, green and blue sensitivities. They are not a D7200's.
_BELLS = np.exp(-0.5 * ((GRID.wavelengths[:, None] - [600, 535, 460]) / [28, 36, 28]) ** 2)
_WHITE_RESPONSE = np.array([0.42, 0.8, 0.6])  # of saturation, at the driver's default settings
_SENSITIVITY = _WHITE_RESPONSE * _BELLS / _BELLS.sum(axis=0)
_DEFAULT_LIGHT = 100 * Fraction(1, 20) / Fraction("5.6") ** 2

_CHOICES = {
    "autoiso": ["On", "Off"],
    "isoauto": ["On", "Off"],
    "iso": ["400", "100", "200", "800", "1600", "3200", "6400"],
    "shutterspeed2": ["1/60", "1/250", "1/125", "1/30", "1/20", "1/15", "1/10", "1/4", "1/2", "1"],
    "f-number": ["f/4", "f/2.8", "f/5.6", "f/8", "f/11", "f/16"],
    "imagequality": ["JPEG Normal", "NEF (Raw)"],
    "capturetarget": ["Internal RAM", "Memory card"],
}


class SimulatedNikon(NikonD7200):
    simulated = True

    def __init__(self, options: Mapping[str, Any], workspace: Path) -> None:
        self._body = _Body(workspace / "shutter-count")
        super().__init__(options, workspace, self._body)

    def present(self, specimen: Specimen) -> None:
        self._body.specimen = specimen

    def steps(self) -> Mapping[str, str]:
        return {"press": "Press the simulator's own button"}

    def perform(self, step: str) -> str:
        if step != "press":
            return super().perform(step)
        self.status()  # An operator, too, waits until the camera is set.
        self._body.press()
        return "The simulator took a photo."


class _Body:
    """The camera's side of the transport. It starts on each first choice, so the driver must set them all."""

    def __init__(self, counter: Path) -> None:
        self.specimen = Specimen()
        self._counter = counter
        self._values = {"cameramodel": "D7200", "expprogram": "M"}
        self._values |= {key: choices[0] for key, choices in _CHOICES.items()}
        self._card: dict[PurePosixPath, bytes] = {}
        self._unannounced: list[PurePosixPath] = []

    def press(self) -> None:
        self._unannounced.append(self.shoot())

    def get(self, key: str) -> str:
        return self._values[key]

    def choices(self, key: str) -> list[str]:
        return _CHOICES[key]

    def set(self, key: str, choice: str) -> None:
        self._values[key] = choice

    def shoot(self) -> PurePosixPath:
        # A byte a photo: the count outlasts a restart, and cannot be left half written.
        self._counter.parent.mkdir(parents=True, exist_ok=True)
        with self._counter.open("ab") as tally:
            tally.write(b"|")
            number = tally.tell()
        path = PurePosixPath(f"/store_00010001/DCIM/100D7200/DSC_{number:04}.DNG")
        self._card[path] = photograph(
            self.specimen,
            number,
            iso=int(self._values["iso"]),
            exposure=Fraction(self._values["shutterspeed2"]),
            aperture=Fraction(self._values["f-number"].removeprefix("f/")),
        )
        return path

    def new_files(self) -> Iterator[PurePosixPath]:
        while self._unannounced:
            yield self._unannounced.pop(0)

    def fetch(self, path: PurePosixPath) -> bytes:
        if path not in self._card:
            raise CameraError(-108, "File not found")
        return self._card[path]

    def close(self) -> None:
        """There is no cable to let go of."""


def photograph(specimen: Specimen, number: int, iso: int, exposure: Fraction, aperture: Fraction) -> bytes:
    """A DNG. The same arguments give the same file."""
    random = np.random.default_rng([number, crc32(specimen.label.encode())])
    light = _scene(specimen, random) * float(iso * exposure / aperture**2 / _DEFAULT_LIGHT)
    row, column = np.indices((HEIGHT, WIDTH))
    signal = light[row, column, row % 2 + column % 2] * (_WHITE - _BLACK)  # red, green, green, blue
    electrons = _ELECTRONS * 100 / iso
    counts = np.minimum(_BLACK + np.rint(random.poisson(signal * electrons) / electrons), _WHITE)

    dng = BytesIO()
    neutral = [part for response in _WHITE_RESPONSE for part in (round(1000 * response), 1000)]
    tags = [
        ("Make", "s", 0, SIMULATOR),
        ("Model", "s", 0, "Simulated D7200"),
        ("CFARepeatPatternDim", "H", 2, (2, 2)),
        ("CFAPattern", "B", 4, (0, 1, 1, 2)),
        ("ExposureTime", "2I", 1, exposure.as_integer_ratio()),
        ("FNumber", "2I", 1, aperture.as_integer_ratio()),
        ("ISOSpeedRatings", "H", 1, iso),
        ("DNGVersion", "B", 4, (1, 4, 0, 0)),
        ("UniqueCameraModel", "s", 0, SIMULATOR),
        ("BlackLevel", "H", 1, _BLACK),
        ("WhiteLevel", "H", 1, _WHITE),
        ("AsShotNeutral", "2I", 3, neutral),
    ]
    tifffile.imwrite(
        dng,
        counts.astype(np.uint16),
        photometric="cfa",
        metadata=None,
        extratags=[(*tag, True) for tag in tags],
    )
    return dng.getvalue()


def _scene(specimen: Specimen, random: np.random.Generator) -> Floats:
    """The cloth fills the frame. A stain is a disc near its middle, as a crockmeter's finger leaves."""
    y, x = np.indices((HEIGHT, WIDTH))
    colour = np.array(reading_of(specimen, "photo").reflectance) @ _SENSITIVITY
    if specimen.what == "stained":
        centre = np.array([HEIGHT, WIDTH]) / 2 + random.uniform(-8, 8, 2)
        radius = np.hypot(y - centre[0], x - centre[1])
        stain = np.clip((0.33 * HEIGHT - radius) / 12, 0, 1)[..., None]
        colour = stain * colour + (1 - stain) * (np.array(white_cloth("photo").reflectance) @ _SENSITIVITY)
    weave = 1 + 0.06 * np.sin(np.pi * y / _THREAD) * np.sin(np.pi * x / _THREAD)
    yarns = random.normal(1, 0.01, (HEIGHT, 1)) * random.normal(1, 0.01, WIDTH)
    return floats((weave * yarns)[..., None] * colour)
