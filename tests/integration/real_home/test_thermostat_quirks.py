"""Thermostats that convert, round, delay, lose and misread."""

import math
from itertools import pairwise

import pytest
from homeassistant.components.climate import ClimateEntityFeature
from homeassistant.util.unit_system import METRIC_SYSTEM, US_CUSTOMARY_SYSTEM

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Comfort
from custom_components.smart_climate_opt.settings import (
    HomeSettings,
    PriceSettings,
    RoomSettings,
    TariffPeriod,
)
from simulation.devices import Radio, Thermostat, Weather
from tests.integration.support.single_room import (
    STUDY,
    THERMOMETER,
    heats_to,
    plan_of,
    set_up_study,
    split_unit,
)

pytestmark = pytest.mark.real_home
WARM = Comfort(temperature_min=21)


def setpoints(home, thermostat):
    return [call.data["temperature"] for call in home.calls_to(thermostat, "set_temperature")]


def gaps(calls):
    return [(later.time - earlier.time).total_seconds() for earlier, later in pairwise(calls)]


async def test_a_home_in_fahrenheit_is_run_like_one_in_celsius(home):
    home.hass.config.units = US_CUSTOMARY_SYSTEM
    unit = Thermostat(
        "Central",
        temperature_unit="°F",
        min_temp=45,
        max_temp=95,
        target_temperature=60,
        target_temperature_step=1,
    )
    sky = Weather("Sky", native_temperature=50, native_temperature_unit="°F")
    home.set(THERMOMETER, 66.2, "temperature", unit_of_measurement="°F")
    await home.add(unit, sky)
    room = RoomSettings(
        thermostats=(unit.entity_id,),
        temperature=THERMOMETER,
        comfort=Comfort(temperature_min=21, temperature_max=23),
        control_heating=True,
    )
    await home.set_up({STUDY: room}, HomeSettings(weather=sky.entity_id))
    await home.advance(10)
    assert setpoints(home, unit)
    assert all(69 <= value <= 74 and value == round(value) for value in setpoints(home, unit))
    band = home.state("comfort", STUDY).attributes
    assert (band["target_temp_low"], band["target_temp_high"]) == (70, 73)

    in_fahrenheit = [(row["temperature"] - 32) / 1.8 for row in await plan_of(home)]
    home.hass.config.units = METRIC_SYSTEM
    unit.report()
    home.set(THERMOMETER, 19, "temperature")
    await home.call("smart_climate_opt.optimize")
    plan = await plan_of(home)
    assert [row["temperature"] for row in plan] == pytest.approx(in_fahrenheit, abs=0.1)
    assert plan[0]["outdoor_temperature"] == pytest.approx(10)


@pytest.mark.parametrize("step", [1, 0.5])
async def test_setpoints_lie_on_the_step_and_are_not_sent_again(home, step):
    unit = split_unit(target_temperature=30, target_temperature_step=step)
    await set_up_study(home, unit, temperature=23.3, comfort=Comfort(temperature_min=23.4))
    await home.stay(hours=2)
    sent = setpoints(home, unit)
    assert sent
    assert all(value % step == 0 and 23 <= value <= 25 for value in sent)
    assert all(earlier != later for earlier, later in pairwise(sent))


@pytest.mark.parametrize("mode", ["off", "heat"])
async def test_an_idle_value_stays_in_range_and_switches_nothing_on(home, mode):
    unit, heater = split_unit(hvac_mode=mode), Thermostat("Heater", min_temp=16, hvac_mode=mode)
    window = home.set("binary_sensor.window", True)
    await set_up_study(home, unit, heater, temperature=23, windows=(window,))
    await home.stay(hours=1)
    home.set(window, False)
    await home.stay(hours=1)
    assert all(16 <= value <= 30 for each in (unit, heater) for value in setpoints(home, each))
    assert mode == "heat" or home.calls == []


async def test_a_range_gets_both_ends_in_one_call(home):
    unit = Thermostat(
        "Central",
        supported_features=386,
        hvac_modes=["off", "heat", "cool", "heat_cool"],
        hvac_mode="heat_cool",
        target_temperature_low=20,
        target_temperature_high=24,
    )
    await set_up_study(home, unit, temperature=20.5, comfort=WARM)
    (call,) = home.calls
    assert call.data.keys() == {"target_temp_low", "target_temp_high"}
    assert 21 <= call.data["target_temp_low"] <= 22
    assert call.data["target_temp_high"] == 24


async def test_a_late_echo_is_not_taken_for_a_person(home):
    valve = Thermostat("Valve", target_temperature=16)
    await set_up_study(home, valve, temperature=19.5)
    (sent,), band = setpoints(home, valve), home.state("comfort", STUDY).attributes
    await home.advance(20)
    valve.report(target_temperature=16)
    await home.advance(45)
    valve.report(target_temperature=sent)
    await home.advance(minutes=10)
    assert home.state("status", STUDY).attributes["hold_until"] is None
    assert home.state("comfort", STUDY).attributes == band
    assert setpoints(home, valve) == [sent]


async def test_a_lost_command_is_repeated_a_few_times_and_then_reported(home):
    valve = Thermostat("Valve", target_temperature=28, radio=Radio(lose=math.inf))
    await set_up_study(home, valve)
    await home.call("climate.turn_off", home.entity_id("comfort", STUDY))
    home.calls.clear()
    await home.stay(hours=6)
    assert 3 <= len(home.calls) <= 4
    assert all(earlier < later for earlier, later in pairwise(gaps(home.calls)))
    assert "device_not_responding" in home.notices
    assert home.state("status", STUDY).attributes["hold_until"] is None

    valve.radio = Radio()
    await home.stay(hours=1)
    assert valve.target_temperature < 10
    assert "device_not_responding" not in home.notices


async def test_a_valve_that_a_person_turned_off_gets_no_setpoint(home):
    valve = Thermostat("Valve", wakes_on_setpoint=True)
    await set_up_study(home, valve, temperature=18)
    valve.report(hvac_mode="off")
    home.calls.clear()
    await home.call("climate.set_temperature", home.entity_id("comfort", STUDY), temperature=22)
    await home.restart()
    await home.stay(hours=24)
    assert (valve.hvac_mode, home.calls) == ("off", [])
    assert home.state("status", STUDY).attributes["turned_off"] == ["heating"]


@pytest.mark.parametrize("after_seconds", [1, 90])
async def test_a_valve_that_calls_its_frost_setting_off_heats_again_afterwards(home, after_seconds):
    window = home.set("binary_sensor.window", False)
    await set_up_study(home, valve := Thermostat("Valve"), temperature=18, windows=(window,))
    await home.stay(minutes=20)
    home.set(window, True)
    await home.advance(2 + after_seconds)
    assert valve.target_temperature == 7
    valve.report(hvac_mode="off")
    home.calls.clear()
    await home.stay(minutes=30)
    assert home.calls == []
    home.set(window, False)
    await home.advance(5)
    assert heats_to(valve) >= 20


async def test_a_unit_that_hides_its_setpoint_while_off_is_not_handed_back_off(home):
    class Secretive(Thermostat):
        def _write(self, **attributes):
            on = attributes.get("hvac_mode", self.hvac_mode) != "off"
            super()._write(supported_features=ClimateEntityFeature(on), **attributes)

    unit = Secretive("Unit", hvac_modes=["off", "heat", "cool"], min_temp=16)
    window = home.set("binary_sensor.window", False)
    await set_up_study(home, unit, temperature=18, windows=(window,))
    home.set(window, True)
    await home.stay(minutes=20)
    assert unit.hvac_mode == "off"
    await home.call("switch.turn_off", home.entity_id("heating_control", STUDY))
    assert heats_to(unit) == 20


async def test_a_valve_with_only_auto_and_off_is_switched_on(home):
    valve = Thermostat("Valve", hvac_modes=["off", "auto"], hvac_mode="off")
    await set_up_study(home, valve, temperature=18)
    assert valve.hvac_mode == "auto"
    assert 20 <= valve.target_temperature <= 25


async def test_a_valve_with_a_single_mode_is_never_told_a_mode(home):
    valve = Thermostat("Valve", hvac_modes=["heat"], min_temp=10)
    window = home.set("binary_sensor.window", True)
    await set_up_study(home, valve, temperature=18, windows=(window,))
    assert valve.target_temperature == 10
    home.set(window, False)
    await home.stay(minutes=20)
    assert valve.target_temperature >= 20
    assert {call.service for call in home.calls} == {"set_temperature"}


async def test_a_thermostat_that_reads_warm_is_set_higher(home):
    valve = Thermostat("Valve", current_temperature=22.5, target_temperature=21)
    await set_up_study(home, valve, temperature=19, comfort=WARM)
    assert 24.5 <= valve.target_temperature <= 26
    assert home.state("comfort", STUDY).attributes["current_temperature"] == 19


async def test_a_thermostat_that_reads_cold_cools_to_a_lower_setpoint(home):
    unit, sky = split_unit(current_temperature=24), Weather("Sky", native_temperature=33)
    await set_up_study(home, unit, sky, temperature=27)
    assert unit.hvac_mode == "cool"
    assert 20 <= unit.target_temperature <= 22


async def test_the_maximum_is_never_used_as_an_on_switch(home):
    unit = split_unit(hvac_mode="off", target_temperature=17)
    await set_up_study(home, unit, temperature=20, comfort=WARM)
    await home.stay(hours=6)  # and the room does not get any warmer
    assert 21 <= min(setpoints(home, unit)) <= max(setpoints(home, unit)) <= 25


async def test_a_wobbling_thermometer_costs_few_commands(home):
    valve = Thermostat("Valve", current_temperature=21)
    await set_up_study(home, valve, temperature=21, comfort=WARM)
    for minute in range(6 * 60):
        home.set(THERMOMETER, 20.9 + minute % 3 / 10)
        await home.advance(minutes=1)
    sent = setpoints(home, valve)
    assert len(home.calls) <= 12
    assert all(earlier != later for earlier, later in pairwise(sent))

    await home.call("climate.set_temperature", home.entity_id("comfort", STUDY), temperature=23)
    await home.advance(5)
    assert heats_to(valve) >= 23


async def test_a_compressor_keeps_its_run_and_rest_times(home):
    cheap = [TariffPeriod(from_hour=h / 2, to_hour=h / 2 + 0.25, price=0.1) for h in range(48)]
    unit = split_unit(hvac_mode="off")
    price = PriceSettings(fixed=0.3, periods=tuple(cheap))
    await set_up_study(home, unit, temperature=20, price=price, comfort=Comfort(temperature_min=23))
    changes, reasons, on = [home.calls[0].time], set(), True
    for _ in range(30):
        # On top of the prices, someone always asks for the opposite of what the unit does.
        band = {"target_temp_low": 12 if on else 23, "target_temp_high": 28}
        await home.call("climate.set_temperature", home.entity_id("comfort", STUDY), **band)
        await home.stay(minutes=3)
        reasons.add(home.state("status", STUDY).state)
        if (heats_to(unit) > 20) != on:
            on = not on
            changes.append(home.calls[-1].time)
    minutes = [(later - earlier).total_seconds() / 60 for earlier, later in pairwise(changes)]
    assert len(minutes) >= 4
    assert min(minutes[::2]) >= 14.5
    assert min(minutes[1::2]) >= 9.5
    assert {"minimum_run_time", "minimum_rest_time"} <= reasons
