"""`train` from an export, and against a stand-in for Home Assistant on loopback."""

import io
import json
import socket
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from joblib.externals.loky.process_executor import TerminatedWorkerError

from smart_climate_engine.bundle import read_bundle
from smart_climate_engine.energy.model import USE
from smart_climate_engine.errors import InputError
from smart_climate_engine.room.spec import Blind
from smart_climate_engine.site import Site, write_site
from smart_climate_trainer import remote, training
from smart_climate_trainer.cli import TOKEN_VARIABLE
from smart_climate_trainer.made_up_home import MadeUpHome
from tests.made_up_server import serving

TOKEN = "not.a.real.token"
QUICK = "--scenarios 200 --jobs 1"


def test_a_made_up_home_depends_on_its_seed_alone_and_pays_for_its_heat(made_up_site):
    first, again, other = (
        write_site(MadeUpHome(1_769_385_600, seed).live(1)) for seed in (1, 1, 2)
    )
    assert first == again != other
    heating = sum(room.log["hvac_power"].sum() for room in made_up_site.rooms.values()) / 4000
    assert 0.2 < heating / made_up_site.energy[USE].sum() < 0.8
    assert all(15 < np.min(room.log["temperature"]) < 20 for room in made_up_site.rooms.values())


def test_parts_trained_side_by_side_give_the_bundle_of_one_process(cli, made_up_site):
    sensors = replace(made_up_site.sensors, targets=("office_co2",))
    site = replace(made_up_site, rooms={"id": made_up_site.rooms["office"]}, sensors=sensors)
    Path("export.ZIP").write_bytes(write_site(site))
    alone = cli(f"train export.ZIP {QUICK} --out alone.zip")
    cli("train export.ZIP --scenarios 200 --jobs 2")

    assert Path("bundle.zip").read_bytes() == Path("alone.zip").read_bytes()
    bundle = read_bundle(Path("bundle.zip").read_bytes())
    assert (bundle.rooms["id"].name, bundle.sensors.targets) == ("Office", ("office_co2",))
    assert bundle.energy.time_zone == site.place.time_zone
    assert "Office" in alone.out


@pytest.fixture
def server(socket_enabled, monkeypatch, made_up_site):
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    site = Site(place=replace(made_up_site.place, country=None), energy=made_up_site.energy)
    with serving(write_site(site)) as server:
        server.train = f"train --url {server.url}/lovelace/0?edit=1 {QUICK}"
        yield server


def test_the_export_is_fetched_and_the_bundle_sent_back(cli, server):
    done = cli(server.train)
    assert server.requests == [
        ("/api/smart_climate_opt/export", f"Bearer {TOKEN}", b""),
        ("/api/smart_climate_opt/bundle", f"Bearer {TOKEN}", Path("bundle.zip").read_bytes()),
    ]
    assert done.status == 0
    assert TOKEN not in done.out + done.err


def saying(text):
    return json.dumps({"message": text}).encode()


@pytest.mark.parametrize(
    ("method", "answer", "message"),
    [
        ("GET", (401, b"", {}), "refused the token"),
        ("GET", (404, b"", {}), "has no Smart Climate Opt"),
        ("GET", (409, saying(f"Not set up\n{TOKEN}"), {}), "status 409: Not set up …"),
        ("GET", (502, b"<html>", {}), "status 502"),
        ("GET", (307, b"", {"Location": "/elsewhere"}), "redirects"),
        ("GET", (None, b"", {}), "dropped the connection"),
        ("GET", (200, b"PK", {"Content-Length": "99"}), "dropped the connection"),
        ("GET", (200, b"", {"Content-Length": "9999999999"}), "limit of 256 MB"),
        ("GET", (200, b"<html>", {}), "not a Smart Climate Opt site export"),
        ("POST", (413, saying("Too large."), {}), "Too large. The bundle is in bundle.zip"),
        ("POST", (200, b"<html>", {}), "did not confirm"),
        ("POST", (200, bytes(1_000_001), {}), "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_answer_gives_one_line(refusal, server, method, answer, message):
    server.answers[method] = answer
    assert message in refusal(server.train)
    assert {path.rpartition("/")[2] for path, *_ in server.requests} <= {"export", "bundle"}
    assert Path("bundle.zip").exists() == (method == "POST")


def test_a_closed_port_is_named(refusal, server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unused.getsockname()[1]}"
        assert f"{address} cannot be reached" in refusal(f"train --url {address}")


def test_a_token_is_never_taken_from_an_argument_or_repeated(refusal, server, monkeypatch):
    for line in (f"{server.train} --token {TOKEN}", server.train.replace("//", f"//me:{TOKEN}@")):
        assert TOKEN not in refusal(line)
    assert "an address like" in refusal(server.train.replace("http://", ""))
    monkeypatch.delenv(TOKEN_VARIABLE)
    assert TOKEN_VARIABLE in refusal(server.train)
    assert not server.requests


def test_on_a_terminal_the_token_is_asked_for(cli, server, monkeypatch):
    monkeypatch.delenv(TOKEN_VARIABLE)
    monkeypatch.setattr("sys.stdin", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})())
    monkeypatch.setattr("getpass.getpass", lambda _: "typed\n")
    assert cli(server.train).status == 0
    assert server.requests[0][1] == "Bearer typed"


def test_a_token_does_not_cross_the_internet_unencrypted(monkeypatch):
    def resolves_to(*addresses):  # nothing is looked up, and `at` connects to nothing
        monkeypatch.setattr(
            socket, "getaddrinfo", lambda *_: [(0, 0, 0, "", (a, 0)) for a in addresses]
        )

    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    resolves_to("2000::1", "192.168.1.2")
    assert TOKEN not in repr(remote.HomeAssistant.at("http://home.invalid"))
    resolves_to("2000::1")
    assert remote.HomeAssistant.at("https://home.invalid/").url.scheme == "https"
    with pytest.raises(InputError, match="use https"):
        remote.HomeAssistant.at("http://home.invalid")


@pytest.fixture
def failing_room(server, made_up_site, monkeypatch):
    def fail_with(error, **changes):
        def train_room(*_, **__):
            raise error

        monkeypatch.setattr(training, "train_room", train_room)
        site = replace(made_up_site, sensors=None, **changes)
        server.answers["GET"] = (200, write_site(site), {})

    return fail_with


def test_a_room_without_enough_data_is_left_out(cli, server, failing_room):
    failing_room(InputError("it has no history"))
    done = cli(server.train)
    assert "Room 'Office' left out: it has no history" in done.out
    assert (done.status, len(server.requests)) == (0, 2)


def test_after_a_fault_the_rest_is_kept_but_replaces_no_bundle(refusal, server, failing_room):
    failing_room(ZeroDivisionError())
    assert "Room 'Office'; the rest is in bundle-incomplete.zip" in refusal(server.train)
    assert read_bundle(Path("bundle-incomplete.zip").read_bytes()).energy
    assert (len(server.requests), Path("bundle.zip").exists()) == (1, False)


def test_an_empty_bundle_is_not_sent(refusal, server, failing_room):
    failing_room(InputError("it has no history"), energy=None)
    assert "nothing could be trained" in refusal(server.train)
    assert len(server.requests) == 1


def test_a_killed_worker_gives_one_line(made_up_site, refusal, monkeypatch):
    def killed(tasks):
        yield from ()
        raise TerminatedWorkerError

    Path("export.zip").write_bytes(write_site(made_up_site))
    monkeypatch.setattr(training, "Parallel", lambda **options: killed)
    assert refusal("train export.zip").endswith("lack of memory; try --jobs 1")


def test_an_awning_is_trained_in_calm_and_lack_of_memory_is_no_bug(
    made_up_site, monkeypatch, caplog
):
    room = next(iter(made_up_site.rooms.values()))
    room = replace(room, spec=replace(room.spec, blind=Blind(wind_limit=10)))
    monkeypatch.setattr(training, "train_room", train := Mock(side_effect=MemoryError))

    done = training.train_site(Site(place=made_up_site.place, rooms={"a": room}), jobs=1)

    assert train.call_args.args[0].blind == Blind()
    assert done.left_out[0].reason.startswith("out of memory")
    assert not caplog.text
