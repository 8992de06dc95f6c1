from lims.captures.services.comparing import assign, set_shade
from lims.captures.services.confirming import confirm_specular, confirm_viewing
from lims.captures.services.inbox import dismiss
from lims.captures.services.intake import read_again, upload
from lims.captures.services.layouts import forget_layout, map_columns
from lims.captures.services.placing import clear_slot, place

__all__ = [
    "assign",
    "clear_slot",
    "confirm_specular",
    "confirm_viewing",
    "dismiss",
    "forget_layout",
    "map_columns",
    "place",
    "read_again",
    "set_shade",
    "upload",
]
