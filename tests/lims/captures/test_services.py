import pytest

from instruments.formats import qtx
from instruments.simulators import spectrophotometer as simulator
from lims.audit.models import Entry
from lims.captures.models import Capture, Spectrum
from lims.captures.pairs import Pair
from lims.captures.services import assign, confirm_specular, set_shade, upload
from lims.files.queries import read
from lims.refusals import Conflict, Refused, Stale
from lims.testing.queries import whole_sheet
from tests.exports import GRADES, export, record
from tests.lims.staff import WASHING, cells, run_jobs


def compare(lab, test, reference, *tested, cell=0, **details):
    assign(lab.technician, test, {cells(test)[cell].pk: Pair([reference], tested)}, **details)
    run_jobs()
    return whole_sheet(test).lines[cell].computed


def test_each_step_of_the_grey_scale_gets_its_grade_and_names_what_it_came_from(lab, test):
    spectra = lab.measure(test)
    readings = whole_sheet(test).measured

    assert [reading.text for reading in readings] == GRADES
    source = readings[1].provenance
    assert (source["formula"], source["value"]) == ("ISO 105-A04", pytest.approx(3.99, abs=0.01))
    assert source["tested"]["lab"] == pytest.approx([90.7, 0, 0], abs=0.001)
    assert source["tested"]["spectra"][0]["sha256"] == spectra["Dry weft"].capture.file.sha256


def test_change_in_colour_is_by_a05(lab):
    spectra = lab.upload(export({"Before": 41.2, "After": 44.6}))  # Step 3 of ISO 105-A02 is 3.4.
    reading = compare(lab, lab.order(WASHING), spectra["Before"], spectra["After"])
    assert (reading.text, reading.provenance["formula"]) == ("3", "ISO 105-A05")


def test_readings_are_averaged_as_spectra_and_the_method_says_how_many(lab):
    lab.adjust(captures_per_cell=2)
    test, spectra = lab.order(), lab.upload()
    with pytest.raises(Refused, match="takes 2, not 1"):
        compare(lab, test, spectra["Cloth"], spectra["Dry warp"])

    reading = compare(lab, test, spectra["Cloth"], spectra["Dry warp"], spectra["Fabric"])
    mean = ((108.8 / 116) ** 3 + (46 / 116) ** 3) / 2
    assert reading.provenance["tested"]["lab"][0] == pytest.approx(116 * mean ** (1 / 3) - 16, abs=0.001)


def test_a_damaged_record_is_named_and_the_rest_are_kept_with_the_original_bytes(lab):
    content = (record("Good", 90) + record("Torn", 80, values=12) + record("Also good", 70)).encode()
    capture, _ = upload(lab.technician, "mixed.qtx", content)

    assert [spectrum.name for spectrum in capture.spectra.all()] == ["Good", "Also good"]
    [refusal] = capture.refusals
    assert (refusal["name"], refusal["place"], "holds 12" in refusal["cause"]) == ("Torn", "line 9", True)
    assert read(capture.file) == content


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"%PDF-1.7", "not QTX"), (record("Torn", 80, values=3).encode(), r"Torn \(line 1\)")],
)
def test_a_file_with_nothing_to_read_is_refused_by_cause(lab, content, cause):
    with pytest.raises(Refused, match=cause):
        upload(lab.technician, "bad.qtx", content)
    assert not Capture.objects.exists()


def test_the_same_file_twice_adds_nothing(lab):
    first, _ = upload(lab.technician, "a.qtx", export())
    entries = Entry.objects.count()

    assert upload(lab.technician, "renamed.qtx", export()) == (first, False)
    assert (Spectrum.objects.count(), Entry.objects.count()) == (6, entries)


@pytest.mark.parametrize(
    ("viewing", "cause"),
    [
        ("LAV SCE UV Inc", "Cloth is SCI and Stain is SCE"),
        ("SAV SCI UV Inc", "aperture"),
        ("LAV SCI UV Exc", "UV"),
    ],
)
def test_readings_made_differently_are_not_compared(lab, test, viewing, cause):
    spectra = lab.upload((record("Cloth", 95, "LAV SCI UV Inc") + record("Stain", 90, viewing)).encode())
    with pytest.raises(Refused, match=cause):
        compare(lab, test, spectra["Cloth"], spectra["Stain"])


def test_geometry_that_a_file_omits_is_confirmed_on_record(lab, test):
    spectra = lab.upload((record("Cloth", 95) + record("Stain", 90.7, viewing="")).encode())
    cloth, stain = spectra.values()
    with pytest.raises(Refused, match="does not say whether Stain is SCI or SCE"):
        compare(lab, test, cloth, stain)
    with pytest.raises(Refused, match="cannot be compared"):
        compare(lab, test, cloth, stain, specular="SCE")

    assert compare(lab, test, cloth, stain, specular="SCI").text == "4"
    assert Spectrum.objects.get(pk=stain.pk).specular_confirmed_by == lab.technician
    with pytest.raises(Conflict, match="in use as SCI"):
        confirm_specular(lab.technician, [stain], "SCE", "Mistaken")
    with pytest.raises(Refused, match="The file says"):
        confirm_specular(lab.technician, [cloth], "SCE", "Mistaken")


def test_a_simulated_reading_cannot_enter_a_real_sample(lab, test):
    spectra = lab.upload(
        qtx.write([simulator.white_cloth("Cloth"), simulator.stained_cloth("Stain", "Navy", 3)])
    )
    with pytest.raises(Refused, match="is simulated"):
        compare(lab, test, *spectra.values())
    with pytest.raises(Refused, match="is simulated"):
        set_shade(lab.technician, test.sample, spectra["Cloth"])


def test_replacing_spectra_needs_a_reason_and_a_job_for_the_old_ones_writes_nothing(lab, test):
    spectra = lab.assign(test)
    with pytest.raises(Refused, match="Give a reason"):
        compare(lab, test, spectra["Cloth"], spectra["Fabric"])

    assert compare(lab, test, spectra["Cloth"], spectra["Fabric"], reason="Wrong cloth").text == "1"
    assert cells(test)[0].readings.count() == 1


def test_assigning_from_a_stale_page_shows_both_choices(lab, test):
    spectra = lab.measure(test)
    with pytest.raises(Stale, match=r"is now “Dry warp .* you entered “Fabric"):
        compare(
            lab, test, spectra["Cloth"], spectra["Fabric"], reason="Mine", seen={str(cells(test)[0].pk): ""}
        )


def test_one_stained_reading_serves_one_cell_unless_there_is_a_reason(lab, test):
    spectra = lab.measure(test)
    other = lab.order()
    with pytest.raises(Refused, match="already the stained cloth"):
        compare(lab, other, spectra["Cloth"], spectra["Dry warp"])
    with pytest.raises(Refused, match="chosen twice"):
        compare(lab, other, spectra["Cloth"], spectra["Cloth"])


def test_only_untested_fabric_gives_a_sample_its_swatch(lab, test):
    spectra = lab.measure(test)
    for name in ("Cloth", "Dry warp"):
        with pytest.raises(Refused, match="not untested fabric"):
            set_shade(lab.technician, test.sample, spectra[name])

    set_shade(lab.technician, test.sample, spectra["Fabric"])
    assert test.sample.swatch == "#474747"  # L* 30 is sRGB 71.
