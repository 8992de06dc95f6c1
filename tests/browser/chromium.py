import os
import shutil

NAMES = [os.environ.get("TENTER_BROWSER", ""), "chromium", "chromium-browser", "google-chrome", "msedge"]
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM)


def sign_in(page, server, username, password):
    page.goto(server.url)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    return page


def upload(page, content, name="rubbing.qtx"):
    page.get_by_label("Instrument file").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )
    page.get_by_role("button", name="Upload").click()


def choose_reading(page, label, name):
    select = page.get_by_label(label)
    select.select_option(select.locator("option", has_text=f"{name} ·").first.get_attribute("value"))


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
