"""Capturing in a real browser, from the demo's simulators through their real drivers and the real agent."""

import re

from playwright.sync_api import expect

from tests.browser.chromium import follow, press, sign_in, upload
from tests.served import PASSWORD

PRESS = "Press the simulator's own button"


def choose(page, instrument):
    page.get_by_label("Instruments").get_by_role("link", name=instrument).click()
    expect(page.locator("#station")).to_contain_text(f"{instrument} Ready", use_inner_text=True)


def row(page, label):
    return page.get_by_role("row").filter(has_text=label)


def captured(page, label):
    return row(page, label).locator(".captured a")


def measure_at_the_instrument(page, label):
    expect(page.locator("#station")).to_contain_text(
        re.compile(f"Armed Measure .*{label}"), use_inner_text=True
    )
    press(page, PRESS)
    expect(captured(page, label)).to_have_count(1)


def test_capturing_both_ways_from_each_instrument(serve, open_window):
    page = open_window()
    page.goto(serve("--demo").url)
    press(page, "Technician")
    row(page, "Olive").get_by_role("link", name="ISO 105-X12").click()
    page.get_by_role("link", name="Capture", exact=True).click()

    choose(page, "Color i7")
    press(row(page, "Unstained cloth"), "Capture")
    expect(captured(page, "Unstained cloth")).to_have_count(1)
    page.get_by_label("Scan or type a sample's code").fill(page.locator(".lead a").inner_text())
    page.keyboard.press("Enter")
    for cell in ("Dry, Warp", "Dry, Weft"):
        measure_at_the_instrument(page, cell)
    press(page, "Stop")
    expect(page.locator(".computed")).to_have_count(2)

    choose(page, "Color-Eye 7000A")
    press(row(page, "Wet, Warp"), "Capture")  # Its cloth was measured on the other.
    expect(page.locator("#station")).to_contain_text("cannot be compared")
    row(page, "Untested fabric").get_by_role("link", name="Clear").click()
    page.get_by_label("Reason").fill("To measure it on this one")
    press(page, "Clear it")
    press(row(page, "Untested fabric"), "Capture")
    expect(captured(page, "Untested fabric")).to_have_count(1)

    for instrument in ("Nikon D7200", "Spark OCT"):
        choose(page, instrument)
        press(row(page, "Dry, Warp"), "Capture")
        expect(captured(page, "Dry, Warp").locator("img")).not_to_have_js_property("naturalWidth", 0)
        press(row(page, "Wet, Weft"), "Arm")
        measure_at_the_instrument(page, "Wet, Weft")
        expect(page.locator("#station")).to_contain_text("No longer armed")

    # Measured with nothing armed, a scan waits until someone says what it is of.
    press(page, PRESS)
    page.locator("#station").get_by_text("is in the inbox").get_by_role("link").click()
    follow(page, "Place it")
    page.get_by_role("link", name="Olive").click()
    page.get_by_label("Dry, Weft").check()
    press(page, "Place it")
    expect(page.get_by_role("status")).to_contain_text("is placed on ISO 105-X12")

    follow(page, "Queue")
    row(page, "Olive").get_by_role("link", name="ISO 105-X12").click()
    expect(page.locator(".pictures img")).to_have_count(5)
    page.get_by_role("link", name="Capture", exact=True).click()
    choose(page, "Balance")
    press(row(page, "conditioned"), "Capture")
    expect(captured(page, "conditioned")).to_have_count(1)
    press(row(page, "mass, wet"), "Arm")
    measure_at_the_instrument(page, "mass, wet")
    follow(page, "Worksheet")
    expect(page.locator(".facts")).to_contain_text(re.compile(r"Wet pick-up\s*9\d"))


def test_an_unfamiliar_table_is_mapped_in_the_browser(serve, open_window):
    server = serve()
    server.set_up()
    page = sign_in(open_window(), server, "admin", PASSWORD)
    follow(page, "Inbox")
    page.get_by_label("From").select_option("Elsewhere: Colour file")
    upload(page, "\n".join(" ".join([fraction] * 31) for fraction in ("0.18", "0.50")).encode(), "flat.txt")

    follow(page, "Map its columns")
    page.get_by_label("First wavelength").fill("400")
    page.get_by_label("Step").fill("10")
    page.get_by_label("Reflectance is in").select_option("Fractions")
    press(page, "Try it")
    press(page, "Remember and read")
    expect(page.get_by_role("cell", name="400–700 nm by 10")).to_have_count(2)
