import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import CHROMIUM, launch


@pytest.fixture
def open_window():
    """Opens a window with cookies of its own. A script error or a blocked resource in any fails the test."""
    if not CHROMIUM:
        pytest.skip("no browser: install Chromium, or name one in TENTER_BROWSER, to run the browser tests")
    expect.set_options(timeout=20_000)
    errors = []

    def note(message):
        if (
            message.type == "error" and "status of 4" not in message.text
        ):  # A refused form is meant to be a 4xx.
            errors.append(message.text)

    with sync_playwright() as playwright, launch(playwright) as browser:

        def window(**options):
            page = browser.new_context(**options).new_page()
            page.on("console", note)
            page.on("pageerror", errors.append)
            return page

        yield window
    assert errors == []
