"""Stand-ins for instruments. Whatever they produce is marked as simulated."""
