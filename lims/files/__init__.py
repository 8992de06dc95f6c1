"""Original bytes, stored once under their SHA-256."""
