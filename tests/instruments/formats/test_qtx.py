from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.colorimetry import Grid, spectra_to_lab
from instruments import Refusal, Spectrum, UnreadableFileError
from instruments.formats import MAX_BYTES, qtx, read_spectra

PERCENT = [f"{20.125 + 2 * band}" for band in range(16)]  # 20.125 to 50.125
VALUES = ",".join(PERCENT)
FRACTIONS = pytest.approx([0.20125 + 0.02 * band for band in range(16)])


def section(header, prefix, name, **changes):
    entries = {
        "NAME": name,
        "DATETIME": "1700000000,",
        "REFLPOINTS": "16,",
        "REFLINTERVAL": "20,",
        "REFLLOW": "400,",
        "VIEWING": "%R LAV SCI UV Inc",
        "R": f"{VALUES},",
    } | changes
    return header + "".join(f"{prefix}{key}={value}\n" for key, value in entries.items() if value is not None)


def standard(name="Navy", **changes):
    return section("[STANDARD_DATA 0]\n", "STD_", name, **changes)


def batch(name="Lot 1", **changes):
    return section("[BATCH_DATA 0]\nSTD_NAME=Navy\n", "BAT_", name, **changes)


def headless(record):
    return record.partition("\n")[2]


def with_value(value):
    return ",".join([*PERCENT[:2], value, *PERCENT[3:]])


def read(*sections):
    return read_spectra("".join(sections).encode())


def names(records):
    return [record.name for record in records]


class TestSoundFiles:
    def test_a_record_is_read_in_full(self):
        export = read(standard(INST_TYPE="Bench 600,", INSTRUMENT_SERIAL_NO=" 0042,"))
        assert export.refusals == []
        assert vars(export.spectra[0]) == {
            "name": "Navy",
            "place": "line 1",
            "grid": Grid(400, 20, 16),
            "reflectance": FRACTIONS,
            "specular": "SCI",
            "aperture": "LAV",
            "uv": "included",
            "instrument": "Bench 600",
            "serial": "0042",
            "measured_at": datetime(2023, 11, 14, 22, 13, 20, tzinfo=UTC),
            "simulated": False,
            "standard": True,
        }

    def test_a_batch_inherits_nothing_from_its_standard(self):
        _, lot = read(standard(INST_TYPE="Bench 600"), batch(VIEWING="")).spectra
        assert (lot.name, lot.place, lot.specular, lot.instrument) == ("Lot 1", "line 10", "", "")

    def test_batches_need_no_standard_and_may_share_a_name(self):
        assert names(read(batch(), batch()).spectra) == ["Lot 1", "Lot 1"]

    @pytest.mark.parametrize(
        "rewrite",
        [
            pytest.param(lambda text: text.replace("\n", "\r\n"), id="CRLF"),
            pytest.param(lambda text: text.replace("\n", "\r"), id="CR"),
            pytest.param(lambda text: text.replace("\n", "\n\n"), id="blank lines"),
            pytest.param(lambda text: text.replace(",\n", "\n"), id="no trailing commas"),
            pytest.param(lambda text: text.replace("\n", ",,,\n"), id="padded by a spreadsheet"),
            pytest.param(lambda text: text.rstrip(",\n"), id="nothing after the last value"),
            pytest.param(lambda text: text.replace("=", " = ").replace(",", " ,\t"), id="spaces"),
            pytest.param(lambda text: text.replace("_DATA 0", ""), id="short headers"),
            pytest.param(lambda text: text.replace("[BATCH_DATA", "[STANDARD"), id="wrong header"),
            pytest.param(lambda text: text.replace("[BATCH_DATA 0]\n", ""), id="lost header"),
            pytest.param(lambda text: text.replace(" 0]", ""), id="unclosed header"),
            pytest.param(headless, id="lost first header"),
            pytest.param(lambda text: text.replace("STD_", "std_").replace("BAT_", "Bat_"), id="lower case"),
            pytest.param(lambda text: text.replace("30.125,", "30.125,\n  "), id="wrapped after a comma"),
            pytest.param(lambda text: text.replace("30.125", "30.1\n25"), id="wrapped within a number"),
            pytest.param(lambda text: text.replace("30.125", "3.0125E+01"), id="exponent"),
            pytest.param(lambda text: text.replace("STD_R=", "STD_REFLLOW=400,\nSTD_R="), id="repeated line"),
            pytest.param(lambda text: text.replace("[", "; note\n\ufeff["), id="comments, joined files"),
            pytest.param(lambda text: f"Lab dips\n\n{text}[OPTIONS]\nCMC_l=2\n\x1a", id="other matter"),
        ],
    )
    def test_the_same_records_written_otherwise_read_the_same(self, rewrite):
        export = read(rewrite(standard() + batch()))
        assert export.refusals == []
        assert [(each.name, each.specular, each.reflectance) for each in export.spectra] == [
            ("Navy", "SCI", FRACTIONS),
            ("Lot 1", "SCI", FRACTIONS),
        ]

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
    @pytest.mark.parametrize("name", ["Żółć łódzka", "Kırmızı İpek", "深红色 棉布", "Red, 2=3 [b]"])
    def test_names_survive_unicode(self, name, encoding):
        assert names(read_spectra(standard(name).encode(encoding)).spectra) == [name]

    @pytest.mark.parametrize("name", ["深", "Łź/İ红-ŞŁ", "é"])
    def test_an_odd_name_does_not_make_utf_8_pass_for_a_code_page(self, name):
        export = read(standard(name))
        assert (names(export.spectra), export.cautions) == ([name], [])

    @pytest.mark.parametrize(("name", "encoding"), [("Żółć", "cp1250"), ("Yeşil", "cp1254"), ("深红", "gbk")])
    def test_a_windows_code_page_is_read_with_a_caution_about_names(self, name, encoding):
        export = read_spectra(standard(name).encode(encoding))
        assert export.spectra[0].reflectance == FRACTIONS
        assert "save the file as UTF-8" in export.cautions[0]

    def test_names_are_made_fit_to_store(self):
        assert names(read(standard(" Gru\u0308n\x00\x1b2\u202e,")).spectra) == ["Grün 2"]

    def test_stray_bytes_cost_only_what_they_overwrite(self):
        [spectrum] = read_spectra(standard().encode().replace(b"SCI", b"SC\xf1\x07")).spectra
        assert (spectrum.specular, spectrum.aperture, spectrum.reflectance) == ("", "LAV", FRACTIONS)

    @pytest.mark.parametrize(
        ("viewing", "expected"),
        [
            ("LAV SCI d/8 UV Inc,", ("SCI", "LAV", "included")),
            ("%R SAV SCE UV 400", ("SCE", "SAV", "400 nm cut-off")),
            ("usav sce uv excluded", ("SCE", "USAV", "excluded")),
            ("MAV UVCAL", ("", "MAV", "calibrated")),
            ("%R 45/0 SAV", ("45/0", "SAV", "")),
            ("SCI/SCE", ("", "", "")),
            ("ASCII keyboard %R-16", ("", "", "")),
            (None, ("", "", "")),
        ],
    )
    def test_conditions_are_taken_only_where_stated(self, viewing, expected):
        [spectrum] = read(standard(VIEWING=viewing)).spectra
        assert (spectrum.specular, spectrum.aperture, spectrum.uv) == expected

    @pytest.mark.parametrize("time", [None, "", "0", "-1", "20231114", "1700000000000", "14/11/2023"])
    def test_an_unreadable_time_is_unknown(self, time):
        assert read(standard(DATETIME=time)).spectra[0].measured_at is None

    @pytest.mark.parametrize("percent", [1.2, 135])
    def test_deep_black_and_fluorescence_are_plausible(self, percent):
        [spectrum] = read(standard(R=f"{percent}," * 16)).spectra
        assert spectrum.reflectance == pytest.approx([percent / 100] * 16)


class TestDamage:
    @pytest.mark.parametrize(
        ("changes", "cause"),
        [
            ({"R": None}, "no reflectance values in BAT_R"),
            ({"R": ",".join(PERCENT[:-1])}, "declares 16 values, but the record holds 15"),
            ({"R": f"{VALUES},52.125"}, "declares 16 values, but the record holds 17"),
            ({"R": VALUES.replace(".", ",")}, "decimal commas"),
            ({"R": VALUES.replace(",", ";").replace(".", ",")}, "semicolons"),
            ({"R": VALUES.replace("30.125,", "30.125\n")}, "is not a number"),
            ({"R": VALUES[:-5]}, "cut off at “5”"),
            ({"R": "0.35," * 16}, "look like fractions"),
            ({"R": "0.85," * 13 + "1.25," * 3}, "look like fractions"),
            ({"R": with_value("")}, "value 3 of BAT_R, “”, is not a number"),
            ({"R": with_value("nan")}, "“nan”, is not a number"),
            ({"R": with_value("2_4")}, "“2_4”, is not a number"),
            ({"R": with_value("1e999")}, "inf % at 440 nm"),
            ({"R": with_value("24125")}, "24125 % at 440 nm"),
            ({"R": with_value("-4.5")}, "-4.5 % at 440 nm"),
            ({"R": f"{VALUES}\nBAT_R={with_value('9.5')}"}, "BAT_R is given twice"),
            ({"R": f"{VALUES}\nSTD_R={VALUES}"}, "a standard and a batch are mixed"),
            ({"REFLPOINTS": None}, "BAT_REFLPOINTS is missing"),
            ({"REFLLOW": "400.5"}, "“400.5”, is not a whole number"),
            ({"REFLINTERVAL": "10"}, "400–550 nm is too narrow"),
            ({"REFLINTERVAL": "25"}, "step of 25 nm"),
            ({"VIEWING": "%T LAV"}, "transmitted light"),
            ({"VIEWING": "LAV\nSCE"}, "BAT_VIEWING is followed by a line"),
            ({"INST_TYPE": "x" * 201}, "instrument is longer than 200"),
        ],
    )
    def test_a_damaged_record_is_named_and_the_rest_are_read(self, changes, cause):
        export = read(standard(), batch("Damaged", **changes), batch("Lot 2"))
        [refusal] = export.refusals
        assert names(export.spectra) == ["Navy", "Lot 2"]
        assert (refusal.name, refusal.place) == ("Damaged", "line 9")
        assert cause in refusal.cause

    def test_a_nameless_batch_does_not_pass_for_its_standard(self):
        assert read(batch(None)).refusals == [Refusal("", "line 1", "BAT_NAME is missing")]

    def test_a_name_is_refused_rather_than_shortened(self):
        assert names(read(standard("x" * 201)).refusals) == ["x" * 200]

    @pytest.mark.parametrize("first", [standard(R=None), batch(R=None)])
    def test_a_record_without_values_does_not_take_those_of_the_next(self, first):
        export = read(first, headless(batch("Lot 2")))
        assert export.spectra == []
        assert "header may be missing" in export.refusals[0].cause

    def test_a_file_cut_anywhere_in_a_record_refuses_that_record(self):
        last = batch().rstrip(",\n")
        for length in range(len("[BATCH"), len(last)):
            export = read(standard(), last[:length])
            assert (names(export.spectra), len(export.refusals)) == (["Navy"], 1), last[:length]

    @pytest.mark.parametrize(
        ("data", "cause"),
        [
            (b"", "empty"),
            (b" \r\n", "empty"),
            (b"name,400,410\nNavy,3.1,3.2\n", "not QTX"),
            (b"[STANDARD]\nName=Navy\n", "not QTX"),
            (bytes(range(256)) * 4, "not QTX"),
        ],
        ids=["nothing", "blank", "table", "other sections", "binary"],
    )
    def test_a_file_with_no_records_is_unreadable(self, data, cause):
        with pytest.raises(UnreadableFileError, match=cause):
            read_spectra(data)

    def test_too_large_a_file_is_unreadable(self):
        with pytest.raises(UnreadableFileError, match="larger than 20 MB"):
            read_spectra(standard().encode().ljust(MAX_BYTES + 1))

    @settings(derandomize=True, deadline=None, max_examples=200)
    @given(start=st.integers(0, 550), length=st.integers(0, 60), patch=st.binary(max_size=8))
    def test_whatever_is_read_from_a_corrupted_file_has_a_colour(self, start, length, patch):
        data = bytearray((standard() + batch()).encode())
        data[start : start + length] = patch
        with suppress(UnreadableFileError):
            for spectrum in read_spectra(bytes(data)).spectra:
                assert np.isfinite(spectra_to_lab(spectrum.reflectance, spectrum.grid)).all()


class TestWriting:
    spectra = st.builds(
        Spectrum,
        name=st.text("aZ09-/=[#;ŁżİıŞ深红", min_size=1, max_size=30),
        place=st.just(""),
        grid=st.just(Grid(400, 20, 16)),
        reflectance=st.tuples(*[st.floats(0.02, 2)] * 16),
        specular=st.sampled_from(["", "SCI", "SCE"]),
        aperture=st.sampled_from(["", "LAV", "USAV"]),
        uv=st.sampled_from(["", "included", "excluded", "calibrated", "420 nm cut-off"]),
        instrument=st.sampled_from(["", "Bench 600"]),
        serial=st.sampled_from(["", "0042"]),
        measured_at=st.sampled_from([None, datetime(2024, 2, 29, 7, 30, tzinfo=UTC)]),
    )

    @settings(derandomize=True, deadline=None, max_examples=50)
    @given(st.lists(spectra, min_size=1, max_size=3))
    def test_what_is_written_reads_back(self, spectra):
        for written, back in zip(spectra, read_spectra(qtx.write(spectra)).spectra, strict=True):
            assert back.reflectance == pytest.approx(written.reflectance, abs=1e-8)
            assert replace(back, place="", reflectance=written.reflectance) == written

    def test_each_batch_is_linked_to_the_standard_before_it_and_no_standard_is_named_twice(self):
        kinds = [("Navy", True), ("Navy", True), ("Lot 1", False), ("Red", True), ("Lot 2", False)]
        data = qtx.write(
            Spectrum(name, "", Grid(400, 20, 16), (0.5,) * 16, standard=kind) for name, kind in kinds
        )
        assert [each.standard for each in read_spectra(data).spectra] == [True, False, False, True, False]
        assert b"[BATCH_DATA 1]\r\nSTD_NAME=Navy\r\nBAT_NAME=Lot 1" in data
        assert b"[BATCH_DATA 0]\r\nSTD_NAME=Red\r\nBAT_NAME=Lot 2" in data

    def test_a_simulated_spectrum_stays_simulated_whatever_its_instrument(self):
        spectrum = Spectrum("Navy", "", Grid(400, 20, 16), (0.5,) * 16, instrument="Other", simulated=True)
        assert read_spectra(qtx.write([spectrum])).spectra[0].simulated

    def test_no_name_can_add_lines_to_a_file(self):
        with pytest.raises(ValueError, match="control character"):
            Spectrum("Navy\nSTD_R=1", "", Grid(400, 20, 16), (0.5,) * 16)
