"""Background work. The job row is the truth; a Dramatiq message only says "look at this row"."""
