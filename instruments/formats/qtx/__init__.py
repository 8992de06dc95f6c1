"""Datacolor's QTX: sections of KEY=VALUE lines, each a standard or a batch, with reflectance in percent."""

from instruments.formats.qtx.reading import read
from instruments.formats.qtx.records import recognises
from instruments.formats.qtx.writing import write

__all__ = ["read", "recognises", "write"]
