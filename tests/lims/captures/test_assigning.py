from lims.captures.queries import pairs_of
from tests.exports import export
from tests.lims.staff import WASHING, browser, cells


def test_readings_from_two_files_can_be_paired_and_a_lone_one_is_refused(lab):
    test, client = lab.order(WASHING), browser(lab.technician)
    before, after = (
        lab.upload(export({name: lightness}))[name] for name, lightness in [("Before", 40), ("After", 42)]
    )
    page, cell = f"/tests/{test.pk}/spectra/?file={before.capture_id}&file={after.capture_id}", cells(test)[0]
    chosen = {"step": "assign", f"{cell.field}-reference-0": before.pk}

    assert "Choose both the unwashed fabric and the washed fabric" in client.post(page, chosen).text
    client.post(page, chosen | {f"{cell.field}-tested-0": after.pk})
    assert pairs_of(test)[cell.pk].spectra == [before, after]
