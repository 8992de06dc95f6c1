"""Time spectra to CIELAB against colour-science, and the QTX reader against the size of its file.

Run it as `python -m tests.benchmarks.colorimetry`.
"""

import warnings
from timeit import repeat

import colour
import numpy as np

from analysis.colorimetry import Grid, spectra_to_lab, spectra_to_xyz
from instruments.formats import qtx, read_spectra
from instruments.simulators.spectrophotometer import fabric

GRID = Grid(400, 10, 31)
SPECTRA = 100_000
COMPARED = 200  # colour-science would need minutes for them all


def seconds(work):
    """The best of five runs, so that neither side pays for filling its caches."""
    return min(repeat(work, number=1, repeat=5))


def time_colorimetry():
    spectra = np.random.default_rng(1).uniform(0.02, 0.9, (SPECTRA, GRID.count))
    # All that colour-science can have ready is made outside the timing, and it stops at XYZ.
    distributions = [colour.SpectralDistribution(row, GRID.wavelengths) for row in spectra[:COMPARED]]
    practice = colour.SpectralShape(360, 780, 1)
    observer = colour.MSDS_CMFS["CIE 1964 10 Degree Standard Observer"].copy().trim(practice)
    d65 = colour.SDS_ILLUMINANTS["D65"].copy().align(practice)

    def by_colour_science():
        return [colour.sd_to_XYZ(each, observer, d65) for each in distributions]

    with warnings.catch_warnings(action="ignore"):
        np.testing.assert_allclose(spectra_to_xyz(spectra[:COMPARED], GRID), by_colour_science())
        theirs = seconds(by_colour_science) / COMPARED
    ours = seconds(lambda: spectra_to_lab(spectra, GRID)) / SPECTRA
    print(f"Tenter, {SPECTRA:,} spectra to Lab: {ours * 1e6:.2f} µs a spectrum")
    print(f"colour-science sd_to_XYZ, {COMPARED} spectra: {theirs * 1e6:.0f} µs a spectrum")
    print(f"Ratio: {theirs / ours:,.0f} times (target: at least 200)")


def time_reading(records):
    data = qtx.write(fabric(f"Lot {number}", "Navy") for number in range(records))
    taken = seconds(lambda: read_spectra(data))
    print(f"QTX, {records:,} records: {taken * 1e3:.0f} ms, {taken / records * 1e6:.0f} µs a record")


def main():
    time_colorimetry()
    time_reading(500)
    time_reading(5_000)


if __name__ == "__main__":
    main()
