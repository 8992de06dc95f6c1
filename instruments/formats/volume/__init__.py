"""OCT volumes: multi-frame DICOM, a TIFF stack, or a ZIP of DICOM or TIFF slices."""

from instruments.formats.volume.reading import Volume, read
from instruments.formats.volume_axes import AXES

__all__ = ["AXES", "Volume", "read"]
