import csv
import io
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.colorimetry import Grid, spectra_to_lab
from instruments import Spectrum, UnreadableFileError
from instruments.formats import WRITERS, read_spectra
from instruments.measurements import SIMULATOR

GRIDS = [Grid(400, 20, 16), Grid(360, 10, 40), Grid(380, 5, 81)]
GREY = Spectrum("Grey", "", GRIDS[0], (0.18,) * 16)


@st.composite
def spectra(draw):
    grid, simulated = draw(st.sampled_from(GRIDS)), draw(st.booleans())
    random = np.random.default_rng(draw(st.integers(0, 99)))
    return Spectrum(
        name=draw(
            st.text("aZ09-/=+@'\"[#;<&%Łż深", min_size=1, max_size=12)
            | st.sampled_from(["400", "nm", "Navy SCI"])
        ),
        place="",
        grid=grid,
        reflectance=tuple(random.uniform(0.02, draw(st.sampled_from([0.025, 1.5])), grid.count)),
        specular=draw(st.sampled_from(["", "SCI", "SCE", "45/0"])),
        aperture=draw(st.sampled_from(["", "LAV"])),
        uv=draw(st.sampled_from(["", "included", "excluded", "calibrated", "420 nm cut-off"])),
        instrument=SIMULATOR if simulated else draw(st.sampled_from(["", "Bench 600"])),
        serial=draw(st.sampled_from(["", "0042"])),
        measured_at=draw(st.sampled_from([None, datetime(2024, 2, 29, 7, 30, tzinfo=UTC)])),
        simulated=simulated,
        standard=draw(st.booleans()),
    )


@pytest.mark.parametrize("extension", WRITERS)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(spectra(), min_size=1, max_size=4, unique_by=lambda each: each.name))
def test_what_is_written_reads_back(extension, written):
    for before, after in zip(written, read_spectra(WRITERS[extension](written)).spectra, strict=True):
        assert after.reflectance == pytest.approx(before.reflectance, abs=1e-8)
        assert replace(after, place="", reflectance=before.reflectance) == before


@pytest.mark.parametrize("extension", WRITERS)
def test_a_simulated_spectrum_stays_simulated_whatever_its_instrument(extension):
    data = WRITERS[extension]([GREY, replace(GREY, instrument="Other", simulated=True)])
    assert [each.simulated for each in read_spectra(data).spectra] == [False, True]


@pytest.mark.parametrize("extension", ["csv", "cxf"])
def test_a_light_trap_does_not_come_back_as_a_white(extension):
    [back] = read_spectra(WRITERS[extension]([replace(GREY, reflectance=(0.005,) * 16)])).spectra
    assert back.reflectance == pytest.approx([0.005] * 16)


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "'=1"])
def test_no_text_in_csv_is_a_formula(text):
    data = WRITERS["csv"]([replace(GREY, name=text, instrument=text, serial=text)])
    [row] = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert row["name"] == row["instrument"] == row["serial"] == f"'{text}"
    assert read_spectra(data).spectra[0].name == text


def test_cxf_keeps_within_the_limits_of_its_schema():
    [back] = read_spectra(WRITERS["cxf"]([Spectrum("Bright", "", Grid(340, 20, 19), (3,) * 19)])).spectra
    assert back.grid == Grid(360, 20, 18)
    assert 3 - 1e-6 < max(back.reflectance) < 3


@pytest.mark.parametrize("extension", ["csv", "cxf"])
@settings(derandomize=True, deadline=None, max_examples=100)
@given(where=st.floats(0, 1), length=st.integers(0, 40), patch=st.text(',;"\n\t<>%-.e09 ', max_size=6))
def test_whatever_is_read_from_a_corrupted_file_has_a_colour(extension, where, length, patch):
    data = bytearray(WRITERS[extension]([GREY, GREY]))
    start = int(where * len(data))
    data[start : start + length] = patch.encode()
    with suppress(UnreadableFileError):
        for spectrum in read_spectra(bytes(data)).spectra:
            assert np.isfinite(spectra_to_lab(spectrum.reflectance, spectrum.grid)).all()
