import socket
import sys

import pytest

from instruments.adapter import Fault
from instruments.drivers.trigger import CommandTrigger, MayHaveFired, SerialTrigger, VisaTrigger


def python(program, *words, **options):
    return CommandTrigger(command=[sys.executable, "-I", "-S", "-c", program, *words], **options)


def test_a_command_gets_its_words_as_they_stand(tmp_path):
    words = "$HOME; two words *"
    python("import sys; open(sys.argv[1], 'w').write(sys.argv[2])", str(tmp_path / "got"), words).fire()
    assert (tmp_path / "got").read_text() == words


@pytest.mark.parametrize(
    ("trigger", "cause"),
    [
        (python("raise SystemExit('No instrument.')"), r"status 1: No instrument\. Check"),
        (python("import time; time.sleep(600)", timeout=0.1), "did not finish within 0.1 s"),
    ],
)
def test_a_command_that_fails_may_still_have_measured(trigger, cause):
    with pytest.raises(MayHaveFired, match=cause):
        trigger.fire()


def test_a_missing_program_or_port_is_a_fault(tmp_path):
    missing = str(tmp_path / "missing")
    for trigger in (CommandTrigger(command=[missing]), SerialTrigger(serial=missing, line="M")):
        with pytest.raises(Fault, match=r"missing cannot be (started|opened)"):
            trigger.fire()


@pytest.mark.parametrize(
    "trigger_for",
    [
        lambda port: SerialTrigger(serial=f"socket://127.0.0.1:{port}", line="GO\r\n"),
        lambda port: VisaTrigger(visa=f"TCPIP0::127.0.0.1::{port}::SOCKET", line="GO\r\n"),
    ],
    ids=["serial", "visa"],
)
def test_a_line_is_sent_as_it_stands_and_the_port_let_go(trigger_for):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        trigger_for(listener.getsockname()[1]).fire()
        connection, _ = listener.accept()
        with connection, connection.makefile("rb") as received:
            assert received.read() == b"GO\r\n"
