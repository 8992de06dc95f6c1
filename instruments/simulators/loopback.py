"""A simulated serial device on a loopback TCP port, which pyserial can open on any system."""

import socket
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

import serial

from instruments.drivers.transport import SerialLine

Device = Callable[[bytes], bytes]  # From bytes received, in pieces of any size, to bytes sent in reply.


class LoopbackLine(SerialLine):
    """The port takes the driver's connection and no other, and the device is served until that closes."""

    def __init__(self, device: Device) -> None:
        super().__init__("the simulator", timeout=30)
        self._device = device

    def send_unasked(self, data: bytes) -> None:
        """From the device, as when a key on it is pressed."""
        with self._opened():
            self._device_end.sendall(data)

    def _open(self) -> serial.Serial:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self._address = f"socket://127.0.0.1:{listener.getsockname()[1]}"
            port = super()._open()
            self._device_end, _ = listener.accept()
        Thread(target=self._serve, args=[self._device_end], name="simulated device", daemon=True).start()
        return port

    def _serve(self, connection: socket.socket) -> None:
        with connection, suppress(ConnectionError):
            while received := connection.recv(1024):
                connection.sendall(self._device(received))
