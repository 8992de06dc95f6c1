import socket

import pytest

from instruments.adapter import Fault
from instruments.drivers.transport import MAX_BACKLOG, SerialLine, VisaLine
from tests.instruments.drivers.transcript import QUICKLY, UNPLUGGED, transcript

each_line = pytest.mark.parametrize("line", [SerialLine, VisaLine])


@each_line
def test_a_line_opens_when_first_used_and_again_after_it_was_unplugged(line):
    with transcript((b"1", b""), (b"2", UNPLUGGED), (b"3", b"")) as cable:
        line = line("COM3")
        assert not cable.openings
        line.write(b"1")
        with pytest.raises(Fault, match=r"connection to COM3 failed .*Input/output error.* Check the cable"):
            line.write(b"2")
        line.write(b"3")
    assert len(cable.openings) == 2


@each_line
def test_silence_is_a_fault(line):
    with transcript(), pytest.raises(Fault, match=r"on COM3 did not answer within 0\.001 s"):
        line("COM3", **QUICKLY).read_line()


@each_line
def test_a_line_that_never_ends_is_refused(line):
    with transcript((b"?", b"\xfe" * 1000)):
        line = line("COM3")
        line.write(b"?")
        with pytest.raises(Fault, match=r"\\xfe.* makes no sense.* baud rate"):
            line.read_line()


def test_a_missing_port_says_what_to_do(tmp_path):
    with pytest.raises(Fault, match="ttyUSB0 cannot be opened") as fault:
        SerialLine(str(tmp_path / "ttyUSB0")).write(b"?")
    assert fault.value.next_step.startswith("Plug the instrument in")


def test_a_missing_visa_library_is_a_fault():
    with pytest.raises(Fault, match="ASRL1::INSTR cannot be opened"):
        VisaLine("ASRL1::INSTR", "@absent").write(b"?")


def test_a_resource_that_takes_nothing_is_a_fault():
    with pytest.raises(Fault, match="did not take the command"):
        VisaLine("ASRL99::INSTR", "@sim").write(b"?")


def test_half_a_line_waits_for_its_other_half():
    line = SerialLine("loop://")
    line.write(b"one\r\ntw")
    assert line.waiting_lines() == [b"one\r\n"]
    line.write(b"o\r\nthree\r\nfo")
    assert line.read_line() == b"two\r\n"
    line.discard()
    line.write(b"five\r\n")
    assert line.waiting_lines() == [b"five\r\n"]


def test_one_look_ends_though_the_device_never_stops():
    with transcript() as cable:
        cable.incoming = b"\n"
        cable.read = lambda size: b"\n" * size
        assert len(SerialLine("COM3").waiting_lines()) == MAX_BACKLOG


def test_visa_reaches_a_real_socket():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        line = VisaLine(f"TCPIP0::127.0.0.1::{listener.getsockname()[1]}::SOCKET", timeout=30)
        line.write(b"MEAS? 1\r")
        with listener.accept()[0] as device:
            assert device.recv(64) == b"MEAS? 1\r"
            device.sendall(b"25.576,29.30\rnext\r")
            assert line.read_line() == b"25.576,29.30\r"
        line.close()
