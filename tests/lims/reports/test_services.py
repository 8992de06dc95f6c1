import re
from io import BytesIO
from itertools import pairwise

import pytest
from django.utils import timezone
from PIL import Image
from pypdf import PdfReader

from lims.files.queries import read
from lims.lab.models import Lab
from lims.lab.services import set_logo
from lims.refusals import Conflict, Forbidden, Stale
from lims.reports.content import body, particulars
from lims.reports.models import Report
from lims.reports.services import draft, issue
from lims.review.services import decide, send_back
from lims.samples.models import Client
from lims.samples.services import correct
from lims.testing import services as bench
from tests.lims.staff import ABRASION, by_cell, cells
from tests.pdfs import text_of
from tests.served import PASSWORD


def reported(lab, **details):
    return text_of(read(lab.issue(lab.finish(lab.order(**details))).file))


def test_a_report_holds_all_that_iso_17025_asks_for(lab):
    tests = lab.register(
        "Navy", "Scarlet", "Olive", client=Client(name="Example Mill", address="2 Mill Lane")
    )
    bench.record_conditions(
        lab.technician, tests[1], {}, deviations="Cut on the bias", subcontractor="Other Lab"
    )
    for test in tests:
        lab.finish(test)
    report = lab.issue(tests[0])
    pdf, today = read(report.file), f"{timezone.now().day} {timezone.now():%B %Y}"

    expected = [
        *("Test report", "Test lab 1 Test Street", "done at the laboratory's address"),
        *(
            "Customer Example Mill 2 Mill Lane",
            "ISO 105-X12:2016",
            "Fabric † Twill",
            "Condition on receipt Satisfactory",
        ),
        *(f"Received {today}", f"Tested {today}", f"Issued {today}", "Sampling Not by this laboratory"),
        *("relate only to the items tested, as received", "† Information supplied by the customer"),
        *(
            "Staining: Wet, Weft 2-3 Visual: median of 3 assessors 2-3 (2.50, ISO 105-A04)",
            "Wet pick-up: 98 %",
        ),
        *("Deviations None Subcontracted No", "Deviations Cut on the bias Subcontracted Yes, to Other Lab"),
        *("no statement of conformity", "Verified Reviewer", "Authorised by Signatory", "End of report"),
    ]
    text = text_of(pdf)
    assert [words for words in expected if words not in text] == []
    assert not re.search("simulated|draft|turned off", text, re.IGNORECASE)
    pages = PdfReader(BytesIO(pdf)).pages
    assert len(pages) > 1
    for number, page in enumerate(pages, start=1):
        assert re.search(rf"{report.code}, revision 1\s*Page {number} of {len(pages)}", page.extract_text())


@pytest.mark.parametrize(
    "name",
    [
        "Zażółć gęślą jaźń",
        "İĞŞ ıışğ Çözüm",
        "绍兴纺织 臺灣紡織",
        "Dệt may Hà Nội",
        '#read("x") *not* _bold_ $a$ \\ @ref <b> // --',
    ],
)
def test_a_name_reaches_the_pdf_letter_for_letter(lab, name):
    assert name in reported(lab, client=Client(name=name))


def test_a_long_unbroken_name_stays_on_the_page(lab):
    assert "W" * 200 in reported(lab, fabric="W" * 200).replace(" ", "")


def test_a_report_is_never_issued_with_a_letter_missing(lab):
    test = lab.finish(lab.order(fabric="Linen 𓀀"))
    with pytest.raises(Conflict, match=r"no font has “𓀀” \(EGYPTIAN HIEROGLYPH A001\) in “Linen 𓀀”"):
        lab.issue(test)

    test.refresh_from_db()
    assert (Report.objects.exists(), test.state) == (False, "verified")


def test_only_a_signatory_with_their_password_issues_and_only_verified_tests_once(lab):
    ready, planned = lab.register("Navy", "Red")
    request = lab.finish(ready).sample.request
    with pytest.raises(Forbidden, match="role of signatory"):
        lab.issue(ready, by=lab.reviewer)
    with pytest.raises(Forbidden, match="not your password"):
        issue(lab.signatory, request, "a guess")
    with pytest.raises(Conflict, match="is planned"):
        issue(lab.signatory, request, PASSWORD, [ready.pk, planned.pk])

    assert [entry.test for entry in lab.issue(ready).entries.all()] == [ready]
    with pytest.raises(Conflict, match="no verified test"):
        lab.issue(ready)


def test_a_signatory_signs_only_what_they_saw(lab, test):
    request = lab.finish(test).sample.request
    seen = particulars(body(Lab.objects.get(), request, [test]))
    correct(lab.technician, request, {"reference": "PO-2"})
    send_back(lab.reviewer, test, "Look again")
    bench.record_conditions(lab.technician, test, {}, deviations="Wrong cloth")
    bench.submit(lab.technician, test)
    decide(lab.reviewer, test, cells(test)[0].pk, "2", "Regraded")
    lab.verify(test)

    with pytest.raises(
        Stale, match=r"“PO-2”; you saw empty.*is now “2 .* you saw “4-5 .*“Wrong cloth”; you saw “None”"
    ):
        issue(lab.signatory, request, PASSWORD, seen=seen)


def test_no_line_of_a_long_deviation_falls_off_the_page(lab, test):
    bench.record_conditions(
        lab.technician, test, {}, deviations="\n".join(f"Step {number}." for number in range(150))
    )
    heights = []
    for page in PdfReader(BytesIO(read(lab.issue(lab.finish(test)).file))).pages:
        page.extract_text(visitor_text=lambda text, at, *_: "Step" in text and heights.append(round(at[5])))

    assert len(heights) == 150
    assert all(60 < height < 800 for height in heights)  # A4 is 842 pt tall.
    assert all(one != other for one, other in pairwise(heights))


def test_a_life_that_rests_on_an_override_is_not_reported_as_observed(lab):
    test = lab.order(ABRASION, specimens="2", end_point="One thread broken (knitted)")
    bench.add_stage(lab.technician, test, "2000")
    bench.enter_values(lab.technician, test, by_cell(test, ["broken", "intact"]))
    bench.submit(lab.technician, test)
    decide(lab.reviewer, test, cells(test)[0].pk, "intact", "Only a pill")

    text = text_of(read(lab.issue(lab.verify(test)).file))
    assert "Specimen 1 > 2,000 rubs Reviewer's decision Specimen 2 > 2,000 rubs Observed" in text


def test_an_issued_pdf_does_not_follow_later_corrections(lab, test):
    report = lab.issue(lab.finish(test))
    correct(lab.technician, test.sample, {"colourway": "Midnight"}, "A slip")
    assert "Midnight" not in text_of(read(Report.objects.get(pk=report.pk).file))


def test_a_draft_is_marked_unsigned_and_headed_by_the_logo(lab, test):
    picture = BytesIO()
    Image.new("CMYK", (3000, 400)).save(picture, "JPEG")
    set_logo(lab.manager, picture.getvalue())
    pdf = draft(lab.finish(test).sample.request)

    assert "Draft, not issued" in text_of(pdf)
    assert (b"/ByteRange" in pdf, len(PdfReader(BytesIO(pdf)).pages[0].images)) == (False, 1)
