"""The wavelengths at which a spectrum is measured."""

from dataclasses import dataclass
from math import gcd

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Grid:
    """Evenly spaced wavelengths in nm. A grid that ASTM E308 cannot turn into colour is a ValueError."""

    start: int
    step: int
    count: int

    def __post_init__(self) -> None:
        if self.step not in (1, 5, 10, 20):
            raise ValueError(f"a step of {self.step} nm is not supported; use 1, 5, 10 or 20 nm")
        if self.start <= 0:
            raise ValueError(f"wavelengths cannot start at {self.start} nm")
        if self.start % (multiple := gcd(self.step, 10)):
            raise ValueError(
                f"{self.step} nm steps must start at a multiple of {multiple} nm, not at {self.start} nm"
            )
        if self.start > 400 or self.end < 700:
            raise ValueError(f"{self.start}–{self.end} nm is too narrow; colour needs at least 400–700 nm")

    @property
    def end(self) -> int:
        return self.start + self.step * (self.count - 1)

    @property
    def wavelengths(self) -> NDArray[np.int64]:
        return self.start + self.step * np.arange(self.count, dtype=np.int64)
