"""Time a running lab through its pages, its API and its commands, on made-up data.

Run it as `python -m tests.benchmarks.lab`. It needs Chromium.
"""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import sync_playwright

from tests import exports
from tests.browser.chromium import launch, sign_in, upload
from tests.served import PASSWORD, Served, eventually, ok, tenter

RUNS = 7


def timed(work, *arguments, **options):
    start = perf_counter()
    work(*arguments, **options)
    return perf_counter() - start


def show(what, runs):
    runs = list(runs)
    print(f"{what:<58}{1000 * median(runs):7.0f} ms   (slowest of {len(runs)}: {1000 * max(runs):.0f} ms)")


def export(lot, records):
    return exports.export({f"{lot} {number}": 95 - number % 20 for number in range(records)})


def register(api, colourways=1, methods=("ISO 105-X12",)):
    parcel = {
        "client": {"name": "Mill"},
        "fabric": {"name": "Twill"},
        "tests": [{"method": code} for code in methods],
    }
    return ok(api.post("requests/", json=parcel | {"samples": [{"colourway": "Navy"}] * colourways}))


def upload_to_grade(page, server, api, lot, records):
    """From choosing the file until all four grades are on screen. Readings are picked at once."""
    test = register(api)["samples"][0]["tests"][0]["id"]
    content = export(lot, records)
    page.goto(f"{server.url}/tests/{test}/spectra/")
    start = perf_counter()
    with page.expect_navigation():
        upload(page, content)
    page.evaluate(
        """() => [...document.querySelectorAll(".choice select")].slice(0, 8).forEach(
            (select, place) => select.selectedIndex = place % 2 ? 2 + (place >> 1) : 1)"""
    )
    page.get_by_role("button", name="Assign").click()
    eventually(lambda: page.locator(".computed").count() == 4)
    return perf_counter() - start


def verified_request(api, lot, colourways):
    request = register(api, colourways)
    cloth, *stains = (
        each["id"]
        for each in ok(api.post("captures/", files={"file": export(lot, 4 * colourways + 1)}))["spectra"]
    )
    for sample in request["samples"]:
        test = f"tests/{sample['tests'][0]['id']}/"
        cells = ok(api.post(f"{test}conditions/", json={"conditions": exports.CONDITIONS}))["cells"]
        ok(
            api.post(
                f"{test}spectra/",
                json={
                    "cells": {cell["id"]: {"reference": [cloth], "tested": [stains.pop()]} for cell in cells}
                },
            )
        )
        ok(api.post(f"{test}submit/"))
        eventually(lambda test=test: api.post(f"{test}accept/").is_success)
        ok(api.post(f"{test}verify/"))
    return request["id"]


def time_the_job(server, api, page):
    for records in (12, 120):
        runs = (upload_to_grade(page, server, api, f"{records}-{run}", records) for run in range(RUNS))
        show(f"Browser: upload to grade on screen, {records} records", runs)
    for records in (435, 4350):
        files = [{"file": export(f"{records}-{run}", records)} for run in range(3)]
        show(f"API: upload {records:,} records", (timed(api.post, "captures/", files=each) for each in files))
    three = ("ISO 105-X12", "ISO 105-C06", "ISO 12947-2")
    for colourways in (1, 40):
        show(
            f"API: register {colourways} with three tests each",
            (timed(register, api, colourways, three) for _ in range(RUNS)),
        )
    for colourways in (4, 40):
        ready = [
            {"request": verified_request(api, f"r{colourways}-{run}", colourways), "password": PASSWORD}
            for run in range(3)
        ]
        show(
            f"API: sign and issue a report of {colourways} tests",
            (timed(lambda each=each: ok(api.post("reports/", json=each))) for each in ready),
        )


def time_the_pages(server, api, page):
    api.cookies.update({cookie["name"]: cookie["value"] for cookie in page.context.cookies()})
    for samples in (1000, 10_000):
        while ok(api.get("samples/"))["results"][0]["id"] < samples:
            register(api, 100)
        for name, path in [
            ("queue", "/"),
            ("sample list", "/samples/"),
            ("search", "/samples/?q=teal"),
            ("sample", "/samples/1/"),
        ]:
            show(
                f"Page at {samples:,} samples: {name}",
                (timed(lambda path=path: api.get(server.url + path).raise_for_status()) for _ in range(21)),
            )
        show(f"API at {samples:,} samples: register 1", (timed(register, api) for _ in range(21)))
        entries = tenter("verify", "--data", server.folder).stdout.split()[1]
        show(f"Command: verify {entries} entries", [timed(tenter, "verify", "--data", server.folder)])


def capture_to_screen(page):
    held = page.locator(".captured a").count()
    start = perf_counter()
    page.get_by_role("button", name="Capture").first.click()
    eventually(lambda: page.locator(".captured a").count() > held)
    return perf_counter() - start


def time_the_instruments(server, page):
    """Simulators answer at once, so this is Tenter's own share, and a watched folder's settling."""
    api = server.api("technician", server.demo_password)
    sign_in(page, server, "technician", server.demo_password)
    for equipment in reversed(ok(api.get("equipment/"))["results"]):
        if equipment["kind"] in ("spectrophotometer", "camera", "oct"):
            test = register(api)["samples"][0]["tests"][0]["id"]
            page.goto(f"{server.url}/tests/{test}/capture/{equipment['id']}/")
            page.locator("#station").get_by_text("Ready").wait_for()
            page.wait_for_timeout(1500)  # As a person would, placing the specimen.
            show(
                f"Browser: Capture to on screen, {equipment['name']}",
                (capture_to_screen(page) for _ in range(4)),
            )


def main():
    with TemporaryDirectory() as scratch, sync_playwright() as playwright, launch(playwright) as browser:
        server = Served(Path(scratch) / "lab")
        try:
            api = server.set_up()
            ok(api.patch("lab/", json={"independent_review": False}))
            rubbing = ok(api.get("methods/", params={"code": "ISO 105-X12"}))["results"][0]
            ok(api.patch(f"methods/{rubbing['id']}/", json={"panel_size": 0}))
            page = sign_in(browser.new_page(), server, "admin", PASSWORD)
            time_the_job(server, api, page)
            time_the_pages(server, api, page)
        finally:
            server.stop()
        demo = Served(Path(scratch) / "demo", "--demo")
        try:
            time_the_instruments(demo, browser.new_page())
        finally:
            demo.stop()


if __name__ == "__main__":
    main()
