"""Instruments and machines: their calibration, their routine checks, and the climate log."""
