"""libgphoto2's error codes (gphoto2-result.h and gphoto2-port-result.h), in the operator's words."""

from instruments.adapter import Fault
from instruments.drivers.nikon.transport import CameraError

_NOT_FOUND = ("No camera was found.", "Switch the camera on and check its USB cable.")
_LOST = (
    "The connection to the camera was lost.",
    "Check the cable and the battery, then switch the camera off and on.",
)
_GONE = ("The photo is no longer on the camera's card.", "Take it again.")

# After these, a photo that could not be fetched is still there to be fetched later.
_PASSING = {
    -7: _LOST,
    -10: ("The camera did not answer in time.", "Switch the camera off and on."),
    -34: _LOST,
    -35: _LOST,
    -52: _NOT_FOUND,
    -53: (
        "Another program is holding the camera.",
        "Close any photo program. On GNOME, run “gio mount -s gphoto2”.",
    ),
    -105: _NOT_FOUND,
    -110: ("The camera is busy.", "Leave its menus, wait for its card lamp to go out, and try again."),
}
_KNOWN = _PASSING | {
    -3: ("The camera has no room for the photo.", "Empty or change its memory card."),
    -107: _GONE,
    -108: _GONE,
    -115: ("The camera's memory card is full.", "Empty or change it."),
}


def explain(error: CameraError) -> Fault:
    unknown = (
        f"The camera failed (gphoto2 error {error}).",
        "Check that it has a memory card and that focus is set to M, then switch it off and on.",
    )
    return Fault(*_KNOWN.get(error.code, unknown))


def may_pass(error: CameraError) -> bool:
    return error.code in _PASSING
