import json

from lims import urls
from lims.captures.models import Capture
from lims.equipment.services import issue_token, revoke_token
from tests.exports import export
from tests.lims.bench.agent import Agent
from tests.lims.staff import api, browser
from tests.lims.test_urls import addresses


def test_an_agents_token_opens_nothing_else_and_nothing_else_opens_its_endpoints(lab):
    agent = Agent(lab)
    for address in addresses(urls.api, "/api/v1/"):
        assert {agent.http.get(address).status_code, agent.http.post(address).status_code} == {401}, address
    assert agent.http.get("/samples/").url.startswith("/sign-in/")
    for client in (api(lab.manager), browser(lab.manager), browser()):
        assert client.post("/api/v1/bench/poll/").status_code == 401


def test_a_token_ends_when_it_is_revoked_or_replaced(lab):
    revoked, replaced = Agent(lab), Agent(lab, "balance")
    revoke_token(lab.manager, revoked.equipment)
    issue_token(lab.manager, replaced.equipment)
    assert [agent.poll().status_code for agent in (revoked, replaced)] == [401, 401]


def test_an_agent_cannot_use_another_instruments_orders(lab, test):
    owner, stranger = Agent(lab), Agent(lab, "balance")
    api(lab.technician).post(f"/api/v1/equipment/{owner.equipment.pk}/capture/", {"test": test.pk})
    command = owner.poll().json()["command"]["id"]

    assert (
        stranger.http.post(f"/api/v1/bench/commands/{command}/", {"ok": False, "message": ""}).status_code
        == 404
    )
    assert stranger.send(b"S S 1.0 g\r\n", command=command).in_inbox
    assert "but the adapter is for a camera" in stranger.poll(kind="camera").json()["detail"]


def test_a_key_arrives_once_and_a_damaged_body_not_at_all(lab):
    agent = Agent(lab)
    assert agent.put(export(), key="k1", sha256="0" * 64).status_code == 422
    assert [agent.put(export(), key="k1").status_code for _ in range(2)] == [201, 200]
    assert Capture.objects.count() == 1


def test_the_climate_log_takes_each_reading_once_at_the_time_it_was_made(lab):
    agent = Agent(lab, "hygrometer")
    reading = json.dumps({"reply": "68.0,65.20", "unit": "F"}).encode()
    assert [agent.put(reading, key="k1", age=3600).status_code for _ in range(2)] == [201, 200]
    assert agent.put(b"nonsense").status_code == 400

    line = agent.equipment.climate.get()
    assert (str(line), round((agent.equipment.link.seen_at - line.at).total_seconds() / 3600)) == (
        "20.0 °C, 65.2 % RH",
        1,
    )
    assert "Temperature" in browser(lab.reviewer).get(f"/equipment/{agent.equipment.pk}/climate.svg").text
