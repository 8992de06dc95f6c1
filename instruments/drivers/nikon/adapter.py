"""Photos from the camera, whether the agent or the operator releases the shutter."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from instruments.adapter import Adapter, Fault, Kind, Original
from instruments.drivers.nikon.faults import explain, may_pass
from instruments.drivers.nikon.settings import MODEL, Options, Settings
from instruments.drivers.nikon.transport import CameraError, Gphoto2, Transport
from instruments.formats.raw_header import read_header
from instruments.measurements import UnreadableFileError


class NikonD7200(Adapter):
    kind = Kind.CAMERA

    def __init__(self, options: Mapping[str, Any], workspace: Path, camera: Transport | None = None) -> None:
        self._settings = Settings(Options.model_validate(dict(options)))
        self._camera = camera or Gphoto2()
        self._announced: deque[tuple[PurePosixPath, Original]] = deque()  # not yet fetched, so empty
        self._own_shot: PurePosixPath | None = None

    def status(self) -> str:
        """It also puts the settings back, so that the camera is ready for its own button."""
        with self._talking():
            self._prepare()
        return f"{MODEL} in manual mode at {self._settings.summary}, raw"

    def capture(self) -> Original:
        with self._talking():
            read_back = self._prepare()
            self._own_shot = path = self._camera.shoot()
            return self._fetch(path, Original(path.name, b"", read_back))

    def poll(self) -> Iterator[Original]:
        with self._talking():
            self._listen()
            while self._announced:
                try:
                    photo = self._fetch(*self._announced[0])
                except (Fault, CameraError) as trouble:
                    if isinstance(trouble, Fault) or not may_pass(trouble):
                        self._announced.popleft()  # It must not hold up the photos behind it.
                    raise
                yield photo
                self._announced.popleft()

    def close(self) -> None:
        self._camera.close()
        self._own_shot = None

    def _prepare(self) -> dict[str, str]:
        self._listen()  # First, or a photo would be credited with settings that came after it.
        return self._settings.apply(self._camera)

    def _listen(self) -> None:
        paths = [path for path in self._camera.new_files() if path != self._own_shot]
        if paths:
            in_force = self._settings.in_force(self._camera)
            self._announced.extend((path, Original(path.name, b"", in_force)) for path in paths)

    def _fetch(self, path: PurePosixPath, photo: Original) -> Original:
        self._settings.check(photo.settings)
        content = self._camera.fetch(path)
        try:
            header = read_header(content)
        except UnreadableFileError as error:
            cause, _, next_step = str(error).partition(". ")
            raise Fault(f"{path.name}: {cause}.", next_step) from error
        self._settings.check_file(header)
        return replace(photo, content=content)

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except CameraError as error:
            self.close()  # The next call connects afresh, which finds a camera that was plugged in again.
            raise explain(error) from error
