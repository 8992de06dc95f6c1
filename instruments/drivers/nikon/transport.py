"""The little that the driver asks of libgphoto2. It knows nothing of any one camera."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath
from typing import Any, Protocol

from instruments.adapter import Fault

_EVENT_WAIT = 10  # ms
_MOST_EVENTS = 100  # A camera that never falls silent must not hold up the agent.


class CameraError(Exception):
    """One of libgphoto2's GP_ERROR codes, with its own words for it."""

    def __init__(self, code: int, text: str) -> None:
        super().__init__(f"{code}, {text}")
        self.code = code


class Transport(Protocol):
    """It connects when first used, and again after `close`. Any call but that may raise CameraError."""

    def get(self, key: str) -> str: ...

    def choices(self, key: str) -> list[str]: ...

    def set(self, key: str, choice: str) -> None: ...

    def shoot(self) -> PurePosixPath:
        """Take a photo, and say where the camera put it."""

    def new_files(self) -> Iterator[PurePosixPath]:
        """Those that the camera has announced since it was last asked."""

    def fetch(self, path: PurePosixPath) -> bytes: ...

    def close(self) -> None: ...


class Gphoto2:
    """The first camera that libgphoto2 finds."""

    def __init__(self) -> None:
        self._camera: Any = None

    def get(self, key: str) -> str:
        with self._connected():
            return str(self._camera.get_single_config(key).get_value())

    def choices(self, key: str) -> list[str]:
        with self._connected():
            return list(self._camera.get_single_config(key).get_choices())

    def set(self, key: str, choice: str) -> None:
        with self._connected():
            widget = self._camera.get_single_config(key)
            widget.set_value(choice)
            self._camera.set_single_config(key, widget)

    def shoot(self) -> PurePosixPath:
        with self._connected() as gphoto2:
            file = self._camera.capture(gphoto2.GP_CAPTURE_IMAGE)
            return PurePosixPath(file.folder, file.name)

    def new_files(self) -> Iterator[PurePosixPath]:
        with self._connected() as gphoto2:
            for _ in range(_MOST_EVENTS):
                event, file = self._camera.wait_for_event(_EVENT_WAIT)
                if event == gphoto2.GP_EVENT_TIMEOUT:
                    return
                if event == gphoto2.GP_EVENT_FILE_ADDED:
                    yield PurePosixPath(file.folder, file.name)

    def fetch(self, path: PurePosixPath) -> bytes:
        with self._connected() as gphoto2:
            file = self._camera.file_get(str(path.parent), path.name, gphoto2.GP_FILE_TYPE_NORMAL)
            return bytes(file.get_data_and_size())

    def close(self) -> None:
        camera, self._camera = self._camera, None
        if camera is not None:
            with suppress(_library().GPhoto2Error):  # It may be unplugged already.
                camera.exit()

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        gphoto2 = _library()
        try:
            if self._camera is None:
                camera = gphoto2.Camera()
                camera.init()
                self._camera = camera
            yield gphoto2
        except gphoto2.GPhoto2Error as error:
            raise CameraError(error.code, error.string) from error


def _library() -> Any:
    try:
        import gphoto2
    except ImportError as error:
        raise Fault(
            "The gphoto2 package is not installed on this computer.",
            "Install it, or use the camera-folder adapter, as on Windows.",
        ) from error
    return gphoto2
