"""Tenter in processes of its own, as a lab runs it."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[1]
TENTER = (sys.executable, str(ROOT / "manage.py"))
PASSWORD = "a long enough phrase"


def tenter(*words, command=TENTER):
    return subprocess.run(
        [*command, *map(str, words)],
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        cwd=ROOT,
        env=os.environ | {"PYTHONUTF8": "1"},
    )


def eventually(condition, seconds=60):
    """The condition's first true value. The limit is for a hang, and says nothing of speed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


class Served:
    def __init__(self, folder, *options, command=TENTER, **environment):
        self.folder, self.log = folder, folder.with_suffix(".log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "serve", "--data", str(folder), "--port", "0", *options],
                stdout=log,
                stderr=log,
                cwd=folder.parent,
                env=os.environ | {"PYTHONUTF8": "1"} | environment,
            )
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, seconds=120)
        assert self.process.poll() is None, self.output
        self.url = re.search(r"serving (\S+)/", self.output)[1]

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8")

    @property
    def set_up_link(self):
        return re.search(r"one-time link: (\S+)", self.output)[1]

    @property
    def demo_password(self):
        return re.search(r"Demo password: (\S+)", self.output)[1]

    def set_up(self, **options):
        """Found the lab through its link, as "admin" with every role but assessor."""
        with httpx.Client(trust_env=False, **options) as browser:
            browser.get(self.set_up_link)
            form = {"lab_name": "Test lab", "address": "1 Test Street", "time_zone": "UTC", "name": "Admin"}
            form |= {"username": "admin", "password": PASSWORD, "again": PASSWORD}
            form |= {"roles": ["technician", "reviewer", "signatory"]}
            form |= {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
            assert browser.post(self.set_up_link, data=form, headers={"Origin": self.url}).status_code == 302
        return self.api("admin", **options)

    def api(self, username, password=PASSWORD, **options):
        client = httpx.Client(base_url=f"{self.url}/api/v1/", trust_env=False, timeout=60, **options)
        given = {"username": username, "password": password, "name": f"made at {time.time_ns()}"}
        client.headers["Authorization"] = f"Bearer {ok(client.post('tokens/', json=given))['token']}"
        return client

    def stop(self):
        self.process.terminate()
        self.process.wait()


def ok(response):
    assert response.status_code < 300, response.text
    return response.json()
