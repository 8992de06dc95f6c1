"""What a worker loads."""

from lims.captures.grading import grade_cell
from lims.captures.services.intake import read_capture

__all__ = ["grade_cell", "read_capture"]
