"""Test methods, as data: what to record, the shape of the grid, its scales and its roll-ups."""
