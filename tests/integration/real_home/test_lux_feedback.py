"""A lux sensor that sees the lamp it is used to control."""

import random

import pytest

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Comfort
from simulation.devices import Light, Thermostat
from tests.integration.support.single_room import set_up_study

pytestmark = pytest.mark.real_home
LUX = "sensor.lux"


async def test_the_lamp_comes_on_once_and_goes_off_only_when_daylight_is_enough(home):
    lamp, clouds = Light("Lamp"), random.Random(0)
    await set_up_study(
        home,
        Thermostat("Valve"),
        lamp,
        illuminance=home.set(LUX, 40, "illuminance"),
        occupancy=(home.set("binary_sensor.presence", True, "presence"),),
        comfort=Comfort(illuminance_min=100),
    )

    async def shine(daylight, minutes):
        for _ in range(minutes):
            home.set(LUX, round(daylight + clouds.uniform(-30, 30) + 2.5 * lamp.percent))
            await home.stay(minutes=1)

    await shine(40, 60)
    settling = len(home.calls_to(lamp))
    await shine(40, 60)
    assert home.calls_to(lamp, "turn_off") == []
    assert 1 <= settling <= 3
    assert len(home.calls_to(lamp)) - settling <= 1
    assert 40 + 2.5 * lamp.percent >= 90

    await shine(300, 45)
    assert len(home.calls_to(lamp, "turn_off")) == 1
    assert not lamp.is_on
