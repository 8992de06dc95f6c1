import os
import socket
import ssl
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from tests.exports import export
from tests.served import ROOT, Served, eventually, ok, tenter

PARCEL = {
    "fabric": {"name": "Twill"},
    "samples": [{"colourway": "Navy"}],
    "tests": [{"method": "ISO 105-X12"}],
}


def with_formula_replaced(tmp_path, body):
    """An environment in which workers run `body` in the middle of each grading job."""
    (tmp_path / "sitecustomize.py").write_text(
        f"import os, pathlib, time\nfrom analysis import fastness\n"
        f"def assess(*_): {body}\nfastness.assess = assess"
    )
    return {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}"}


def assign_one_cell(api):
    test = ok(api.post("requests/", json=PARCEL))["samples"][0]["tests"][0]["id"]
    cloth, stain = (each["id"] for each in ok(api.post("captures/", files={"file": export()}))["spectra"][:2])
    cell = ok(api.get(f"tests/{test}/"))["cells"][0]["id"]
    ok(api.post(f"tests/{test}/spectra/", json={"cells": {cell: {"reference": [cloth], "tested": [stain]}}}))
    return test


def first_cell(api, test, job):
    def arrived():
        cell = ok(api.get(f"tests/{test}/"))["cells"][0]
        return cell["job"]["state"] == job and cell

    return eventually(arrived)


def test_a_job_cut_off_by_killing_the_server_finishes_once_after_a_restart(serve, tmp_path):
    busy = tmp_path / "busy"
    server = serve(**with_formula_replaced(tmp_path, f"pathlib.Path({str(busy)!r}).touch(); time.sleep(600)"))
    test = assign_one_cell(server.set_up())
    eventually(busy.exists)
    workers = psutil.Process(server.process.pid).children(recursive=True)

    server.process.kill()
    eventually(
        lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in workers)
    )
    cell = first_cell(serve().api("admin"), test, job="done")

    assert [reading["text"] for reading in cell["readings"]] == ["4-5"]
    assert cell["job"]["attempts"] == 2
    assert tenter("verify", "--data", server.folder).returncode == 0


def test_a_crash_in_a_worker_fails_one_job_after_three_attempts_and_not_the_site(serve, tmp_path):
    api = serve(**with_formula_replaced(tmp_path, "os._exit(139)")).set_up()
    cell = first_cell(api, assign_one_cell(api), job="failed")

    assert (cell["job"]["attempts"], cell["readings"]) == (3, [])


def test_people_registering_at_once_get_distinct_codes_and_a_repeat_counts_once(serve):
    api = serve().set_up()

    def register(key):
        return ok(api.post("requests/", json=PARCEL, headers={"Idempotency-Key": str(key)}))

    with ThreadPoolExecutor(12) as pool:
        requests = list(pool.map(register, [number // 2 for number in range(24)]))

    assert requests[::2] == requests[1::2]
    assert sorted(int(each["samples"][0]["code"][4:]) for each in requests[::2]) == list(range(1, 13))
    assert len(ok(api.get("requests/"))["results"]) == 12


def test_a_new_lab_is_private_and_its_link_works_once(serve):
    server = serve()
    with httpx.Client(base_url=server.url, trust_env=False) as stranger:
        assert server.url.startswith("http://127.0.0.1:")
        assert stranger.get("/healthz").json() == {"status": "ok"}
        assert stranger.get("/healthz", headers={"Host": "rebound.example"}).status_code == 400
        assert stranger.get("/set-up/guess/").status_code == 403
        server.set_up()
        assert stranger.get(server.set_up_link).status_code == 403

    again = tenter("serve", "--data", server.folder, "--port", "0")
    assert (again.returncode, "already serving" in again.stderr) == (1, True)
    server.stop()
    demo = tenter("serve", "--demo", "--data", server.folder, "--port", "0")
    assert (demo.returncode, "holds a real lab" in demo.stderr) == (1, True)


def test_with_a_host_it_serves_over_tls_only(serve):
    server = serve("--host", "127.0.0.1")
    [certificate] = server.folder.glob("keys/tls-*.pem")
    trusting = ssl.create_default_context(cafile=certificate)

    # A browser opens connections that it never uses. They must hold up no one.
    with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)):
        assert ok(server.set_up(verify=trusting).get("lab/"))["name"] == "Test lab"
    sign_in = httpx.get(f"{server.url}/sign-in/", verify=trusting, trust_env=False)
    assert "Secure" in sign_in.headers["Set-Cookie"]
    with pytest.raises(httpx.TransportError):
        httpx.get(f"{server.url.replace('https', 'http')}/healthz", trust_env=False)


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        process = tenter("serve", "--data", tmp_path / "lab", "--port", taken.getsockname()[1])
    assert (process.returncode, "Try another --port" in process.stderr) == (1, True)


def test_the_wheel_serves_pages_styles_and_reports_away_from_the_checkout(tmp_path):
    assert (
        tenter("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, command=[sys.executable]).returncode
        == 0
    )
    [wheel] = tmp_path.glob("*.whl")
    install = ["-m", "pip", "install", "--no-deps", "--no-index", "--target", tmp_path / "site", wheel]
    assert tenter(*install, command=[sys.executable]).returncode == 0
    program = f"import lims.commands as c; assert c.__file__.startswith({str(tmp_path)!r}); c.main()"

    server = Served(
        tmp_path / "lab", "--demo", command=[sys.executable, "-c", program], PYTHONPATH=str(tmp_path / "site")
    )
    try:
        api = server.api("signatory", server.demo_password)
        assert api.get("reports/1/pdf/").content.startswith(b"%PDF")
        assert "Demo Textile Laboratory" in api.get(f"{server.url}/sign-in/").text
        assert "--ground" in api.get(f"{server.url}/static/tenter.css").text
    finally:
        server.stop()
