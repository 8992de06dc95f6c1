"""From an instrument's bytes to measurements, with no Django."""

from instruments.measurements import Colour, Export, Refusal, Spectrum, UnreadableFileError

__all__ = ["Colour", "Export", "Refusal", "Spectrum", "UnreadableFileError"]
