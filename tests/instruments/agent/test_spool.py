import tracemalloc
from hashlib import sha256

import pytest

from instruments.adapter import Original
from instruments.agent.spool import Spool
from instruments.agent.stamps import Stamp, Stamps


def add(spool, original, stamp=None):
    spool.add(original, stamp or Stamp(), simulated=False)


def test_captures_leave_in_the_order_made_and_a_key_keeps_its_first_stamp(tmp_path):
    add(Spool(tmp_path), Original("later", b"2", made_at=100, key="a"), Stamp(arming=1))
    spool = Spool(tmp_path)
    add(spool, Original("later", b"2", made_at=101, key="a"), Stamp(arming=2))
    add(spool, Original("earlier", b"1", made_at=99, key="b"))
    sent = []
    while capture := spool.oldest():
        sent.append((capture.label().name, capture.label().arming))
        spool.confirm(capture)
    assert sent == [("earlier", None), ("later", 1)]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_a_large_file_is_never_held_whole(tmp_path):
    (volume := tmp_path / "volume").write_bytes(bytes(2**24))
    spool = Spool(tmp_path / "spool")
    tracemalloc.start()
    add(spool, Original("volume", volume))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2**22
    assert spool.oldest().label().sha256 == sha256(bytes(2**24)).hexdigest()


def test_what_cannot_be_stored_leaves_nothing(tmp_path):
    spool = Spool(tmp_path)
    with pytest.raises(FileNotFoundError):
        add(spool, Original("gone", tmp_path / "gone"))
    with pytest.raises(ValueError, match="letters and digits"):
        add(spool, Original("odd", b"1", key="../a"))
    assert list(tmp_path.glob("*/*")) == []


@pytest.mark.parametrize(
    ("made_at", "awaited", "expected"),
    [
        (9, True, Stamp()),
        (15, True, Stamp(arming=1)),
        (25, True, Stamp()),
        (39, True, Stamp(arming=2)),
        (45, True, Stamp(command=7)),
        (45, False, Stamp()),
        (51, True, Stamp()),
        (1000, False, Stamp(arming=2)),
    ],
)
def test_a_stamp_is_what_was_known_when_it_was_made_even_after_a_restart(
    tmp_path, made_at, awaited, expected
):
    stamps = Stamps(tmp_path / "stamps")
    for now, arming in [(10, 1), (16, 1), (20, None), (30, 2)]:
        stamps.hear(arming, now)
    stamps.trigger(7, now=40, deadline=50)
    stamps.expect(awaited=awaited)
    assert Stamps(tmp_path / "stamps").stamp(made_at) == expected
