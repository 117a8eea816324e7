"""Window contacts that fail, and airing against damp."""

import pytest

from simulation.devices import Thermostat, Weather
from tests.integration.support.single_room import (
    STUDY,
    THERMOMETER,
    heats_to,
    moves_advised,
    set_up_study,
)

pytestmark = pytest.mark.real_home
WINDOW = "binary_sensor.window"


async def test_a_contact_stuck_open_in_winter_does_not_let_the_room_freeze(home):
    valve = Thermostat("Valve")
    frost = Weather("Sky", native_temperature=-8)
    await set_up_study(home, valve, frost, windows=(home.set(WINDOW, True, "window"),))
    await home.stay(minutes=15)
    assert heats_to(valve) < 10
    assert not home.notices

    for temperature in (17, 14, 11, 9, 7.5, 6.5):
        home.set(THERMOMETER, temperature)
        await home.stay(minutes=30)
    assert heats_to(valve) >= 7
    assert home.state("status", STUDY).state == "frost_protection"
    assert "frost_with_open_window" in home.notices


async def test_a_contact_that_dies_while_open_does_not_block_the_heating_for_good(home):
    valve = Thermostat("Valve")
    await set_up_study(home, valve, temperature=18, windows=(home.set(WINDOW, True, "window"),))
    await home.stay(minutes=15)
    assert heats_to(valve) < 10

    home.set(WINDOW, None)
    await home.stay(hours=2)
    assert heats_to(valve) >= 20


async def damp_room(home, outdoor_temperature, outdoor_humidity):
    await set_up_study(
        home,
        Thermostat("Valve"),
        Weather("Sky", native_temperature=outdoor_temperature, humidity=outdoor_humidity),
        temperature=20,
        humidity=home.set("sensor.humidity", 65, "humidity"),
        occupancy=(home.set("binary_sensor.presence", True, "presence"),),
        windows=(home.set(WINDOW, False, "window"),),
    )
    await home.stay(minutes=20)


async def test_a_damp_room_is_not_aired_with_warm_air_that_holds_more_water(home):
    await damp_room(home, 28, 55)  # 15 g/m³ against 11 indoors, though its percentage is lower
    await home.stay(hours=2)
    assert moves_advised(home) == []


async def test_a_damp_room_is_aired_with_cold_fog_until_it_gets_too_cold(home):
    await damp_room(home, 5, 95)
    assert moves_advised(home) == ["open"]
    assert home.state("window_advice", STUDY).attributes["reason"] == "damp_air"

    home.set(WINDOW, True)
    for temperature in (19.5, 18.5, 17):
        home.set(THERMOMETER, temperature)
        await home.stay(minutes=10)
    assert moves_advised(home)[:2] == ["open", "close"]
