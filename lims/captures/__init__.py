"""Instrument files, the spectra in them, and the cells and samples that those are assigned to."""
