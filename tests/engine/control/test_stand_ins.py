"""A room with any sensor missing."""

from dataclasses import replace

import numpy as np
import pytest

from smart_climate_engine.clock import STEP
from smart_climate_engine.control.decision import Notice, Status
from smart_climate_engine.room.reading import LevelState, Mode
from smart_climate_engine.room.spec import Comfort, Emitter, Lamp
from smart_climate_engine.table import Table
from tests.made_up_room import (
    HEATER,
    SPLIT,
    SUMMER,
    VALVE,
    MadeUpRoom,
    at,
    decide,
    during,
    heating,
    spec_of,
    step,
)

pytestmark = pytest.mark.filterwarnings("error")

LIT = spec_of(SPLIT, lamp=Lamp())
THERMOSTAT = ("_mode", "_setpoint", "_action")


@pytest.mark.parametrize(
    ("told", "occupied"),
    [
        ({"occupied": True, "scheduled": False, "anyone_home": False}, 1),
        ({"occupied": False, "anyone_home": True}, 0),
        ({"scheduled": False, "anyone_home": True}, 0),
        ({"scheduled": True, "anyone_home": False}, 1),
        ({"anyone_home": False}, 0),
        ({"anyone_home": True}, 1),
        ({}, 1),
        ({"away": True, "scheduled": True}, 0),
    ],
)
def test_occupancy_comes_from_the_sensor_the_schedule_the_home_or_is_assumed(told, occupied):
    assert decide(spec_of(HEATER), **told).plan["occupancy"][0] == occupied


def test_a_bedroom_is_occupied_in_its_sleep_hours_but_not_on_holiday():
    spec = spec_of(HEATER, comfort=Comfort(sleep=(23, 7), bedroom=True))
    night = {"time": at(2), "temperature": 19.0, "occupied": False}
    assert decide(spec, **night).status is Status.HEATING
    assert decide(spec, **night, away=True).status is Status.EMPTY


@pytest.mark.parametrize(
    ("told", "before", "on"),
    [
        ({"occupied": True}, 0, True),
        ({"occupied": False}, 80, False),
        ({"occupied": False, "scheduled": True}, 0, False),
        ({"scheduled": True, "anyone_home": True}, 0, False),
        ({"scheduled": False, "anyone_home": True}, 80, True),
        ({"anyone_home": False}, 80, False),
    ],
)
def test_only_a_real_sensor_switches_a_lamp_on(told, before, on):
    decision = decide(LIT, time=at(20), lamp=LevelState(level=before), **told)
    assert (decision.lamp.level > 0) == on


def test_without_a_lux_sensor_the_sun_and_the_clouds_tell_the_light():
    def lamp(hour, cloud):
        return decide(LIT, time=at(hour), occupied=True, cloud_coverage=cloud).lamp.level

    assert lamp(12, 0.0) == lamp(9, 0.0) == 0 < lamp(8.25, 100.0) < lamp(18, 0.0)


def test_a_lamp_that_cannot_dim_is_on_or_off():
    spec = spec_of(lamp=Lamp(dimmable=False))
    assert decide(spec, occupied=True, illuminance=100.0).lamp.level == 100


def test_a_lamp_settles_although_its_sensor_sees_it_and_reports_late():
    level, memory, levels = 0.0, None, []
    for minute in range(6):
        lux = 6 * levels[-2] if minute > 1 else 0.0
        fields = {"time": at(20) + 60 * minute, "lamp": LevelState(level=level), "memory": memory}
        decision, memory = step(LIT, occupied=True, illuminance=lux, **fields)
        levels.append(level := decision.lamp.level)
    assert len(set(levels[2:])) == 1
    assert 150 <= 6 * level <= 200


@pytest.mark.parametrize(
    ("fields", "mode", "setpoint"),
    [({}, Mode.HEAT, 20), ({"time": at(12, SUMMER), "outdoor_temperature": 30.0}, Mode.COOL, 25)],
)
def test_without_any_thermometer_the_device_is_set_to_the_band(fields, mode, setpoint):
    decision = decide(spec_of(SPLIT), temperature=None, **fields)
    wish = decision.thermostats["split"]
    assert (decision.status, wish.mode, wish.setpoint) == (Status.NO_TEMPERATURE, mode, setpoint)


@pytest.mark.parametrize(
    "lacking",
    [
        {},
        {"unsensed": ("hvac_power",)},
        {"unsensed": ("hvac_power",), "unlogged": ("_action",)},
        {"unsensed": ("hvac_power",), "unlogged": THERMOSTAT},
    ],
    ids=["nothing", "meter", "meter and action", "every sign of the heating"],
)
@pytest.mark.parametrize("raised_to", [21, 22.5])
def test_a_raised_setpoint_comes_down_whatever_the_log_lacks(lacking, raised_to):
    raised = {"heater": heating(raised_to)}
    room = MadeUpRoom(spec_of(HEATER), air=raised_to, outdoor=-5.0, thermostats=raised, **lacking)
    room.occupied = during(8, 24)
    for _ in range(96):
        room.advance()
    night = room.run(4)
    assert night[-1].reading.temperature < 19


@pytest.mark.parametrize(
    ("emitter", "changes", "noticed"),
    [
        (Emitter.RADIATOR, {}, True),
        (Emitter.FLOOR, {}, False),
        (Emitter.RADIATOR, {"window_open": np.ones(16)}, False),
        (Emitter.RADIATOR, {"temperature": np.linspace(16, 18, 16)}, False),
        (Emitter.RADIATOR, {"fuel_setpoint": np.full(16, 17.0)}, False),
    ],
)
def test_hours_of_heating_without_effect_are_reported(emitter, changes, noticed):
    values = {"temperature": 17.0, "fuel_mode": 1.0, "fuel_setpoint": 21.0}
    log = Table(at(12) - 15 * STEP, STEP, {n: np.full(16, v) for n, v in values.items()} | changes)
    decision = decide(spec_of(replace(VALVE, emitter=emitter)), temperature=17.0, log=log)
    assert (Notice.HEATING_HAS_NO_EFFECT in decision.notices) == noticed


@pytest.mark.parametrize("unlogged", [(), ("_action",)], ids=["action", "meter alone"])
def test_a_thermostat_that_heats_past_its_setpoint_is_turned_down(unlogged):
    class Overshooting(MadeUpRoom):
        def _load(self, source_id, state):
            return super()._load(source_id, replace(state, setpoint=(state.setpoint or 0) + 1.5))

    warm = {"air": 24.0, "thermostats": {"heater": heating(22.5)}, "unlogged": unlogged}
    night = Overshooting(spec_of(HEATER), outdoor=0.0, **warm).run(8)
    assert night[-1].reading.temperature < 22
