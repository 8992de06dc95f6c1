import io
import json
import subprocess
import sys
from dataclasses import replace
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
    damaged = Path(export(replace(grey("Sound"), standard=True), grey("Short")))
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


@pytest.fixture
def run(tmp_path, capsys):
    def run_on(text, *options):
        (tmp_path / "table.csv").write_text(text)
        status = main(["colour", str(tmp_path / "table.csv"), "--json", *options])
        printed = capsys.readouterr()
        return status, json.loads(printed.out), printed.err

    return run_on


@pytest.mark.parametrize(
    ("title", "options", "message"),
    [
        ("D65/10", [], ""),
        ("D50/2", ["--illuminant=D50", "--observer=2"], ""),
        ("Lab dips", [], "printed as written"),
        ("Illuminant A", ["--illuminant=A"], "printed as written"),
    ],
)
def test_cielab_is_printed_under_its_own_viewing(run, title, options, message):
    status, rows, errors = run(f"{title}\nname,L,a,b\nNavy,22.5,1.2,-18.4\n", *options)
    assert (status, rows) == (0, [{"name": "Navy", "specular": None, "L": 22.5, "a": 1.2, "b": -18.4}])
    assert message in errors if message else not errors


@pytest.mark.parametrize(
    ("title", "options", "cause"),
    [
        ("D50/2", [], "under D50/2, which cannot give D65/10"),
        ("D65/10", ["--observer=2"], "under D65/10, which cannot give D65/2"),
        ("Illuminant A", [], "under A/?, which cannot give D65/10"),
        ("Lab dips", ["--illuminant=A"], "does not say that this is under A/10"),
    ],
)
def test_cielab_never_passes_for_another_viewing(run, title, options, cause):
    status, rows, errors = run(f"{title}\nname,L,a,b\nNavy,22.5,1.2,-18.4\n", *options)
    assert (status, rows) == (1, [])
    assert cause in errors


def test_a_table_without_headings_needs_its_wavelengths(run):
    bare = "0.18 " * 31 + "\n"
    assert "--wavelengths START,STEP" in run(bare)[2]
    assert "400–550 nm is too narrow" in run(bare, "--wavelengths=400,5")[2]
    status, [row], errors = run(bare, "--wavelengths=400,10")
    assert (status, row["L"]) == (0, pytest.approx(49.496, abs=1e-3))
    assert "Columns 1–31 were read as 400–700 nm" in errors


def test_the_file_commands_need_no_django_and_import_no_workbook_reader():
    loaded = "not {'django', 'openpyxl'}.isdisjoint(sys.modules)"
    script = f"import sys, lims.commands.colour, lims.commands.fastness; sys.exit({loaded})"
    subprocess.run([sys.executable, "-c", script], cwd=Path(lims.__file__).parents[1], check=True)
