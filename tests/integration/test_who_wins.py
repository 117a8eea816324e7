"""The order of precedence: control off, a door under a blind, frost and wind, a person."""

import pytest
from homeassistant.config_entries import ConfigEntryDisabler
from homeassistant.core import Context
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from simulation.devices import Cover, Radio, Thermostat, Weather
from tests.integration.support.single_room import (
    STUDY,
    THERMOMETER,
    heats_to,
    set_up_study,
    split_unit,
)


async def paused_valve(home):
    window = home.set("binary_sensor.window", True)
    await set_up_study(home, valve := Thermostat("Valve"), windows=(window,))
    await home.stay(minutes=10)
    assert heats_to(valve) < 10
    home.calls.clear()
    return valve


@pytest.mark.parametrize("way", ["switch", "disable", "remove", "remove room", "take out"])
async def test_control_off_hands_back_once_and_outranks_even_frost(home, way):
    valve, entries, entry = await paused_valve(home), home.hass.config_entries, home.entry
    if way == "switch":
        await home.call("switch.turn_off", home.entity_id("heating_control", STUDY))
    elif way == "disable":
        await entries.async_set_disabled_by(entry.entry_id, ConfigEntryDisabler.USER)
    elif way == "remove":
        await entries.async_remove(entry.entry_id)
    elif way == "remove room":
        entries.async_remove_subentry(entry, "study")
    else:
        room = entry.subentries["study"]
        entries.async_update_subentry(entry, room, data={**room.data, "thermostats": []})
    await home.advance(10)
    assert heats_to(valve) == 20

    valve.report(hvac_mode="off")
    home.set(THERMOMETER, 3)
    await home.stay(hours=1)
    if way != "remove":
        await entries.async_remove(entry.entry_id)
    assert len(home.calls) == 1


async def test_a_reload_or_a_restart_sends_nothing(home):
    await paused_valve(home)
    await home.reload()
    await home.advance(10)
    await home.restart()
    await home.advance(10)
    assert home.calls == []


async def test_over_an_open_door_a_blind_only_goes_up(home):
    sky, blind = Weather("Sky"), Cover("Blind", current_cover_position=50)
    door = home.set("binary_sensor.balcony", True)
    await set_up_study(home, split_unit(), sky, blind, balcony_doors=(door,), wind_limit=10)
    sky.report(native_wind_speed=20)
    await home.advance(5)
    sky.report(native_wind_speed=1)
    await home.stay(hours=10)  # into a cold night, which asks for a shut blind
    assert [call.data["position"] for call in home.calls_to(blind)] == [100]


async def test_frost_outranks_a_persons_off_for_as_long_as_it_lasts(home):
    await set_up_study(home, valve := Thermostat("Valve"))
    await home.call("climate.set_hvac_mode", valve.entity_id, hvac_mode="off")
    home.set(THERMOMETER, 6)
    await home.stay(minutes=16)
    assert 7 <= heats_to(valve) <= 10
    await home.restart()
    await home.stay(hours=1)
    assert 7 <= heats_to(valve) <= 10

    home.set(THERMOMETER, 9)
    await home.stay(hours=3)
    assert valve.hvac_mode == "off"


async def test_a_persons_change_outranks_an_open_window(home):
    valve = await paused_valve(home)
    valve.report(target_temperature=23)
    await home.stay(minutes=115)
    assert home.calls == []
    await home.stay(minutes=10)
    assert heats_to(valve) < 10


async def test_a_device_that_was_turned_off_is_ours_again_after_it_is_turned_on(home):
    await set_up_study(home, valve := Thermostat("Valve"), temperature=18)
    valve.report(hvac_mode="off")
    await home.stay(hours=3)
    valve.report(hvac_mode="heat", target_temperature=12)
    await home.stay(minutes=115)
    assert heats_to(valve) == 12
    await home.stay(minutes=10)
    assert heats_to(valve) >= 20


@pytest.mark.parametrize("delay", [0, 40])
async def test_an_area_call_changes_the_band_and_starts_no_hold(home, delay):
    await set_up_study(home, valve := Thermostat("Valve", radio=Radio(delay=delay)))
    area, ours = ar.async_get(home.hass).async_create("Upstairs"), home.entity_id("comfort", STUDY)
    for entity_id in (valve.entity_id, ours):
        er.async_get(home.hass).async_update_entity(entity_id, area_id=area.id)
    await home.advance(minutes=10)
    await home.call("climate.set_temperature", area_id=area.id, temperature=22)
    await home.advance(minutes=10)
    assert home.state("comfort", STUDY).attributes["target_temp_low"] == 22
    assert home.state("status", STUDY).attributes["hold_until"] is None
    assert heats_to(valve) >= 22


@pytest.mark.parametrize("order", [1, -1])
async def test_a_voice_command_that_turns_both_off_leaves_the_device_ours(home, order):
    await set_up_study(home, valve := Thermostat("Valve"), temperature=18)
    ours, context = home.entity_id("comfort", STUDY), Context()
    for entity_id in (valve.entity_id, ours)[::order]:
        data = {"entity_id": entity_id, "hvac_mode": "off"}
        await home.hass.services.async_call("climate", "set_hvac_mode", data, True, context)
    await home.stay(hours=1)
    assert heats_to(valve) < 10
    await home.call("climate.turn_on", ours)
    await home.advance(5)
    assert heats_to(valve) >= 20
    assert home.state("status", STUDY).attributes["turned_off"] == []
