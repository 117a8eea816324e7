import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose

from smart_climate_engine.clock import STEP
from smart_climate_engine.room.log import log_of, values_of
from smart_climate_engine.room.reading import LevelState, Mode, Reading
from smart_climate_engine.room.spec import HeatSource
from tests.made_up_room import SPLIT, VALVE, WINTER, cooling, heating, off


def log(*readings):
    return log_of([Reading(time=WINTER + 60 * minute, **f) for minute, f in readings], [])


def test_a_row_holds_the_temperature_at_its_time_and_the_mean_power_before_it():
    found = log(
        (0, {"temperature": 18, "hvac_power": 900, "window_open": True}),
        (5, {"temperature": 19, "hvac_power": 0, "window_open": False}),
        (24, {"temperature": 21, "hvac_power": 500, "window_open": False}),
        (31, {"temperature": 30, "hvac_power": 9000, "window_open": True}),
    )
    assert found.times.tolist() == [WINTER + STEP, WINTER + 2 * STEP]
    assert_allclose(found["temperature"], [19, 21])
    assert_allclose(found["hvac_power"], [300, 200])
    assert_allclose(found["window_open"], [1 / 3, 0], atol=1e-6)


def test_a_mean_covers_only_what_was_seen_and_needs_most_of_its_quarter_hour():
    seen = {"temperature": 20, "hvac_power": 600}
    found = log((0, seen), (10, {}), (27, seen), (45, seen))
    assert_allclose(found["hvac_power"], [600, nan, 600])
    assert_allclose(found["temperature"], [nan, 20, 20])


@pytest.mark.parametrize("minutes", [[], [3], [3, 14]])
def test_readings_within_one_quarter_hour_make_no_row(minutes):
    assert len(log(*((minute, {"temperature": 20}) for minute in minutes))) == 0


def test_estimates_are_never_logged_and_zero_is_a_value():
    reading = Reading(
        time=0, temperature=20, co2=700, estimated=frozenset({"co2"}), lamp=LevelState(level=0)
    )
    assert values_of(reading, []) == {"temperature": 20, "lamp": 0, "away": 0}


@pytest.mark.parametrize(
    ("one", "other", "setpoint"),
    [
        (heating(25, action=Mode.OFF), heating(21, action=Mode.HEAT), 21),
        (heating(19), heating(22), 22),
        (cooling(26), cooling(23), 23),
        (off(), cooling(24), 24),
    ],
)
def test_the_hardest_working_source_speaks_for_its_kind(one, other, setpoint):
    reading = Reading(time=0, thermostats={"split": one, "second": other})
    values = values_of(reading, [SPLIT, HeatSource(id="second"), VALVE])
    assert values["heat_pump_setpoint"] == setpoint
    assert np.sign(values["heat_pump_mode"]) == other.mode
    assert "fuel_mode" not in values
