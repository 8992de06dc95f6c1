"""A real agent and a real server, each killed in turn."""

import ssl
import subprocess
import time

import httpx

from tests.exports import export
from tests.served import TENTER, eventually, ok, tenter

PARCEL = {
    "fabric": {"name": "Twill"},
    "samples": [{"colourway": "Navy"}],
    "tests": [{"method": "ISO 105-X12"}],
}


def test_a_capture_made_while_the_server_is_down_arrives_once_and_lands(serve, tmp_path):
    server = serve()
    api, exports, spool = server.set_up(), tmp_path / "exports", tmp_path / "spool"
    exports.mkdir()
    instrument = (
        f"equipment/{ok(api.post('equipment/', json={'name': 'i7', 'kind': 'spectrophotometer'}))['id']}/"
    )
    (tmp_path / "bench.toml").write_text(
        f"server = '{server.url}'\nspool = '{spool}'\n[[instrument]]\nadapter = 'xrite-i7'\n"
        f"token = '{ok(api.post(f'{instrument}token/'))['token']}'\nfolder = '{exports}'\nsettle = 0.2\n"
    )
    test = ok(api.post("requests/", json=PARCEL))["samples"][0]["tests"][0]["id"]
    agents = [subprocess.Popen([*TENTER, "bench", tmp_path / "bench.toml"])]
    try:
        eventually(lambda: api.post(f"{instrument}arm/", json={"test": test}).is_success)
        eventually(lambda: ok(api.get(f"{instrument}status/"))["listening"])
        time.sleep(1)  # For the answer that said so to reach the agent.
        server.process.kill()
        server.process.wait()

        (exports / "day.qtx").write_bytes(export({"Cloth": 95}))
        eventually(lambda: any(spool.glob("*/waiting/*")))  # Spooled, and not merely on its way there.
        agents[0].kill()
        agents[0].wait()
        agents.append(subprocess.Popen([*TENTER, "bench", tmp_path / "bench.toml"]))
        api = serve("--port", str(httpx.URL(server.url).port)).api("admin")

        eventually(lambda: any(slot["held"] for slot in ok(api.get(f"tests/{test}/slots/"))))
        (exports / "day.qtx").write_bytes(export({"Cloth": 95, "Stain": 92.8}))
        [reading] = eventually(lambda: ok(api.get(f"tests/{test}/"))["cells"][0]["readings"])
    finally:
        for agent in agents:
            agent.kill()
            agent.wait()

    captures = ok(api.get("captures/"))["results"]
    assert (reading["text"], [each["in_inbox"] for each in captures]) == ("4-5", [False, False])
    assert tenter("verify", "--data", server.folder).returncode == 0


def test_the_server_runs_the_agent_on_its_own_machine_over_tls_too(serve, tmp_path):
    server = serve("--host", "127.0.0.1")
    [certificate] = server.folder.glob("keys/tls-*.pem")
    api = server.set_up(verify=ssl.create_default_context(cafile=certificate))
    instrument = (
        f"equipment/{ok(api.post('equipment/', json={'name': 'Fluke', 'kind': 'hygrometer'}))['id']}/"
    )
    token = ok(api.post(f"{instrument}token/"))["token"]
    (server.folder / "bench.toml").write_text(
        f"[[instrument]]\ntoken = '{token}'\nadapter = 'simulated-fluke-1620'"
    )

    [line] = eventually(lambda: ok(api.get(f"{instrument}climate/"))["results"])
    assert (18 < line["temperature"] < 22, line["simulated"]) == (True, True)
