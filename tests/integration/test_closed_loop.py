"""The benchmark's side of the referee's protocol."""

import json
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.log import log_of
from simulation.referee.messages import readings_of, room_spec

START = datetime.fromisoformat("2027-01-12T18:00:00+01:00")
SITE = {
    "name": "flat",
    "time_zone": "Europe/Berlin",
    "latitude": 52.5,
    "longitude": 13.4,
    "hvac_modes": ["off", "heat", "cool"],
    "min_setpoint": 16,
    "max_setpoint": 30,
    "setpoint_step": 0.5,
    "hvac_rated_power_w": 800,
    "lamp_power_w": 40,
    "pv_peak_w": 2000,
    "comfort": {"temperature_min": 20, "temperature_max": 24, "sleep": None},
}


def row(step, **fields):
    return {
        "time": (START + timedelta(minutes=15 * step)).isoformat(),
        "temperature": 19.0,
        "co2": 600,
        "illuminance": 0,
        "occupied": True,
        "outdoor_temperature": 8.0,
        "hvac_power": 0,
        "pv_power": 0,
        "other_load": 300,
        "hvac_mode": "off",
        "setpoint": 17,
        "hvac_action": "off",
        "light_percent": 0,
        "cover_position": 0,
        "window_open": False,
        **fields,
    }


def observation(step, **fields):
    hours = [(START + timedelta(hours=step // 4 + ahead)).isoformat() for ahead in range(24)]
    weather = {"temperature": 8, "humidity": 70, "cloud_coverage": 50, "wind_speed": 2}
    return row(
        step,
        prices=[{"start": hour, "import": 0.3, "export": 0.05} for hour in hours],
        forecast=[{"time": hour, "precipitation": 0, "pv_power": 0, **weather} for hour in hours],
        **fields,
    )


def test_a_history_row_tells_the_devices_past_and_the_peoples_future():
    rows = [
        row(0, occupied=False, import_price=0.1),
        row(1, occupied=True, import_price=0.2, hvac_power=500, window_open=True, temperature=18),
        row(2, occupied=True, import_price=0.2),
    ]
    sources = room_spec(SITE).sources
    log = log_of(readings_of(rows, sources[0].id), sources)
    assert log.start == START.timestamp() + 900
    assert log["temperature"].tolist() == [18, 19]
    assert log["hvac_power"].tolist() == [500, 0]
    assert log["window_open"].tolist() == [1, 0]
    assert log["occupied"].tolist() == [0, 1]
    assert log["import_price"] == pytest.approx([0.1, 0.2])


def test_each_observation_is_answered_with_what_the_integration_did():
    opening = {"site": SITE, "history": [row(step) for step in range(-12, 0)]}
    observations = [observation(0), observation(1, temperature=21, co2=2500), observation(2)]
    done = subprocess.run(
        [sys.executable, Path(__file__).parents[2] / "benchmarks/closed_loop.py", "--no-bundle"],
        input="\n".join(map(json.dumps, [opening, *observations])),
        capture_output=True,
        text=True,
        check=True,
    )
    ready, cold_and_dark, stale, _ = map(json.loads, done.stdout.splitlines())
    assert ready == {"ready": True}
    assert cold_and_dark["hvac_mode"] == "heat"
    assert cold_and_dark["setpoint"] >= 19.5
    assert cold_and_dark["light_percent"] > 0
    assert "window" not in cold_and_dark
    assert stale["window"] == "open"
    assert done.stderr.startswith("flat: proposals carried out")
