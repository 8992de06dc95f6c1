"""Drivers, one module a device. Each speaks its maker's protocol, and leaves the cable to `transport`."""
