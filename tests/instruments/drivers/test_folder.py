import os
import random
import shutil
from io import BytesIO
from pathlib import Path
from time import time
from zipfile import ZIP_STORED, ZipFile

import pytest

from instruments.adapter import Fault
from instruments.drivers.folder import CameraFolder, SparkOCT, XRiteI7, listing, watch


class Lab:
    """A watched folder, with the settle time on a clock that only the test moves."""

    def __init__(self, root):
        self.folder, self.workspace = root / "exports", root / "workspace"
        self.folder.mkdir()
        self.workspace.mkdir()
        self.now, self.keys, self.times = 0.0, [], []

    def start(self, adapter=XRiteI7, **options):
        self.adapter = adapter({"folder": str(self.folder), "settle": 1} | options, self.workspace)
        return self.after(0)

    def write(self, name, content=b"1"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        before = path.stat().st_mtime_ns if path.exists() else 0
        path.write_bytes(content)
        os.utime(path, ns=(0, max(path.stat().st_mtime_ns, before + 1000)))

    def after(self, seconds):
        self.now += seconds
        taken = {}
        for original in self.adapter.poll():
            taken[original.name] = original.content.read_bytes()
            self.keys.append(original.key)
            self.times.append(original.made_at)
        return taken

    def settled(self):
        return self.after(0) | self.after(1.1)


@pytest.fixture
def lab(tmp_path, monkeypatch):
    lab = Lab(tmp_path)
    monkeypatch.setattr(watch, "monotonic", lambda: lab.now)
    return lab


def test_old_files_are_left_alone_and_those_made_while_down_are_sent(lab):
    lab.write("old.qtx")
    lab.start()
    lab.write("new.qtx")
    lab.start()
    assert lab.settled() == {"new.qtx": b"1"}
    lab.start()
    assert lab.settled() == {}
    assert sorted(path.name for path in lab.folder.iterdir()) == ["new.qtx", "old.qtx"]


def test_a_file_is_waited_for_and_sent_again_whole_when_it_grows(lab):
    lab.start()
    for content in (b"", b"1", b"12", b"123"):
        lab.write("a.qtx", content)
        assert lab.after(0.9) == {}
    assert "Waiting for a.qtx" in lab.adapter.status()
    assert lab.after(1.1) == {"a.qtx": b"123"}
    lab.write("a.qtx", b"123")
    assert lab.settled() == {}
    lab.write("a.qtx", b"1234")
    assert lab.settled() == {"a.qtx": b"1234"}
    assert len(set(lab.keys)) == 2


@pytest.mark.parametrize("name", ["scan.dcm", "scan/1.dcm"])
def test_a_file_that_was_not_marked_as_taken_comes_again_with_the_same_key(lab, name):
    lab.start(SparkOCT)
    lab.write(name)
    lab.after(0)
    lab.now += 1
    key = next(lab.adapter.poll()).key
    lab.start(SparkOCT)
    lab.settled()
    assert lab.keys == [key]


def test_only_finished_files_of_the_pattern_are_sent(lab, tmp_path):
    lab.start(pattern=["*.qtx", "*.tmp"])
    for name in ("A.QTX", ".a.qtx", "~$a.qtx", "a.qtx.tmp", "a.jb5", "sub/a.qtx"):
        lab.write(name)
    lab.write("empty.qtx", b"")
    (lab.folder / "link.qtx").symlink_to(lab.folder / "A.QTX")
    assert list(lab.settled()) == ["A.QTX"]


def test_a_wider_pattern_does_not_send_old_files(lab):
    lab.write("old.cxf")
    lab.start(pattern="*.qtx")
    lab.start()
    assert lab.settled() == {}


def test_a_locked_file_is_waited_for_and_holds_up_no_other(lab, monkeypatch):
    def copy(source, target, real=shutil.copyfile):
        if source.name == "locked":
            raise PermissionError(13, "The process cannot access the file")
        real(source, target)

    lab.start()
    lab.write("locked")
    lab.write("other")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfile", copy)
        assert list(lab.settled()) == ["other"]
    assert "locked: another program has it locked" in lab.adapter.status()
    assert list(lab.settled()) == ["locked"]


def test_a_file_that_changes_while_it_is_copied_is_not_sent_torn(lab, monkeypatch):
    lab.start()
    lab.write("a.qtx", b"half")
    with monkeypatch.context() as patch:
        real = shutil.copyfile
        patch.setattr(shutil, "copyfile", lambda *paths: (real(*paths), lab.write("a.qtx", b"half and half")))
        assert lab.settled() == {}
    assert lab.settled() == {"a.qtx": b"half and half"}


def test_a_missing_or_unmounted_folder_loses_nothing(lab, tmp_path):
    lab.start()
    lab.write("sent")
    lab.settled()
    lab.folder.rename(away := tmp_path / "away")
    for call in (lab.settled, lab.adapter.status, lab.adapter.capture):
        with pytest.raises(Fault, match=r"exports cannot be read.*Connect its drive"):
            call()
    lab.folder.mkdir()
    assert lab.settled() == {}
    (away / "meanwhile").write_text("1")
    away.replace(lab.folder)
    assert list(lab.settled()) == ["meanwhile"]


def test_a_folder_that_is_made_with_its_first_export_gives_that_export(lab):
    lab.folder.rmdir()
    with pytest.raises(Fault):
        lab.start()
    for name, seconds in [("old", -3600), ("new", 1)]:
        lab.write(name)
        os.utime(lab.folder / name, (0, time() + seconds))
    assert list(lab.settled()) == ["new"]


def test_a_file_is_dated_by_its_own_time_unless_that_cannot_be_right(lab):
    lab.start()
    before = time()
    lab.adapter.capture()
    for name, seconds in [("copied in", -3600), ("coarse clock", -0.01), ("fast clock", 3600)]:
        lab.write(name, name.encode())
        os.utime(lab.folder / name, (0, time() + seconds))
    assert list(lab.settled()) == ["copied in", "coarse clock", "fast clock"]
    assert lab.times[0] < before - 3000 < before <= lab.times[1] <= lab.times[2] <= time()


def test_a_file_over_the_limit_is_a_fault_once(lab, monkeypatch):
    monkeypatch.setattr(watch, "MAX_BYTES", 3)
    lab.start()
    lab.write("huge", b"1234")
    with pytest.raises(Fault, match="huge is larger than 2 GB"):
        lab.settled()
    assert lab.settled() == {}


def test_a_sub_folder_is_one_uncompressed_zip_once_it_is_still(lab):
    lab.write("old/1.dcm")
    lab.start(SparkOCT, pattern="*.dcm")
    for name in (
        "old/Thumbs.db",
        "notes/a.txt",
        "scan/2.dcm",
        "scan/1.dcm",
        "scan/more/3.dcm",
        "scan/log.txt",
    ):
        lab.write(name, name.encode())
        assert lab.after(0.6) == {}
    [(name, content)] = lab.settled().items()
    archive = ZipFile(BytesIO(content))
    assert (name, archive.namelist()) == ("scan.zip", ["1.dcm", "2.dcm", "more/3.dcm"])
    assert archive.read("2.dcm") == b"scan/2.dcm"
    assert {entry.compress_type for entry in archive.infolist()} == {ZIP_STORED}


def test_old_slices_are_not_looked_at_until_they_are_written_over(lab, monkeypatch):
    for number in range(3):
        lab.write(f"scan/{number}.dcm")
    lab.start(SparkOCT)
    listed, real = [], os.scandir
    monkeypatch.setattr(listing.os, "scandir", lambda folder: (listed.append(folder), real(folder))[1])
    assert lab.settled() == {}
    assert set(listed) == {lab.folder}
    for number in range(3):
        lab.write(f"scan/{number}.dcm", b"2")
    assert list(lab.settled()) == ["scan.zip"]


def test_a_jpeg_is_sent_only_if_no_raw_joins_it(lab):
    lab.start(CameraFolder)
    lab.write("DSC_1.JPG")
    lab.write("DSC_2.JPG")
    assert lab.settled() == {}
    lab.write("dsc_1.nef")
    lab.write("dsc_1.nef.xmp")
    assert list(lab.settled()) == ["dsc_1.nef"]
    (lab.folder / "dsc_1.nef").unlink()
    assert list(lab.after(5) | lab.after(5)) == ["DSC_2.JPG"]


@pytest.mark.parametrize("seed", range(5))
def test_whatever_the_writes_and_restarts_each_file_ends_up_sent_whole_and_no_key_twice(lab, seed):
    chance, written, sent = random.Random(seed), {}, {}
    lab.start()
    for _ in range(40):
        name = chance.choice(["a", "é", "藍"])
        written[name] = written.get(name, b"") + chance.randbytes(2)
        lab.write(name, written[name])
        sent |= lab.start() if chance.random() < 0.2 else lab.after(chance.random())
    assert sent | lab.settled() == written
    assert len(set(lab.keys)) == len(lab.keys)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"folder": "exports"}, "full path"),
        ({"folder": Path.cwd().anchor}, "spool is inside the watched folder"),
        ({"settle": -1}, "settle"),
        ({"settle": float("nan")}, "settle"),
        ({"pattern": "sub/*.qtx"}, "a file's name"),
        ({"patern": "*"}, "patern"),
        ({"trigger": "measure.exe"}, "one of command, serial and visa"),
        ({"trigger": {"command": "measure.exe --now"}}, "trigger.command"),
        ({"trigger": {"serial": "COM3"}}, "trigger.line"),
    ],
)
def test_wrong_options_are_refused(lab, options, cause):
    with pytest.raises(ValueError, match=cause):
        lab.start(**options)


def test_a_file_that_finishes_before_an_earlier_one_says_so(lab):
    lab.start()
    lab.write("a.qtx", b"1")
    lab.after(0.1)
    lab.write("b.qtx")
    lab.after(0.1)
    lab.now += 0.6
    lab.write("a.qtx", b"12")
    lab.after(0)
    lab.now += 0.6
    assert [(each.name, each.in_sequence) for each in lab.adapter.poll()] == [("b.qtx", False)]
    lab.now += 0.6
    assert [(each.name, each.in_sequence) for each in lab.adapter.poll()] == [("a.qtx", True)]
