"""From an instrument's bytes to measurements, with no Django."""

from instruments.measurements import Export, Refusal, Spectrum, UnreadableFileError

__all__ = ["Export", "Refusal", "Spectrum", "UnreadableFileError"]
