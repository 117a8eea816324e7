"""A whole Home Assistant in a process of its own, with its frontend and the made-up home."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import yaml
from homeassistant.components.http.config import HTTP_STORAGE_SCHEMA

from smart_climate_trainer.made_up_home import PLACE, ROOMS

DASHBOARD = "made-up-home"
_HOST = "127.0.0.1"
_ROOT = Path(__file__).resolve().parents[1]
_INTEGRATION = _ROOT / "custom_components" / "smart_climate_opt"
_PACKAGES = (
    _ROOT / "simulation",
    _ROOT / "trainer" / "smart_climate_trainer",
    _INTEGRATION / "engine" / "smart_climate_engine",
)
_PATIENCE = 180  # seconds


@dataclass
class Server:
    url: str
    log_path: Path
    username: str = "demo"
    password: str = field(default_factory=lambda: secrets.token_urlsafe(9), repr=False)
    tokens: dict[str, Any] = field(default_factory=dict, repr=False)  # as the frontend stores them

    @property
    def token(self) -> str:
        """An administrator's; it lasts half an hour."""
        return str(self.tokens["access_token"])

    def request(self, path: str, body: object = None) -> Any:
        """GET, or POST with a body: bytes are a form, and anything else is sent as JSON."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.token}"} if self.tokens else {}
        opener = build_opener(ProxyHandler({}))  # a proxy must never see the token
        with opener.open(Request(self.url + path, data, headers), timeout=_PATIENCE) as reply:
            return json.load(reply)

    def set_up(self) -> None:
        """Set the integration up for every room, with control on and three weeks of history."""
        self.request("/api/services/made_up_home/set_up", {})

    def add_history(self) -> None:
        """Give three weeks of history to the rooms that were set up some other way."""
        self.request("/api/services/made_up_home/add_history", {})


@contextmanager
def running_server(
    folder: Path, *, unit_system: str = "metric", python: str = sys.executable
) -> Iterator[Server]:
    """Boot in an empty folder, on a free loopback port. The integration is there but not set up."""
    with socket.create_server((_HOST, 0)) as probe:
        port = probe.getsockname()[1]
    _install(folder)
    _configure(folder, port, unit_system)
    server = Server(f"http://{_HOST}:{port}", folder / "output.log")
    command = [python, "-m", "homeassistant", "--config", str(folder), "--skip-pip"]
    environment = os.environ | {"PYTHONPATH": str(folder / "packages")}
    with server.log_path.open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        _wait(lambda: server.request("/api/onboarding"), process, server)
        _log_in(server)
        _wait(lambda: server.request("/api/config")["state"] == "RUNNING", process, server)
        yield server
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
        process.kill()


def _install(folder: Path) -> None:
    """The integration is a copy of its folder alone, as HACS would leave it."""
    components = folder / "custom_components"
    shutil.copytree(_INTEGRATION, components / _INTEGRATION.name)
    shutil.copytree(_ROOT / "simulation" / "made_up_home", components / "made_up_home")
    (folder / "packages").mkdir()
    for package in _PACKAGES:
        (folder / "packages" / package.name).symlink_to(package)


def _configure(folder: Path, port: int, unit_system: str) -> None:
    core = {"name": "Made-up home", "unit_system": unit_system, "currency": "EUR"} | vars(PLACE)
    dashboard = {"mode": "yaml", "title": "Made-up home", "filename": "dashboard.yaml"}
    configuration = {
        "homeassistant": core,
        "lovelace": {"dashboards": {DASHBOARD: dashboard | {"icon": "mdi:home-thermometer"}}},
        **{component: {} for component in ("recorder", "history", "energy", "made_up_home")},
    }
    (folder / "configuration.yaml").write_text(yaml.safe_dump(configuration))
    (folder / "dashboard.yaml").write_text(yaml.safe_dump(_dashboard()))

    http = HTTP_STORAGE_SCHEMA({"server_host": [_HOST], "server_port": port})
    http |= {"created_at": datetime.now(UTC).isoformat(), "error": None, "error_message": None}
    stores = {
        "http": (2, 2, {"stable": http, "pending": None, "yaml_migration_done": True}),
        # Going through these steps would set up integrations that call the cloud.
        "onboarding": (4, 1, {"done": ["core_config", "analytics", "integration"]}),
    }
    (folder / ".storage").mkdir()
    for key, (version, minor_version, data) in stores.items():
        store = {"version": version, "minor_version": minor_version, "key": key, "data": data}
        (folder / ".storage" / key).write_text(json.dumps(store))


def _dashboard() -> dict[str, Any]:
    def room(room_id: str) -> dict[str, Any]:
        devices = [f"climate.{room_id}_thermostat", f"light.{room_id}_lamp"]
        cards = [
            {"type": "custom:smart-climate-opt-card", "entity": f"climate.{room_id}_comfort"},
            {"type": "entities", "entities": [f"climate.{room_id}_comfort", *devices]},
        ]
        return {"type": "vertical-stack", "cards": cards}

    return {"views": [{"title": "Rooms", "cards": [room(room_id) for room_id in ROOMS]}]}


def _log_in(server: Server) -> None:
    client = {"client_id": f"{server.url}/"}
    user = {"name": "Demo", "username": server.username, "password": server.password}
    code = server.request("/api/onboarding/users", user | client | {"language": "en"})["auth_code"]
    form = urlencode(client | {"grant_type": "authorization_code", "code": code})
    tokens = server.request("/auth/token", form.encode())
    expires = 1000 * (time.time() + tokens["expires_in"])
    server.tokens = tokens | {"hassUrl": server.url, "clientId": client["client_id"]}
    server.tokens["expires"] = expires


def _wait(ready: Callable[[], object], process: subprocess.Popen[bytes], server: Server) -> None:
    deadline = time.monotonic() + _PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            if ready():
                return
        time.sleep(0.3)
    raise RuntimeError(f"Home Assistant did not start:\n{server.log_path.read_text()[-3000:]}")
