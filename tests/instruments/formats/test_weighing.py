from random import Random

import pytest

from instruments.formats import weighing
from instruments.measurements import UnreadableFileError


@pytest.mark.parametrize(
    ("line", "grams"),
    [
        (b"S S     100.00 g\r\n", 100),
        (b"S S 100.00 g", 100),
        (b"S S      250.3 mg\r\n", 0.2503),
        (b"S S     1.0071 kg\r\n", 1007.1),
        (b"S S    -0.0002 g\r\n", -0.0002),
    ],
)
def test_grams(line, grams):
    assert weighing.read(line) == grams


@pytest.mark.parametrize(
    "line",
    [b"", b"S +", b"S D 1.0 g", b"S S 1,5 g", b"S S nan g", b"S S 1 oz", b"S S 1 g\r\nS S 2 g", b"S S 1 Mg"],
)
def test_anything_else_is_refused(line):
    with pytest.raises(UnreadableFileError):
        weighing.read(line)


def test_a_long_file_is_refused():
    with pytest.raises(UnreadableFileError):
        weighing.read(b"S S 1 g" + b" " * weighing.MAX_BYTES)


def test_a_line_is_read_whole_or_not_at_all():
    random = Random(1)
    for _ in range(100):
        milligrams = random.randrange(10**7)
        unit, per_unit = random.choice([("mg", 1), ("g", 10**3), ("kg", 10**6)])
        line = f"S S {milligrams / per_unit:10.6f} {unit}".encode()
        assert weighing.read(line) == milligrams / 1000
        assert not any(readable(line[:end]) or readable(line[end + 1 :]) for end in range(len(line)))


def readable(line):
    try:
        weighing.read(line)
    except UnreadableFileError:
        return False
    return True
