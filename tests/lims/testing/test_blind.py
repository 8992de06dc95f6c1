import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from lims.lab.services import edit_user
from lims.panels.queries import short_of_assessors, waiting_for
from lims.panels.services import grade
from lims.refusals import Forbidden
from lims.testing.blind import stand_down
from lims.testing.queries import sheet_for
from lims.testing.services import cancel, order_tests, start
from tests.exports import GRADES, export
from tests.lims.staff import api, browser, by_cell

ROLES = ["technician", "assessor", "reviewer", "signatory", "manager"]
# The other assessor's grade, and the wet weft's computed grade, value, L* and reflectance.
SECRETS = ["1-2", "2-3", "2.50", "2.49", "83.0", "82.99", "0.6216"]


@pytest.fixture
def measured(lab, test):
    """Measured, and graded by one assessor."""
    test.spectra = lab.measure(test)
    lab.grade(test, ["1-2"] * 4)
    return test


def everything_shown(user, test):
    sample, capture = test.sample, test.spectra["Cloth"].capture
    records = [
        f"tests/{test.pk}/",
        f"samples/{sample.pk}/",
        f"requests/{sample.request_id}/",
        f"captures/{capture.pk}/",
    ]
    histories = [f"history/{record.key}/" for record in (test, sample, sample.request, capture)]
    both = [*records, *histories, "samples/", "requests/"]
    pages = [
        *both,
        "",
        f"tests/{test.pk}/spectra/",
        f"tests/{test.pk}/review/",
        f"captures/{capture.pk}/file",
    ]
    answers = [browser(user).get(f"/{path}") for path in pages]
    answers += [
        api(user).get(f"/api/v1/{path}") for path in [*both, "tests/", f"captures/{capture.pk}/file/"]
    ]
    assert all(answer.status_code in (200, 403, 409) for answer in answers)
    return without_noise("\n".join(answer.getvalue().decode() for answer in answers))


def without_noise(text):
    """Times, random keys and the ids of fields can hold any digits."""
    return re.sub(
        r'\d{4}-\d\d-\d\dT[\d:.]+|name="(once|csrfmiddlewaretoken)" value="[^"]+"|since=[\d.]+', "", text
    )


def test_an_assessor_sees_no_value_anywhere_whatever_their_other_roles(lab, measured):
    user = lab.hire("everything", *ROLES)
    shown = everything_shown(user, measured)

    assert [secret for secret in SECRETS if secret in shown] == []
    assert measured.spectra["Wet weft"].swatch not in shown
    assert browser(user).get(f"/tests/{measured.pk}/reflectance.svg").status_code == 404
    assert api(user).get(f"/api/v1/tests/{measured.pk}/").json()["cells"][0]["job"]["log"] == ""
    assert list(waiting_for(user)) == [measured.panels.get()]


def test_the_same_walk_does_show_them_to_someone_who_is_no_assessor(lab, measured):
    shown = everything_shown(lab.technician, measured)
    assert all(secret in shown for secret in ["1-2", "2-3", "2.50", "83.0", "0.6216"])


def test_an_assessor_sees_their_own_grades_and_everyone_elses_once_the_panel_closes(lab, measured):
    first, second, third = lab.assessors[:3]
    grade(second, measured, by_cell(measured, ["1"] * 4))
    assert [reading.text for reading in sheet_for(second, measured).lines[3].readings] == ["1"]

    grade(third, measured, by_cell(measured, ["1"] * 4))
    assert [reading.text for reading in sheet_for(first, measured).lines[3].readings] == [
        "2-3",
        "1-2",
        "1",
        "1",
    ]


@pytest.mark.parametrize("path", ["/tests/{}/", "/history/test/{}/", "/api/v1/tests/{}/"])
def test_whoever_has_seen_a_value_cannot_grade_when_given_the_role_later(lab, measured, path):
    browser(lab.reviewer).get(path.format(measured.pk))
    for user in (lab.reviewer, lab.signatory):
        edit_user(lab.manager, user, {"roles": ["assessor"]})

    with pytest.raises(Forbidden, match="You have seen"):
        grade(lab.reviewer, measured, by_cell(measured, GRADES))
    grade(lab.signatory, measured, by_cell(measured, GRADES))


def test_looking_at_a_test_with_no_values_yet_costs_no_one_their_seat(lab, test):
    browser(lab.reviewer).get(test.get_absolute_url())
    assert not test.panels.get().sightings.exists()


def test_standing_down_shows_the_values_and_gives_up_the_seat(lab, measured):
    for assessor in lab.assessors[1:4]:
        assert not short_of_assessors()
        stand_down(assessor, measured)

    assert sheet_for(assessor, measured).lines[3].computed.text == "2-3"
    assert not waiting_for(assessor).exists()
    assert list(short_of_assessors()) == [measured.panels.get()]
    with pytest.raises(Forbidden):
        grade(assessor, measured, by_cell(measured, GRADES))


def test_cancelling_and_ordering_again_unseals_nothing(lab, measured):
    curious, other = lab.assessors[1:3]
    cancel(lab.technician, measured, "Ordered in error")
    [again] = order_tests(lab.technician, [measured.sample], measured.method, {})
    start(lab.technician, again)
    stand_down(curious, measured)

    assert not any(line.readings for line in sheet_for(other, measured).lines)
    assert list(waiting_for(other)) == [again.panels.get()]
    with pytest.raises(Forbidden, match="You have seen"):
        grade(curious, again, by_cell(again, GRADES))


def test_an_assessor_who_uploads_is_not_shown_readings_that_may_be_for_their_panel(lab, test):
    client = api(lab.hire("both", "technician", "assessor"))
    upload = {"file": SimpleUploadedFile("rubbing.qtx", export())}
    capture = client.post("/api/v1/captures/", upload, format="multipart").json()

    assert {(spectrum["reflectance"], spectrum["swatch"]) for spectrum in capture["spectra"]} == {
        (None, None)
    }
    assert client.get(f"/api/v1/captures/{capture['id']}/file/").status_code == 403
