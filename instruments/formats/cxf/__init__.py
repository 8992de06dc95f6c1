"""The Color Exchange Format, version 3 (ISO 17972), after X-Rite's schema CxF3_Core.xsd."""

from instruments.formats.cxf.reading import read, recognises
from instruments.formats.cxf.writing import write

__all__ = ["read", "recognises", "write"]
