"""An open window, and the limits that no price or model overrides."""

from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Comfort
from custom_components.smart_climate_opt.settings import PriceSettings, TariffPeriod
from simulation.devices import Cover, Light, Thermostat, Weather
from tests.integration.support.heated_room import HeatedRoom, live
from tests.integration.support.single_room import (
    STUDY,
    THERMOMETER,
    cools_to,
    heats_to,
    moves_advised,
    set_up_study,
    split_unit,
)

WINDOW, PRESENCE, LUX = "binary_sensor.window", "binary_sensor.presence", "sensor.lux"
BERLIN = ZoneInfo("Europe/Berlin")


def tariff(usual, from_hour, to_hour, price):
    period = TariffPeriod(from_hour=from_hour, to_hour=to_hour, price=price)
    return PriceSettings(fixed=usual, periods=(period,))


@pytest.mark.parametrize(("indoors", "outdoors"), [(18, 2), (28, 33)])
async def test_an_open_window_pauses_heating_and_cooling(home, indoors, outdoors):
    unit, sky = split_unit(), Weather("Sky", native_temperature=outdoors)
    window = home.set(WINDOW, False, "window")
    await set_up_study(home, unit, sky, temperature=indoors, windows=(window,))

    def working():
        return heats_to(unit) > indoors or cools_to(unit) < indoors

    await home.stay(minutes=30)
    assert working()
    home.set(WINDOW, True)
    await home.stay(minutes=5)
    assert not working()
    assert home.state("status", STUDY).state == "window_open"
    home.set(WINDOW, False)
    await home.stay(minutes=20)
    assert working()


async def test_a_band_beyond_the_devices_range_is_met_as_far_as_it_goes(home):
    valve = Thermostat("Valve", min_temp=16, max_temp=22)
    await set_up_study(home, valve, comfort=Comfort(temperature_min=24, temperature_max=27))
    await home.stay(hours=1)
    assert heats_to(valve) == 22
    assert all(call.data.get("temperature", 16) <= 22 for call in home.calls)


async def test_a_room_that_swings_from_cold_to_hot_is_never_heated_and_cooled_at_once(home):
    valve, unit = Thermostat("Valve"), split_unit()
    await set_up_study(home, valve, unit, Weather("Sky", native_temperature=20))
    did = set()
    for temperature in (16, 29, 16, 29):
        home.set(THERMOMETER, temperature)
        for _ in range(18):
            await home.stay(minutes=5)
            assert heats_to(valve) < cools_to(unit)
            did.add((max(map(heats_to, (valve, unit))) > temperature, cools_to(unit) < temperature))
    assert did >= {(True, False), (False, True)}


async def test_a_compressor_keeps_its_run_and_rest_times(home):
    unit = split_unit()
    await set_up_study(home, unit, temperature=17)
    for minute in range(120):
        home.set(THERMOMETER, 17 if minute // 4 % 2 else 29)
        await home.call("smart_climate_opt.optimize")
        await home.advance(60)
    changes = home.calls_to(unit, "set_hvac_mode")
    assert len(changes) >= 2
    for earlier, later in pairwise(changes):
        least = 10 if earlier.data["hvac_mode"] == "off" else 15
        assert (later.time - earlier.time).total_seconds() >= 60 * least - 5


@pytest.mark.parametrize("price", [300, -300])
async def test_no_price_takes_an_occupied_room_far_from_its_band(home, price):
    unit = split_unit()
    room = HeatedRoom(STUDY, {unit: 3000}, capacity=500)
    await set_up_study(home, unit, price=tariff(0.3, 12, 20, price))
    temperatures = (await live(home, room, hours=11))[STUDY]
    assert min(temperatures) > 20 - 2.3  # the thermostat's own band is half a kelvin wide
    assert max(temperatures) < 25 + 2.3


async def test_no_price_lets_an_empty_room_go_down_to_mould(home):
    valve = Thermostat("Valve")
    await set_up_study(
        home,
        valve,
        Weather("Sky", native_temperature=-5),
        temperature=10,
        price=tariff(0.3, 8, 20, 300),
        humidity=home.set("sensor.humidity", 80, "humidity"),
        occupancy=(home.set(PRESENCE, False, "presence"),),
    )
    await home.stay(minutes=30)
    assert heats_to(valve) >= 12


@pytest.mark.parametrize("start", [datetime(2027, 6, 22, 4, 1, tzinfo=BERLIN)])
async def test_in_sleep_hours_no_lamp_comes_on_and_no_blind_moves(home):
    lamp, blind = Light("Lamp"), Cover("Blind", current_cover_position=0)
    await set_up_study(
        home,
        Thermostat("Valve"),
        lamp,
        blind,
        Weather("Sky", cloud_coverage=0),
        temperature=18,
        comfort=Comfort(sleep=(23, 8), bedroom=True),
        occupancy=(home.set(PRESENCE, True, "presence"),),
        illuminance=home.set(LUX, 0, "illuminance"),
    )
    await home.stay(hours=3, minutes=50)
    assert home.calls_to(lamp) == home.calls_to(blind) == []
    await home.stay(minutes=30)
    assert home.calls_to(lamp) or home.calls_to(blind)


@pytest.mark.parametrize("start", [datetime(2027, 1, 12, 19, 1, tzinfo=BERLIN)])
async def test_no_blind_opens_after_dark_even_to_let_heat_out(home):
    blind = Cover("Blind", current_cover_position=0)
    await set_up_study(
        home,
        split_unit(),
        blind,
        Weather("Sky", native_temperature=-10),
        temperature=29,
        occupancy=(home.set(PRESENCE, True, "presence"),),
    )
    await home.stay(hours=4)
    assert home.calls_to(blind) == []


async def test_a_restless_room_gets_a_bounded_number_of_commands_and_prompts(home):
    valve, blind = Thermostat("Valve"), Cover("Blind")
    await set_up_study(
        home,
        valve,
        blind,
        Weather("Sky", native_temperature=15, cloud_coverage=0),
        co2=home.set("sensor.co2", 2500, "carbon_dioxide"),
        occupancy=(home.set(PRESENCE, True, "presence"),),
    )
    for turn in range(13 * 6):
        home.set(THERMOMETER, (18, 27, 22)[turn % 3])
        home.set("sensor.co2", (2500, 2400, 2500, 500, 450)[turn % 5])
        await home.stay(minutes=10)
    assert 1 <= len(moves_advised(home)) <= 7
    assert len(home.calls_to(valve)) <= 2 * 13
    assert len(home.calls_to(blind)) <= 13
