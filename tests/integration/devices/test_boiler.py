"""The boiler's switch follows the rooms' demand."""

import pytest

from custom_components.smart_climate_opt.devices import Control
from custom_components.smart_climate_opt.settings import HomeSettings
from simulation.devices import Switch, Thermostat


@pytest.fixture
async def boiler(rig, home):
    boiler = Switch("Boiler")
    study, hall = (Thermostat(name, current_temperature=21) for name in ("Study", "Hall"))
    await home.add(boiler, study, hall)
    rooms = {"study": rig.settings(study), "hall": rig.settings(hall, control_heating=False)}
    await rig.load(rooms, HomeSettings(boiler=boiler.entity_id))
    return boiler


async def test_run_and_rest_times_hold_across_a_reload(rig, home, boiler):
    assert rig.devices.has_fuel_source
    await rig.wish(fuel=True)
    await home.advance(minutes=2)
    await rig.load()
    await rig.wish(fuel=False)
    await home.advance(minutes=7)
    assert boiler.is_on
    await home.advance(minutes=2)
    await rig.wish(fuel=True)
    assert not rig.devices.heat_demand
    await home.advance(minutes=10)
    assert [service for service, _ in rig.sent()] == ["turn_on", "turn_off", "turn_on"]


async def test_a_room_that_we_only_watch_still_gets_heat(rig, home, boiler):
    await rig.wish(fuel=False)
    home.devices[-1].report(hvac_action="heating")
    assert rig.asked == ["hall"]
    await rig.wish("hall")
    assert boiler.is_on


async def test_a_room_that_cannot_decide_is_served_by_its_valve(rig, home, boiler):
    await rig.wish(heat=16)
    home.devices[1].report(current_temperature=18)
    rig.room.let_go()
    assert boiler.is_on


@pytest.mark.parametrize("found_on", [False, True])
async def test_it_is_handed_back_as_it_was_found(rig, home, boiler, found_on):
    boiler.report(is_on=found_on)
    rig.room.resume()
    await rig.wish(fuel=not found_on)
    assert boiler.is_on != found_on
    rig.room.set_control(Control.HEATING, False)
    assert boiler.is_on == found_on

    home.devices[1].report(current_temperature=15)
    await home.advance(minutes=15)
    assert await rig.wish(fuel=True) == []
    assert rig.devices.heat_demand
    assert home.notices == ([] if found_on else ["boiler_left_off"])


async def test_turned_off_by_hand_it_runs_only_against_frost(rig, home, boiler):
    await rig.wish(fuel=True)
    await home.advance(minutes=5)
    boiler.report(is_on=False)
    await home.advance(hours=5)
    await rig.wish(fuel=True)
    assert (boiler.is_on, home.notices) == (False, ["boiler_left_off"])

    await rig.wish(heat=9, safety=True, fuel=True)
    assert boiler.is_on
    await home.advance(minutes=30)
    await rig.wish(heat=20, fuel=True)
    assert not boiler.is_on

    rig.room.resume()
    await home.advance()
    assert (boiler.is_on, home.notices) == (True, [])


async def test_a_relay_that_a_power_cut_left_off_is_switched_on_again(rig, home, boiler):
    await rig.wish(fuel=True)
    await home.advance(minutes=30)
    stored = rig.unload()
    boiler.report(is_on=False)
    await rig.load(stored=stored)
    await rig.wish(fuel=True)
    assert boiler.is_on


async def test_a_valve_without_a_thermometer_does_not_call_for_heat_for_good(rig, home, boiler):
    home.devices[-1].report(current_temperature=0)
    await rig.wish("hall", temperature=23)
    assert not rig.devices.heat_demand


async def test_a_valve_that_is_off_but_still_says_heating_calls_for_no_heat(rig, home, boiler):
    home.devices[-1].report(hvac_mode="off", hvac_action="heating")
    await rig.wish("hall")
    assert not rig.devices.heat_demand
