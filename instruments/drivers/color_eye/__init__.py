"""The GretagMacbeth Color-Eye 7000A sphere spectrophotometer, by its command set of July 1996 (Rev 1.1)."""

from instruments.drivers.color_eye.adapter import ColorEye7000A

__all__ = ["ColorEye7000A"]
