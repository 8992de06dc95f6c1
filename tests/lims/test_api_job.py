"""The whole job through the REST API of a running lab, from an empty folder to a proven trail."""

import shutil
import subprocess
import sys

import pytest

from tests.exports import CONDITIONS, GRADES, STAINS, export
from tests.pdfs import text_of
from tests.served import PASSWORD, ROOT, Served, eventually, ok, tenter


def hire(server, admin, username, role):
    invited = ok(admin.post("users/", json={"username": username, "name": username.title(), "roles": [role]}))
    ok(admin.post("passwords/", json={"code": invited["password_code"], "password": PASSWORD}))
    return server.api(username)


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    server = Served(tmp_path_factory.mktemp("job") / "lab")
    try:
        yield server, do_the_job(server)
    finally:
        server.stop()


def do_the_job(server):
    admin = server.set_up()
    technician, reviewer, signatory = (
        hire(server, admin, role, role) for role in ("technician", "reviewer", "signatory")
    )
    assessors = [hire(server, admin, f"assessor{number}", "assessor") for number in range(4)]

    parcel = {
        "client": {"name": "Örnek Işık Tekstil", "address": "Łódź\n绍兴"},
        "reference": "PO-88",
        "fabric": {"name": "Twill", "construction": "woven", "fibres": "100 % cotton", "mass_per_area": 245},
        "samples": [{"colourway": "Navy"}, {"colourway": "Scarlet"}],
        "tests": [{"method": "ISO 105-X12", "conditions": {"force": 9.1}}],
    }
    request = ok(technician.post("requests/", json=parcel))
    test = f"tests/{request['samples'][0]['tests'][0]['id']}/"
    cells = [cell["id"] for cell in ok(technician.get(test))["cells"]]

    capture = ok(technician.post("captures/", files={"file": ("rubbing.qtx", export())}))
    spectra = {spectrum["name"]: [spectrum["id"]] for spectrum in capture["spectra"]}
    pairs = {
        cell: {"reference": spectra["Cloth"], "tested": spectra[name]}
        for cell, name in zip(cells, STAINS, strict=True)
    }
    ok(technician.post(f"{test}spectra/", json={"cells": pairs}))
    eventually(lambda: not ok(technician.get(test))["computing"])
    assert [cell["readings"][0]["text"] for cell in ok(technician.get(test))["cells"]] == GRADES
    assert (
        ok(technician.post(f"{test}conditions/", json={"conditions": CONDITIONS}))["conditions"]["pick_up"]
        == 98
    )
    ok(technician.post(f"{test}submit/"))

    ballots = [
        ["4-5", "4", "2", "2-3"],
        ["4/5", 4, "2", "2,5"],
        [4.5, "3", "2", "2"],
        ["4,5", "3-4", "2", "2"],
    ]
    for assessor, grades in zip(assessors, ballots, strict=True):
        assert [cell["readings"] for cell in ok(assessor.get(test))["cells"]] == [[]] * 4
        graded = ok(assessor.post(f"{test}grades/", json={"grades": dict(zip(cells, grades, strict=True))}))
    assert [cell["panel_grade"] for cell in graded["cells"]] == ["4-5", "3-4", "2", "2"]

    accepted = ok(reviewer.post(f"{test}accept/"))
    assert [bool(cell["result"]) for cell in accepted["cells"]] == [True, True, False, True]
    assert reviewer.post(f"{test}verify/").status_code == 409
    ok(
        reviewer.post(
            f"{test}results/", json={"cell": cells[2], "value": "2-3", "reason": "Regraded in the cabinet"}
        )
    )
    assert ok(reviewer.post(f"{test}verify/"))["state"] == "verified"

    assert (
        signatory.post("reports/", json={"request": request["id"], "password": "a guess"}).status_code == 403
    )
    report = ok(signatory.post("reports/", json={"request": request["id"], "password": PASSWORD}))
    assert ok(signatory.get(test))["state"] == "reported"
    return signatory.get(f"reports/{report['id']}/pdf/").content


def test_the_job_ends_in_a_report_and_a_trail_that_proves_itself(job):
    server, pdf = job
    text = text_of(pdf)

    assert "Staining: Dry, Weft 3-4 Visual: median of 4 assessors 4 (3.99, ISO 105-A04)" in text
    assert "Staining: Wet, Warp 2-3 Reviewer's decision (panel: 2)" in text
    assert "Örnek Işık Tekstil Łódź 绍兴" in text
    printed_head = text.split("Audit trail at issue ")[1].split(" Issued with")[0]
    assert tenter("verify", "--data", server.folder, "--head", printed_head).returncode == 0
    assert "Traceback" not in server.output


@pytest.mark.skipif(not shutil.which("pdfsig"), reason="pdfsig, from poppler-utils, is not installed")
def test_an_outside_tool_finds_the_signature_intact_until_a_byte_changes(job, tmp_path):
    def verdict(pdf):
        (tmp_path / "report.pdf").write_bytes(pdf)
        return subprocess.run(["pdfsig", tmp_path / "report.pdf"], capture_output=True, text=True).stdout

    intact = verdict(job[1])
    assert "Signature is Valid" in intact
    assert "Total document signed" in intact
    assert "Digest Mismatch" in verdict(job[1].replace(b"revision 1", b"revision 2"))


def test_the_example_in_the_manual_works_on_the_demo(serve, tmp_path):
    server = serve("--demo")
    (tmp_path / "job.py").write_text(
        (ROOT / "docs" / "api.md").read_text("utf-8").split("```")[1].removeprefix("python")
    )
    (tmp_path / "rubbing.qtx").write_bytes(export())
    subprocess.run(
        [sys.executable, "job.py", server.url, server.demo_password, "rubbing.qtx"], cwd=tmp_path, check=True
    )

    [report] = tmp_path.glob("TR*.pdf")
    assert "Simulated data" in text_of(report.read_bytes())
