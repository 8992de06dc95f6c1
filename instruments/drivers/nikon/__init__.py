"""The Nikon D7200 over USB, through libgphoto2."""

from instruments.drivers.nikon.adapter import NikonD7200

__all__ = ["NikonD7200"]
