import io
import json
import subprocess
import sys
from pathlib import Path

import colour
import numpy as np
import pytest

import lims
from analysis.colorimetry import Grid
from instruments import Spectrum
from instruments.formats import qtx
from lims.commands import main

GRID = Grid(400, 10, 31)


def grey(name, specular=""):
    return Spectrum(name, "", GRID, (0.18,) * 31, specular)  # L* 49.496


@pytest.fixture
def export(tmp_path):
    def write(*spectra, name="dips.qtx"):
        (tmp_path / name).write_bytes(qtx.write(spectra))
        return str(tmp_path / name)

    return write


def test_json_lists_every_file_in_order(export, capsys):
    first, second = export(grey("Żółć", "SCI"), grey("B")), export(grey("A", "SCE"), name="more.qtx")
    assert main(["colour", first, second, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == [
        pytest.approx({"name": name, "specular": specular, "L": 49.496, "a": 0, "b": 0}, abs=1e-3)
        for name, specular in [("Żółć", "SCI"), ("B", None), ("A", "SCE")]
    ]


def test_the_table_keeps_names_that_look_like_numbers(export, capsys):
    main(["colour", export(grey("007", "SCI"), grey("1e3"))])
    heading, _, *rows = map(str.split, capsys.readouterr().out.splitlines())
    assert heading == ["name", "specular", "L", "a", "b"]
    assert rows == [["007", "SCI", "49.50", "0.00", "0.00"], ["1e3", "49.50", "0.00", "0.00"]]


@pytest.mark.filterwarnings("ignore::colour.utilities.ColourRuntimeWarning")
def test_illuminant_and_observer_can_be_chosen(export, capsys):
    ramp = np.linspace(0.1, 0.7, 31)
    main(
        ["colour", export(Spectrum("Tan", "", GRID, tuple(ramp))), "--illuminant=a", "--observer=2", "--json"]
    )
    [row] = json.loads(capsys.readouterr().out)
    xyz = colour.sd_to_XYZ(
        colour.SpectralDistribution(ramp, GRID.wavelengths), illuminant=colour.SDS_ILLUMINANTS["A"]
    )
    expected = colour.XYZ_to_Lab(xyz / 100, colour.XYZ_to_xy([109.850, 100, 35.585]))
    assert [row["L"], row["a"], row["b"]] == pytest.approx(expected, abs=0.02)


def test_problems_go_to_standard_error_and_the_rest_is_printed(export, tmp_path, capsys):
    damaged = Path(export(grey("Sound"), grey("Short")))
    damaged.write_bytes(damaged.read_bytes().replace(b"BAT_R=18.000000,", b"BAT_R="))
    (tmp_path / "empty.qtx").touch()
    assert (
        main(["colour", str(tmp_path / "absent.qtx"), str(damaged), str(tmp_path / "empty.qtx"), "--json"])
        == 1
    )
    printed = capsys.readouterr()
    assert [row["name"] for row in json.loads(printed.out)] == ["Sound"]
    assert printed.err.splitlines() == [
        f"{tmp_path / 'absent.qtx'}: No such file or directory.",
        f"{damaged}, line 11: Short: BAT_REFLPOINTS declares 31 values, but the record holds 30",
        f"{tmp_path / 'empty.qtx'}: The file is empty.",
    ]


def test_a_guess_at_a_name_is_mentioned_but_is_no_failure(export, capsys):
    path = Path(export(grey("Green")))
    path.write_bytes(path.read_bytes().replace(b"Green", "Grün".encode("cp1252")))
    assert main(["colour", str(path)]) == 0
    assert "code page is unknown" in capsys.readouterr().err


def test_a_console_that_cannot_print_a_name_gets_it_escaped(export, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    assert main(["colour", export(grey("Grün 红"))]) == 0
    assert b"Gr\xfcn \\u7ea2" in console.buffer.getvalue()


def test_the_file_commands_need_no_django():
    script = "import sys, lims.commands.colour, lims.commands.fastness; sys.exit('django' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], cwd=Path(lims.__file__).parents[1], check=True)
