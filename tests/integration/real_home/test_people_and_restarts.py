"""A person's own changes, and devices that go away and come back."""

import logging

import pytest
from homeassistant.util import dt as dt_util

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Comfort
from simulation.devices import Cover, Light, Radio, Thermostat
from tests.integration.support.single_room import (
    STUDY,
    THERMOMETER,
    heats_to,
    set_up_study,
    split_unit,
)

pytestmark = pytest.mark.real_home


def hold_end(home):
    return home.state("status", STUDY).attributes["hold_until"]


async def test_a_turned_dial_stays_for_the_hold_time(home):
    await set_up_study(home, valve := Thermostat("Valve"), temperature=21)
    await home.advance(minutes=10)
    valve.report(target_temperature=27)
    await home.advance(5)
    assert home.state("status", STUDY).state == "manual_hold"
    left = dt_util.parse_datetime(hold_end(home)) - dt_util.now()
    assert left.total_seconds() == pytest.approx(7200, abs=10)

    await home.stay(minutes=119)
    assert valve.target_temperature == 27
    await home.stay(minutes=2)
    assert valve.target_temperature < 25
    assert hold_end(home) is None


@pytest.mark.parametrize("how", ["on a dashboard", "once it has answered", "once it has started"])
async def test_a_thermostat_turned_straight_back_is_left_so(home, how):
    radio = Radio(delay=30 * (how == "once it has answered"))
    valve = Thermostat("Valve", target_temperature=16, hvac_action="idle", radio=radio)
    await set_up_study(home, valve, temperature=18)
    await home.advance(30)
    assert heats_to(valve) >= 20
    if how == "once it has started":
        valve.report(hvac_action="heating")
    if how == "on a dashboard":
        user = await home.hass.auth.async_create_user("Owner")
        await home.call("climate.set_temperature", valve.entity_id, user_id=user.id, temperature=16)
    else:
        valve.report(target_temperature=16)
    await home.stay(hours=1)
    assert (valve.target_temperature, len(home.calls)) == (16, 1)
    assert home.state("status", STUDY).state == "manual_hold"


@pytest.mark.parametrize("gone", ["Home Assistant", "the unit"])
async def test_a_unit_turned_off_unseen_stays_off_and_the_user_is_told(home, gone):
    await set_up_study(home, unit := split_unit(), temperature=18)
    await home.stay(minutes=30)
    home.calls.clear()
    if gone == "the unit":
        unit.report(available=False)
        await home.stay(minutes=30)
        unit.report(available=True, hvac_mode="off")
    else:
        await home.restart(meanwhile=lambda: unit.report(hvac_mode="off"))
    await home.stay(hours=3)
    assert home.calls == []
    assert "device_found_off" in home.notices

    await home.call("smart_climate_opt.resume")
    await home.advance(5)
    assert heats_to(unit) >= 20
    assert "device_found_off" not in home.notices


async def test_what_was_changed_while_home_assistant_was_down_is_held(home):
    await set_up_study(home, valve := Thermostat("Valve"), blind := Cover("Blind"))
    await home.stay(minutes=30)
    home.calls.clear()

    def by_hand():
        valve.report(target_temperature=27)
        blind.report(current_cover_position=42)

    await home.restart(meanwhile=by_hand)
    await home.stay(minutes=110)
    assert home.calls == []
    assert home.state("status", STUDY).attributes["held"] == ["heating", "blinds"]
    await home.stay(minutes=15)
    assert valve.target_temperature < 25


async def test_defaults_shown_at_a_start_until_the_device_is_heard_leave_no_hold(home):
    await set_up_study(home, valve := Thermostat("Valve"), temperature=18)
    await home.stay(minutes=30)
    real = valve.target_temperature
    await home.restart(meanwhile=lambda: valve.report(hvac_mode="off", target_temperature=10))
    for heard in ({"hvac_mode": "heat"}, {"target_temperature": real}):
        await home.advance(40)
        valve.report(**heard)
    await home.advance(5)
    assert (home.state("status", STUDY).state, hold_end(home), home.notices) == (
        "heating",
        None,
        [],
    )


async def test_our_own_offset_is_not_adopted_as_the_wish(home):
    valve = Thermostat("Valve", current_temperature=17.5)
    await set_up_study(home, valve, temperature=19.5)
    sent = valve.target_temperature
    for report in range(20):
        valve.report(current_temperature=17.5 + report % 2 / 10)
        await home.advance(30)
    assert valve.target_temperature == sent < 20
    assert home.state("comfort", STUDY).attributes["target_temp_low"] == 20
    assert hold_end(home) is None


async def test_nothing_is_called_while_control_is_off(home):
    valve, lamp, blind = Thermostat("Valve", hvac_mode="off"), Light("Lamp"), Cover("Blind")
    await set_up_study(
        home,
        valve,
        lamp,
        blind,
        co2=home.set("sensor.co2", 1900, "carbon_dioxide"),
        occupancy=(home.set("binary_sensor.presence", True),),
        illuminance=home.set("sensor.lux", 0, "illuminance"),
        control_heating=False,
        control_lamps=False,
        control_blinds=False,
    )
    valve.report(hvac_mode="heat", target_temperature=30)
    for temperature in (29, 4):
        home.set(THERMOMETER, temperature)
        await home.stay(hours=1)
        assert home.state("comfort", STUDY).attributes["current_temperature"] == temperature
    await home.restart()
    await home.hass.config_entries.async_remove(home.entry.entry_id)
    assert home.calls == []
    assert home.advice


async def test_a_hold_outlasts_a_restart_with_its_first_end(home):
    await set_up_study(home, blind := Cover("Blind"))
    await home.advance(minutes=10)
    blind.report(current_cover_position=3 if blind.current_cover_position else 100)
    await home.stay(minutes=30)
    end = hold_end(home)
    home.calls.clear()
    await home.restart()
    await home.stay(minutes=80)
    assert hold_end(home) == end is not None
    assert home.calls == []

    await home.stay(minutes=15)
    await home.restart()
    assert hold_end(home) is None


async def test_an_offline_valve_is_left_alone_and_told_once_on_its_return(home, caplog):
    caplog.set_level(logging.INFO)
    await set_up_study(home, valve := Thermostat("Valve"), temperature=24)
    valve.report(available=False)
    home.set(THERMOMETER, 17)
    home.calls.clear()
    await home.stay(hours=3)
    assert home.calls == []
    assert caplog.text.count("climate.valve is unavailable") == 1
    assert home.state("status", STUDY).state == "device_offline"
    assert home.notices == ["device_unavailable"]

    valve.report(available=True, target_temperature=12)
    await home.advance(minutes=5)
    assert len(home.calls) == 1
    assert heats_to(valve) >= 20
    assert home.notices == []


async def test_the_window_setback_does_not_stick(home):
    window = home.set("binary_sensor.window", False)
    valve, warm = Thermostat("Valve"), Comfort(temperature_min=21.5)
    await set_up_study(home, valve, temperature=18, windows=(window,), comfort=warm)
    for is_open in (True, False, True, False):
        home.set(window, is_open)
        await home.stay(minutes=16)
        assert heats_to(valve) < 10 if is_open else 21.5 <= heats_to(valve) <= 25
    assert home.state("comfort", STUDY).attributes["target_temp_low"] == 21.5
    assert hold_end(home) is None


async def test_a_lamp_that_is_fading_out_is_not_turned_on(home):
    lux = home.set("sensor.lux", 100, "illuminance")
    presence = home.set("binary_sensor.presence", True)
    await set_up_study(home, lamp := Light("Lamp"), occupancy=(presence,), illuminance=lux)
    assert lamp.is_on
    home.calls.clear()
    await home.call("light.turn_off", lamp.entity_id, transition=180)
    home.set(lux, 0)
    await home.call("smart_climate_opt.optimize")
    await home.stay(hours=3)
    assert (lamp.is_on, home.calls) == (False, [])

    home.set(presence, False)
    await home.stay(hours=1)
    home.set(presence, True)
    await home.advance(5)
    assert lamp.is_on


@pytest.mark.parametrize("by_hand", [True, False], ids=["by hand", "fading in"])
async def test_a_lamp_dimmed_as_soon_as_it_has_come_on_stays_dimmed(home, by_hand):
    lux, presence = home.set("sensor.lux", 0, "illuminance"), "binary_sensor.presence"
    home.set(presence, False)
    await set_up_study(home, lamp := Light("Lamp"), occupancy=(presence,), illuminance=lux)
    home.set(presence, True)
    await home.advance(4)
    sent = lamp.brightness
    assert lamp.percent > 25
    lamp.report(brightness=10)
    await home.advance(2)
    lamp.report(brightness=5 if by_hand else sent)
    await home.advance(minutes=2)
    assert len(home.calls) == 1
    assert home.state("status", STUDY).attributes["held"] == ["lamps"] * by_hand
