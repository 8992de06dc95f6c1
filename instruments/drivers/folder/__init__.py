"""Instruments whose own software writes each measurement into a folder."""

from instruments.drivers.folder.adapters import CameraFolder, SparkOCT, WatchedFolder, XRiteI7

__all__ = ["CameraFolder", "SparkOCT", "WatchedFolder", "XRiteI7"]
