import pytest

from instruments.formats import read_spectra
from lims.captures import services
from lims.captures.models import Layout
from lims.captures.pairs import Pair
from lims.refusals import Refused
from lims.testing.queries import whole_sheet
from tests.lims.staff import api, browser, cells, run_jobs

COLUMNS = {"roles": ["name", *["reflectance"] * 31], "start": 400, "step": 10, "unit": "percent"}


def table(*percents):
    """Flat spectra under headings that say nothing of wavelengths."""
    rows = [["Probe", *(f"Kanal {chr(0x391 + number % 17)}{'x' * number}" for number in range(31))]]
    rows += [[f"Flat {percent}", *[str(percent)] * 31] for percent in percents]
    return "\n".join(map(";".join, rows)).encode()


def test_an_unfamiliar_table_is_mapped_once_and_remembered(lab):
    first, waiting = (services.upload(lab.technician, "a.csv", table(percent, 60))[0] for percent in (18, 19))
    assert (first.state, first.spectra.count()) == ("unmapped", 0)
    services.map_columns(lab.technician, first, COLUMNS)
    run_jobs()
    later, _ = services.upload(lab.technician, "b.csv", table(20))

    assert first.spectra.first().lab == pytest.approx([49.5, 0, 0], abs=0.01)  # 18 % grey.
    assert [capture.spectra.count() for capture in (waiting, later)] == [2, 1]


def test_a_layout_that_cannot_read_the_table_is_not_remembered(lab):
    capture, _ = services.upload(lab.technician, "a.csv", table(18))
    with pytest.raises(Refused):
        services.map_columns(lab.technician, capture, COLUMNS | {"start": 500})
    assert not Layout.objects.exists()


def test_what_a_withdrawn_layout_read_is_unusable_and_the_file_can_be_mapped_anew(lab, test):
    capture, _ = services.upload(lab.technician, "a.csv", table(18))
    layout = services.map_columns(lab.technician, capture, COLUMNS)
    run_jobs()
    services.forget_layout(lab.technician, layout)

    with pytest.raises(Refused, match="withdrawn"):
        services.set_shade(lab.technician, test.sample, capture.spectra.get(), "SCI")
    again, new = services.upload(lab.technician, "a.csv", table(18))
    assert (new, again.state) == (True, "unmapped")


def test_cielab_alone_is_graded_once_its_light_is_known(lab, test):
    spectra = lab.upload(b"Name,L*,a*,b*\nCloth,95,0,1\nStain,90,6,-2\n")
    pair = {cells(test)[0].pk: Pair([spectra["Cloth"]], [spectra["Stain"]])}
    with pytest.raises(Refused, match="no stated light"):
        services.assign(lab.technician, test, pair, "SCI")
    services.confirm_viewing(lab.technician, spectra["Cloth"].capture)
    services.assign(lab.technician, test, pair, "SCI")
    run_jobs()

    assert whole_sheet(test).measured[0].provenance["value"] == pytest.approx(3.5806, abs=1e-4)
    assert browser(lab.technician).get(test.get_absolute_url()).status_code == 200


@pytest.mark.parametrize("extension", ["qtx", "cxf", "csv"])
def test_a_samples_spectra_are_exported_but_not_those_that_a_panel_hides(lab, test, extension):
    lab.measure(test)

    def names(user):
        exported = api(user).get(f"/api/v1/samples/{test.sample_id}/export/{extension}/").content
        return [spectrum.name for spectrum in read_spectra(exported).spectra]

    assert names(lab.technician) == ["Cloth", "Dry warp", "Dry weft", "Wet warp", "Wet weft"]
    assert names(lab.assessors[0]) == ["Cloth"]
