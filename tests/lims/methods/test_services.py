import pytest

from lims.files.queries import read
from lims.methods.models import Method
from lims.methods.services import define_method, install_shipped_methods
from lims.refusals import Conflict, Refused
from lims.testing import services as bench
from lims.testing.queries import sheet_for
from tests.lims.staff import browser
from tests.pdfs import text_of

FADING = {
    "code": "House 1",
    "edition": "2027",
    "title": "Fading, graded as it runs",
    "panel_size": 1,
    "stages": {"unit": "hours", "intervals": [{"every": 20}]},
    "blocks": [
        {"attribute": "Change", "scale": "grey-scale", "axes": [{"name": "Side", "values": ["Face", "Back"]}]}
    ],
}


def test_a_new_method_with_stages_and_a_panel_needs_no_code(lab):
    define_method(lab.manager, FADING)
    test, onlooker = lab.order("House 1"), lab.assessors[4]
    bench.add_stage(lab.technician, test, "20")
    with pytest.raises(Conflict, match="panel must grade"):
        bench.add_stage(lab.technician, test, "40")
    lab.grade(test, ["4-5", "5"])
    bench.add_stage(lab.technician, test, "40")

    # The panel closes stage by stage.
    sheet = sheet_for(onlooker, test)
    assert ([line.median_text for line in sheet.lines], sheet.sealed) == (["4-5", "5", "", ""], True)
    assert "40 hours" in browser(lab.technician).get(test.get_absolute_url()).text
    assert "Change: 40 hours, Back" in browser(onlooker).get(f"/panels/{sheet.open_panel.pk}/").text

    lab.grade(test, ["3", "4"])
    bench.submit(lab.technician, test)
    assert "Change, at 40 hours (worst) 3" in text_of(read(lab.issue(lab.verify(test)).file))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"panel_size": 0}, "neither a panel nor a formula"),
        ({"panel_sise": 1}, "panel_sise: Extra inputs"),
        ({"blocks": [{"attribute": "A", "scale": "blue wool"}]}, "scale must be one of"),
        (
            {
                "blocks": [
                    {"attribute": "A", "scale": "grey-scale", "axes": [{"name": "N", "condition": "n"}]}
                ]
            },
            "the axis N",
        ),
        ({"conditions": [{"key": "k", "label": "K", "kind": "number", "default": "much"}]}, "not a number"),
        ({"code": "iso 105-x12"}, "spelt ISO 105-X12"),
    ],
)
def test_a_definition_that_could_not_work_is_refused_by_cause(lab, fault, cause):
    with pytest.raises(Refused, match=cause):
        define_method(lab.manager, FADING | fault)


def test_a_restart_leaves_the_labs_own_version_alone(lab):
    lab.adjust(panel_size=2)
    install_shipped_methods()
    assert Method.objects.get(code="ISO 105-X12", current=True).definition.panel_size == 2
