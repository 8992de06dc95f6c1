"""People at work in a real browser, on a lab that `tenter serve` runs."""

from playwright.sync_api import expect

from tests.browser.chromium import choose_reading, follow, press, sign_in, upload
from tests.exports import GRADES, STAINS, export, record
from tests.pdfs import text_of
from tests.served import PASSWORD, tenter

CELLS = ["Dry, Warp", "Dry, Weft", "Wet, Warp", "Wet, Weft"]
TABLET = {"viewport": {"width": 800, "height": 1200}, "has_touch": True}


def fill(page, values):
    for label, value in values.items():
        page.get_by_label(label).fill(value)


def found_the_lab(page, server):
    page.goto(server.set_up_link)
    fill(
        page,
        {"Lab name": "Laboratorium Włókiennicze", "Address": "ul. Testowa 1\nŁódź", "Full name": "Manager"},
    )
    fill(page, {"Username": "manager", "New password": PASSWORD, "The same again": PASSWORD})
    press(page, "Create the lab")
    return page


def hire(manager, page, username, role):
    follow(manager, "People")
    follow(manager, "Add a person")
    fill(manager, {"Full name": username.title(), "Username": username})
    manager.get_by_label(role).check()
    press(manager, "Add")
    page.goto(manager.locator("#password-link").inner_text())
    fill(page, {"New password": PASSWORD, "The same again": PASSWORD})
    press(page, "Save and sign in")
    return page


def register(page, colourways, method):
    follow(page, "Register a request")
    page.get_by_label("Client", exact=True).fill("示例纺织 İplik")
    fill(page, {"Client's address": "绍兴", "Fabric *": "Twill", "Mass": "245,5", "Colourways": colourways})
    page.get_by_label(method).check()


def assign_spectra(page):
    choose_reading(page, "Dry, Warp. Unstained cloth", "Cloth")
    for cell, name in zip(CELLS, STAINS, strict=True):
        choose_reading(page, f"{cell}. Stained cloth", name)
    choose_reading(page, "Untested fabric", "Fabric")
    press(page, "Assign")


def submit(page):
    fill(page, {"Conditioning time": "4,5", "Rubbing cloth lot": "L-17"})
    fill(page, {"Cloth mass, conditioned": "0.250", "Cloth mass, wet": "0.495"})
    press(page, "Save and submit")
    expect(page.get_by_role("status")).to_contain_text("is submitted")


def type_grades(page, grades):
    expect(page.get_by_label("Dry, Warp")).to_be_focused()
    with page.expect_navigation():
        for grade in grades:
            page.keyboard.type(grade)
            page.keyboard.press("Enter")


def sign(page):
    page.get_by_label("Your password").fill(PASSWORD)
    press(page, "Sign and issue")
    link = page.get_by_role("link", name="Open the signed PDF")
    return text_of(page.request.get(link.evaluate("link => link.href")).body())


def test_from_a_received_fabric_to_a_signed_report(serve, open_window):
    server = serve()
    manager = found_the_lab(open_window(timezone_id="Europe/Warsaw"), server)
    technician, reviewer, signatory = (
        hire(manager, open_window(), role.lower(), role) for role in ("Technician", "Reviewer", "Signatory")
    )
    assessors = [hire(manager, open_window(**TABLET), f"assessor{number}", "Assessor") for number in range(4)]

    register(technician, "Navy\n\nScarlet\nBottle green", "ISO 105-X12")
    technician.get_by_label("Downward force").fill("9,1")
    technician.get_by_role("button", name="Register").dblclick()
    expect(technician.locator("tbody tr")).to_have_count(3)

    # The reviewer has the sample open, and never reloads it.
    reviewer.get_by_label("Search or scan").fill(
        technician.locator("a.named span:not([class])").first.inner_text().lower()
    )
    reviewer.keyboard.press("Enter")
    expect(reviewer.get_by_text("No reading yet")).to_have_count(4)

    follow(technician, "ISO 105-X12")
    follow(technician, "Assign spectra")
    upload(technician, export() + record("Torn", 80, values=12).encode())
    expect(technician.locator(".notice.warning")).to_contain_text("Torn (line 49)")
    assign_spectra(technician)
    for page in (technician, reviewer):
        expect(page.locator(".computed b")).to_have_text(GRADES)
    expect(reviewer.get_by_alt_text("Reflectance curve")).to_have_js_property("naturalHeight", 250)
    submit(technician)

    follow(assessors[0], "Navy")
    type_grades(assessors[0], ["4/5", "4.3", "2", "2,5"])
    expect(assessors[0].get_by_role("alert")).to_contain_text("“4.3” is not a grade")
    assessors[0].get_by_label("Dry, Weft").fill("4")
    press(assessors[0], "Save grades")

    assessors[1].goto(reviewer.url)
    expect(assessors[1].get_by_text("1 of 3 assessors has graded")).to_be_visible()
    expect(assessors[1].locator(".sources dd")).to_have_text(["Hidden"] * 4)
    follow(assessors[1], "Grade")
    for row, grade in zip(assessors[1].locator(".verdict").all(), ["4-5", "4", "2", "2-3"], strict=True):
        row.locator(f"button[value='{grade}']").tap()
    press(assessors[1], "Save grades")

    follow(assessors[2], "Navy")
    type_grades(assessors[2], ["4.5", "3", "2", "2"])
    expect(reviewer.get_by_text("They disagreed, so one more was called")).to_be_visible()
    follow(assessors[3], "Navy")
    type_grades(assessors[3], ["4-5", "3-4", "2", "2"])

    reviewer.get_by_role("link", name="Review", exact=True).click()
    press(reviewer, "Accept 3 agreeing cells")
    expect(reviewer.get_by_role("row").filter(has_text="Differ")).to_contain_text("Wet, Warp")
    reviewer.get_by_label("Staining: Wet, Warp", exact=True).select_option("2-3")
    press(reviewer, "Save decisions")
    expect(reviewer.get_by_role("alert")).to_contain_text("Give a reason")
    reviewer.get_by_label("Reason for Staining: Wet, Warp").fill("Regraded in the cabinet")
    reviewer.keyboard.press("Enter")
    press(reviewer, "Verify")

    signatory.locator("table a").first.click()
    signatory.get_by_label("Your password").fill("a guess")
    press(signatory, "Sign and issue")
    expect(signatory.get_by_text("That is not your password")).to_be_visible()
    report = sign(signatory)

    for words in (
        "Laboratorium Włókiennicze",
        "示例纺织 İplik",
        "245.5 g/m²",
        "force: 9.1 N",
        "Wet pick-up: 98 %",
        "CE",
    ):
        assert words in report
    assert "Staining, dry (worst) 3-4 Staining, wet (worst) 2" in report
    technician.get_by_text("History", exact=True).click()
    expect(technician.locator(".acts")).to_contain_text("Regraded in the cabinet")
    assert tenter("verify", "--data", server.folder).returncode == 0


def test_someone_working_alone_can_finish_a_test(serve, open_window):
    page = found_the_lab(open_window(), serve())
    follow(page, "lab's settings")
    page.get_by_label("Independent review").uncheck()
    press(page, "Save")
    follow(page, "Methods")
    follow(page, "ISO 105-X12")
    page.get_by_label("Panel size").fill("1")
    press(page, "Save as a new version")

    follow(page, "Queue")
    register(page, "Navy", "ISO 105-X12")
    press(page, "Register")
    follow(page, "ISO 105-X12")
    follow(page, "Assign spectra")
    upload(page, export())
    assign_spectra(page)
    expect(page.locator(".sources dd")).to_have_text(["Hidden"] * 4)
    submit(page)
    page.get_by_role("link", name="Grade", exact=True).click()
    type_grades(page, GRADES)
    follow(page, "Navy")
    press(page, "Accept 4 agreeing cells")
    press(page, "Verify")
    page.locator("table a").first.click()

    report = sign(page)
    assert "Independent review was turned off" in report
    assert "4-5 Visual: one assessor" in report


def test_an_abrasion_test_grows_an_inspection_at_a_time(serve, open_window):
    server = serve()
    server.set_up()
    page = sign_in(open_window(**TABLET), server, "Admin", PASSWORD)
    register(page, "Rust", "ISO 12947-2")
    page.get_by_label("Specimens").fill("2")
    press(page, "Register")
    follow(page, "ISO 12947-2")

    page.get_by_label("Next inspection at").fill("45 000")
    press(page, "Add it")
    for specimen in "12":
        page.get_by_label(f"45,000 rubs, Specimen {specimen}").select_option("Intact")
    press(page, "Save and add it")
    page.get_by_label("50,000 rubs, Specimen 1").select_option("Broken")
    page.get_by_label("50,000 rubs, Specimen 2").select_option("Intact")
    page.get_by_label("End point").select_option(index=1)
    press(page, "Save and submit")
    expect(page.get_by_role("status")).to_contain_text("is submitted")

    expect(page.locator(".summary dd")).to_have_text(["45,000 rubs", "> 50,000 rubs", "45,000 rubs"])
    expect(page.get_by_text("Specimens was 2; the method asks for at least 3")).to_be_visible()
