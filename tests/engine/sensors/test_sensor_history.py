"""From 15-minute logs to the hourly history."""

import numpy as np

from smart_climate_engine.clock import HOUR, STEP
from smart_climate_engine.sensors.history import history_of
from smart_climate_engine.table import Table


def test_readings_are_sampled_on_the_hour_and_flags_are_the_hours_share():
    quarters = np.arange(9.0)
    den = {
        "temperature": 20 + quarters,
        "occupied": 1.0 * (quarters > 2),
        "fuel_action": np.zeros(9),
        "heat_pump_action": -1.0 * (quarters > 7),
        "outdoor_temperature": np.where(quarters < 4, 5, np.nan),
    }
    hall = {"humidity": np.full(5, 50.0), "outdoor_temperature": np.full(5, 6.0)}
    logs = {
        "den": Table(HOUR, STEP, den),
        "hall": Table(2 * HOUR, STEP, hall),
        "new": Table(0, STEP),
    }
    history = history_of(logs, time_zone="UTC", room_names={}, floors={"den": "attic"})
    table = history.table
    assert table.times.tolist() == [HOUR, 2 * HOUR, 3 * HOUR]
    assert table["den_temperature"].tolist() == [20, 24, 28]
    assert table["den_occupied"].tolist() == [0, 0.5, 1]
    assert table["den_heating"].tolist() == [0, 0, -0.25]
    assert table["outdoor_temperature"].tolist() == [5, 6, 6]
    assert history.targets == ("den_temperature", "hall_humidity")
    assert history.channels["den_temperature"].floor == "attic"


def test_no_logs_give_an_empty_history():
    assert not history_of({}, time_zone="UTC", room_names={}).targets
