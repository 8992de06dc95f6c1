"""An agent that a test drives by hand, through the real endpoints."""

import json
from hashlib import sha256
from uuid import uuid4

from rest_framework.test import APIClient

from lims.equipment.models import Equipment
from lims.equipment.services import add_equipment, issue_token
from tests.exports import export
from tests.lims.staff import run_jobs

HEALTHY = {
    "adapter": "by-hand",
    "simulated": False,
    "armable": True,
    "ready": True,
    "idle": True,
    "message": "",
    "spooled": 0,
    "steps": {},
}


class Agent:
    def __init__(self, lab, kind="spectrophotometer", **record):
        self.equipment = add_equipment(lab.manager, Equipment(name=f"The {kind}", kind=kind, **record))
        self.http = APIClient()
        self.http.credentials(HTTP_AUTHORIZATION=f"Bearer {issue_token(lab.manager, self.equipment)}")
        self.poll()

    def poll(self, **health):
        answer = self.http.post("/api/v1/bench/poll/", HEALTHY | {"kind": self.equipment.kind} | health)
        self.orders = answer.json()
        return answer

    def put(self, content, key=None, **stamp):
        """Stamped with the orders last heard, unless told otherwise."""
        heard = {name: self.orders[name] and self.orders[name]["id"] for name in ("arming", "command")}
        header = {
            "name": "export.qtx",
            "sha256": sha256(content).hexdigest(),
            "age": 0,
            "simulated": False,
            "settings": {},
        }
        headers = {"Tenter-Capture": json.dumps(header | heard | stamp)}
        address = f"/api/v1/bench/captures/{key or uuid4().hex}/"
        return self.http.put(address, content, content_type="application/octet-stream", headers=headers)

    def send(self, content, **stamp):
        assert self.put(content, **stamp).status_code == 201
        run_jobs()
        return self.equipment.captures.latest("pk")

    def measure(self, specimen, lightness, **stamp):
        return self.send(export({specimen: lightness}), **stamp)
