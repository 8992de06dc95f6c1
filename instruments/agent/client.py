"""The three calls that the agent makes to the server, for one instrument."""

import json
import ssl
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from time import time
from typing import Any

import httpx
from pydantic import BaseModel, FiniteFloat, ValidationError

from instruments.adapter import Kind, Specimen
from instruments.agent.spool import Label
from instruments.measurements import printable

MAX_MESSAGE = 1000
MAX_HEADER = 8000

_TIMEOUT = httpx.Timeout(15, connect=5)
_UPLOAD_TIMEOUT = httpx.Timeout(300, connect=5)  # The server stores a whole volume before it answers.


class Unconfirmed(Exception):
    """The server did not say yes. `status` is None if it said nothing that makes sense."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


@dataclass(frozen=True)
class Report:
    adapter: str
    kind: Kind
    simulated: bool
    armable: bool
    ready: bool
    message: str
    spooled: int
    steps: Mapping[str, str]
    idle: bool


@dataclass(frozen=True)
class Outcome:
    command: int
    ok: bool
    message: str


class Arming(BaseModel):
    id: int
    specimen: Specimen = Specimen()


class Command(BaseModel):
    id: int
    action: str
    seconds: FiniteFloat
    specimen: Specimen = Specimen()


class Orders(BaseModel):
    instrument: str
    arming: Arming | None
    command: Command | None
    wait: FiniteFloat
    stopped: int | None = None  # A command that is no longer wanted.


class Client:
    def __init__(self, server: httpx.URL, tls: ssl.SSLContext, token: str) -> None:
        self._server = server
        self._http = httpx.Client(
            base_url=f"{str(server).rstrip('/')}/api/v1/bench/",
            headers={"Authorization": f"Bearer {token}"},
            verify=tls,
            trust_env=False,
            timeout=_TIMEOUT,
        )

    def poll(self, report: Report) -> Orders:
        response = self._call("POST", "poll/", json=asdict(report) | {"message": _fitted(report.message)})
        try:
            return Orders.model_validate_json(response.content)
        except ValidationError:
            raise Unconfirmed(f"{self._server} does not answer as Tenter does. Check the address.") from None

    def tell(self, outcome: Outcome) -> None:
        body = {"ok": outcome.ok, "message": _fitted(outcome.message)}
        self._call("POST", f"commands/{outcome.command}/", json=body)

    def upload(self, label: Label, content: Path) -> None:
        age = max(0.0, round(time() - label.made_at, 3))
        header = json.dumps(label.model_dump(exclude={"key", "made_at"}) | {"age": age})
        if len(header) >= MAX_HEADER:
            raise ValueError(f"its name and settings take more than {MAX_HEADER} bytes")
        headers = {"Tenter-Capture": header, "Content-Type": "application/octet-stream"}
        with content.open("rb") as file:
            path = f"captures/{label.key}/"
            response = self._call("PUT", path, content=file, headers=headers, timeout=_UPLOAD_TIMEOUT)
        if response.status_code not in (200, 201):
            raise Unconfirmed(_detail(response), response.status_code)

    def close(self) -> None:
        self._http.close()

    def _call(self, method: str, path: str, **request: Any) -> httpx.Response:
        try:
            response = self._http.request(method, path, **request)
        except httpx.RequestError as error:
            raise Unconfirmed(f"{self._server} cannot be reached: {error}.") from error
        if not response.is_success:
            raise Unconfirmed(_detail(response), response.status_code)
        return response


def _detail(response: httpx.Response) -> str:
    try:
        return _fitted(response.json()["detail"])
    except (ValueError, LookupError, TypeError):  # A proxy in front of the server has pages of its own.
        return f"The server answered {response.status_code} {response.reason_phrase}."


def _fitted(message: str) -> str:
    line = printable(message)
    return line if len(line) <= MAX_MESSAGE else f"{line[: MAX_MESSAGE - 1]}…"
