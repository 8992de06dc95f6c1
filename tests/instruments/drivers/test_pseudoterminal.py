"""Each driver once through the operating system's own serial layer, which Windows cannot imitate."""

import os
from contextlib import closing, contextmanager, suppress
from threading import Thread

import pytest

from instruments.adapter import Fault, Specimen
from instruments.drivers.color_eye import ColorEye7000A
from instruments.drivers.fluke_1620 import Fluke1620
from instruments.drivers.mt_sics import Balance
from instruments.formats import climate, read_spectra, weighing
from instruments.simulators.balance import BalanceDevice
from instruments.simulators.color_eye import ColorEyeDevice

pytestmark = pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs pseudoterminals")


@contextmanager
def plugged_in(device, port):
    """The device, at the path `port`. Its cable is pulled when the block ends."""
    device_end, driver_end = os.openpty()
    port.symlink_to(os.ttyname(driver_end))

    def serve():
        with suppress(OSError):
            while (received := os.read(device_end, 1024)) and b"\0" not in received:
                os.write(device_end, device(received))

    thread = Thread(target=serve, daemon=True)
    thread.start()
    try:
        yield
    finally:
        os.write(driver_end, b"\0")
        thread.join()
        os.close(device_end)
        os.close(driver_end)
        port.unlink()


def test_color_eye(tmp_path):
    port = tmp_path / "tty"
    instrument = ColorEye7000A({"port": str(port), "specular": "both"}, tmp_path)
    with plugged_in(ColorEyeDevice(calibrated=False).receive, port), closing(instrument):
        for step in instrument.steps():
            instrument.perform(step)
        spectra = read_spectra(instrument.capture().content).spectra
    assert [spectrum.specular for spectrum in spectra] == ["SCI", "SCE"]


def test_balance_unplugged_and_plugged_in_again(tmp_path):
    port, device = tmp_path / "tty", BalanceDevice()
    device.specimen = Specimen("dry cloth")
    with closing(Balance({"port": str(port)}, tmp_path)) as balance:
        for _ in range(2):
            with pytest.raises(Fault, match="cannot be opened"):
                balance.status()
            with plugged_in(device.receive, port):
                assert weighing.read(balance.capture().content) == pytest.approx(0.25, abs=0.001)
            with pytest.raises(Fault, match=r"connection to .* failed"):
                list(balance.poll())


def test_hygrometer(tmp_path):
    port = tmp_path / "tty"
    replies = {b"SENS1:STAT?\r": b"0\r", b"UNIT:TEMP?\r": b"C\r", b"MEAS? 1\r": b"25.576,29.30\r"}
    instrument = Fluke1620({"resource": f"ASRL{port}::INSTR", "baud": 57600, "timeout": 30}, tmp_path)
    with plugged_in(replies.get, port), closing(instrument):
        assert climate.read(instrument.capture().content) == (25.576, 29.3)
