"""A test and its grid: cells, the readings of each source, and the results that a reviewer accepts."""
