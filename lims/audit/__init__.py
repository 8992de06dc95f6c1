"""The single write path, and the trail that it leaves."""
