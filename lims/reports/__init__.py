"""Signed test reports. An issued PDF never changes."""
