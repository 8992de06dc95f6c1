from pathlib import Path

import pytest

from instruments.adapter import Fault
from instruments.drivers.mt_sics import Balance
from tests.instruments.drivers.transcript import QUICKLY, SILENCE, UNPLUGGED, transcript

SERIAL_NUMBER = b'I4 A "B0123456"\r\n'
HELLO = (b"I4\r\n", SERIAL_NUMBER)
WEIGHT, OTHER_WEIGHT = b"S S     100.00 g\r\n", b"S S       7.25 g\r\n"


@pytest.fixture
def balance():
    return Balance({"port": "COM4", **QUICKLY}, Path())


def printed(balance):
    return [original.content for original in balance.poll()]


def test_a_capture_is_the_reply_line(balance):
    with transcript(HELLO, HELLO, (b"S\r\n", WEIGHT)):
        assert balance.status() == "Ready, serial number B0123456"
        original = balance.capture()
    assert (original.content, original.settings) == (WEIGHT, {"serial": "B0123456"})


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (SILENCE, "did not answer"),
        (b"S S     100.0", "did not answer"),
        (UNPLUGGED, "connection to COM4 failed"),
        (b"S +\r\n", "overloaded. Take weight off"),
        (b"S -\r\n", "underloaded"),
        (b"S I\r\n", "did not settle"),
        (b"S D     100.02 g\r\n", "did not settle"),
        (b"S S      3.527 oz\r\n", "in “oz”. Set the balance to g"),
        (b"S S     1\xf80.00 g\r\n", "makes no sense"),
        (b"ES\r\n", "did not know the command"),
        (b"ET\r\n", "damaged"),
        (b"EL\r\n", "cannot carry out"),
    ],
)
def test_a_failed_weighing_gives_no_value_and_the_next_works(balance, reply, cause):
    with transcript(HELLO, (b"S\r\n", reply), HELLO, (b"S\r\n", OTHER_WEIGHT)):
        with pytest.raises(Fault, match=cause):
            balance.capture()
        assert balance.capture().content == OTHER_WEIGHT
        assert printed(balance) == []


def test_a_late_weight_is_neither_a_print_nor_the_next_weighing(balance):
    with transcript(
        HELLO, (b"S\r\n", SILENCE), (b"I4\r\n", WEIGHT + SERIAL_NUMBER), (b"S\r\n", OTHER_WEIGHT)
    ) as cable:
        with pytest.raises(Fault, match="did not answer"):
            balance.capture()
        cable.incoming += WEIGHT
        assert printed(balance) == []
        assert balance.capture().content == OTHER_WEIGHT
        assert printed(balance) == []


def test_the_print_key_gives_stable_weights_only(balance):
    with transcript() as cable:
        cable.incoming += SERIAL_NUMBER + b"S D  99.1 g\r\n\xff\r\nS +\r\n" + WEIGHT + OTHER_WEIGHT[:12]
        assert printed(balance) == [WEIGHT]
        cable.incoming += OTHER_WEIGHT[12:]
        assert printed(balance) == [OTHER_WEIGHT]
        assert printed(balance) == []


def test_a_weight_printed_before_a_capture_is_kept_apart_from_it(balance):
    with transcript(HELLO, (b"S\r\n", WEIGHT)) as cable:
        cable.incoming += OTHER_WEIGHT
        assert balance.capture().content == WEIGHT
        assert printed(balance) == [OTHER_WEIGHT]


def test_a_print_that_was_not_stored_comes_again_with_its_key(balance):
    with transcript() as cable:
        cable.incoming += WEIGHT
        first = next(balance.poll())
        assert list(balance.poll()) == [first]


def test_a_print_in_another_unit_is_a_fault_once(balance):
    with transcript() as cable:
        cable.incoming += b"S S  500.0 ct\r\n" + WEIGHT
        with pytest.raises(Fault, match="in “ct”"):
            printed(balance)
        assert printed(balance) == [WEIGHT]


def test_a_balance_that_only_streams_is_a_fault(balance):
    with transcript((b"I4\r\n", b"S D  99.1 g\r\n" * 200)), pytest.raises(Fault, match="continuous output"):
        balance.status()


def test_zero(balance):
    with transcript(HELLO, (b"Z\r\n", b"Z A\r\n")):
        assert [balance.perform(step) for step in balance.steps()] == ["The balance is at zero."]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(b"Z +\r\n", "too much"), (b"Z -\r\n", "too little"), (b"Z I\r\n", "busy"), (b"Z ?\r\n", "no sense")],
)
def test_zero_refused(balance, reply, cause):
    with transcript(HELLO, (b"Z\r\n", reply)), pytest.raises(Fault, match=cause):
        balance.perform("zero")


@pytest.mark.parametrize("options", [{}, {"port": "COM4", "baud": 0}, {"port": "COM4", "unit": "g"}])
def test_wrong_options_are_refused(options):
    with pytest.raises(ValueError, match="validation error"):
        Balance(options, Path())
