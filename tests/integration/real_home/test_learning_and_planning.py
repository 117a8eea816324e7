"""Plans for rooms that are out of their band, and models from awkward data."""

import math
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import (
    Comfort,
)
from simulation.devices import Thermostat
from tests.integration.support.heated_room import HALL_TEMPERATURE, HeatedRoom, watch
from tests.integration.support.single_room import heats_to, plan_of, set_up_study

pytestmark = pytest.mark.real_home


@pytest.fixture
def start():
    """Just after the nightly fit, so that whole days end with one."""
    return datetime(2027, 1, 12, 3, 31, tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.mark.parametrize("temperature", [12, 19, 21])
async def test_a_room_at_or_below_its_minimum_gets_a_plan_and_heat_at_once(home, temperature):
    valve = Thermostat("Valve", target_temperature=10)
    await set_up_study(home, valve, temperature=temperature, comfort=Comfort(temperature_min=21))
    plan = await plan_of(home)
    assert heats_to(valve) >= 21
    assert len(plan) == 96
    assert plan[-1]["temperature"] > 20.5


def time_constant(temperatures, room):
    """Hours, from the decay toward the unheated temperature over a list of quarter hours."""
    loss = room.outdoor_loss + room.hall_loss
    floor = (room.outdoor_loss * room.outdoor + room.hall_loss * HALL_TEMPERATURE) / loss
    ratio = (temperatures[0] - floor) / (temperatures[-1] - floor)
    return (len(temperatures) - 1) / 4 / math.log(ratio)


async def test_hourly_and_minutely_readings_give_the_same_true_time_constant(home):
    rooms = [HeatedRoom(name, {Thermostat(name): 2000}) for name in ("hourly", "minutely")]

    def tend(room, now):
        if room.name == "minutely" or now.minute == 0:
            room.report(home)

    await watch(home, rooms, tend, hours=48)
    for room in rooms:
        await home.call("climate.turn_off", home.entity_id("comfort", room.name))
        await home.advance(10)
        # Until sunrise: after it the plan counts on the sun as well.
        unheated = [row["temperature"] for row in await plan_of(home, room.name)][:19]
        truth = room.capacity / (room.outdoor_loss + room.hall_loss)
        assert time_constant(unheated, room) == pytest.approx(truth, rel=0.25)
        assert 0 < home.state("status", room.name).attributes["model_error"] < 0.5


async def test_airing_each_morning_does_not_spoil_the_heat_loss_learnt(home):
    rooms = [HeatedRoom(name, {Thermostat(name): 2000}) for name in ("aired", "shut")]

    def tend(room, now):
        airing = room.name == "aired" and now.hour == 8 and 5 <= now.minute < 20
        room.airing_loss = 1500 * airing  # the room drops by 3 K
        home.set(f"binary_sensor.{room.name}", airing)
        if now.minute % 5 == 0:
            room.report(home)

    await watch(home, rooms, tend, hours=48)
    aired, shut = [
        sum(row["hvac_power"] for row in (await plan_of(home, room.name))[48:]) for room in rooms
    ]
    assert shut / 48 == pytest.approx(35 * (20 - 5) + 25 * (20 - HALL_TEMPERATURE), rel=0.25)
    assert aired == pytest.approx(shut, rel=0.1)
