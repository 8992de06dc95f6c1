"""Derives the ASTM E308 weights from the CIE tables in colour-science.

Importing colour-science takes seconds, so Tenter ships the result instead. A test keeps the two alike, and
`python -m analysis.colorimetry.derivation` writes the table again.
"""

from itertools import product

import colour
import numpy as np

from analysis.arrays import Floats, floats
from analysis.colorimetry.weights import FIRST, ILLUMINANTS, LAST, OBSERVERS, TABLE, table_name


def derive() -> dict[str, Floats]:
    return {table_name(*choice): _weights(*choice) for choice in product((1, 5, 10), ILLUMINANTS, OBSERVERS)}


def _weights(step: int, illuminant: str, observer: int) -> Floats:
    every_nm = colour.SpectralShape(FIRST, LAST, 1)
    matching = colour.MSDS_CMFS[OBSERVERS[observer]].copy().trim(every_nm)
    # Straight lines between its 5 nm values would broaden a fluorescent lamp's peaks and shift its white.
    interpolator = colour.SpragueInterpolator if illuminant.startswith("F") else colour.LinearInterpolator
    power = colour.SDS_ILLUMINANTS[ILLUMINANTS[illuminant]].copy().align(every_nm, interpolator)
    if step == 10:
        # Sampling every 10 nm would miss the lines of a fluorescent lamp; ASTM E2022 shares them out.
        weights = colour.colorimetry.tristimulus_weighting_factors_ASTME2022(
            matching, power, colour.SpectralShape(FIRST, LAST, step)
        )
    else:
        weights = (power.values[:, np.newaxis] * matching.values)[::step]
    return floats(100 * weights / weights[:, 1].sum())


if __name__ == "__main__":
    np.savez_compressed(TABLE, allow_pickle=False, **derive())
