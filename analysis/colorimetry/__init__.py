"""From reflectance to colour, and the differences between colours.

Spectra are fractions shaped (..., bands) and colours are shaped (..., 3). Leading axes broadcast.
"""

from analysis.colorimetry.cielab import lab_to_lch, lch_differences, xyz_to_lab
from analysis.colorimetry.difference import delta_e_94, delta_e_2000, delta_e_ab, delta_e_cmc
from analysis.colorimetry.grid import Grid
from analysis.colorimetry.srgb import lab_to_hex, spectra_to_hex, spectra_to_srgb
from analysis.colorimetry.tristimulus import spectra_to_lab, spectra_to_xyz, white_point
from analysis.colorimetry.weights import ILLUMINANTS, OBSERVERS, tristimulus_weights

__all__ = [
    "ILLUMINANTS",
    "OBSERVERS",
    "Grid",
    "delta_e_94",
    "delta_e_2000",
    "delta_e_ab",
    "delta_e_cmc",
    "lab_to_hex",
    "lab_to_lch",
    "lch_differences",
    "spectra_to_hex",
    "spectra_to_lab",
    "spectra_to_srgb",
    "spectra_to_xyz",
    "tristimulus_weights",
    "white_point",
    "xyz_to_lab",
]
