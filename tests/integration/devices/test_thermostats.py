"""Wishes become the calls that each kind of thermostat needs, and read back unchanged."""

import random

import pytest
from homeassistant.core import State
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM

from custom_components.smart_climate_opt.devices import Control
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.reading import (
    Charge,
    Mode,
    Reading,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import SourceKind
from custom_components.smart_climate_opt.settings import SourceSettings
from simulation.devices import Cover, Light, Radio, Thermostat
from tests.integration.support.single_room import THERMOMETER, split_unit


def setpoint(value):
    return [("set_temperature", {"temperature": value})]


def mode(name):
    return [("set_hvac_mode", {"hvac_mode": name})]


def range_unit(**attributes):
    usual = {
        "supported_features": 386,
        "hvac_modes": ["off", "heat_cool"],
        "hvac_mode": "heat_cool",
        "target_temperature_low": 20,
        "target_temperature_high": 24,
    }
    return Thermostat("Central", **usual | attributes)


async def test_capabilities_are_remembered_while_a_device_is_away(rig, home):
    unit, valve = split_unit(target_temperature_step=1), Thermostat("Valve")
    await rig.start(unit, valve, sources={valve.entity_id: SourceSettings(fuel_price=0.1)})
    first, second = sources = rig.room.heat_sources()
    assert (first.kind, first.can_cool, first.min_setpoint) == (SourceKind.HEAT_PUMP, True, 16)
    assert (second.kind, second.can_cool, second.setpoint_step) == (SourceKind.FUEL, False, 0.5)

    home.hass.states.async_remove(unit.entity_id)
    await rig.load()
    assert rig.room.heat_sources() == sources
    assert rig.sees(unit).charge is Charge.OFFLINE


async def test_a_device_that_comes_late_is_taken_up(rig, home):
    unit = split_unit()
    await rig.load({"study": rig.settings(unit)})
    assert not rig.room.heat_sources()[0].can_cool
    await home.add(unit)
    assert rig.asked == ["study"]
    assert rig.room.heat_sources()[0].can_cool


async def test_only_what_changes_is_sent(rig):
    await rig.start(split_unit())
    assert await rig.wish(heat=20) == []
    assert await rig.wish(heat=21) == setpoint(21)
    assert await rig.wish(heat=21) == []
    assert await rig.wish(off=True) == mode("off")
    assert await rig.wish(heat=21) == mode("heat")
    assert await rig.wish(cool=25) == [
        *mode("cool"),
        ("set_temperature", {"temperature": 25, "hvac_mode": "cool"}),
    ]


@pytest.mark.parametrize("fahrenheit_home", [False, True])
@pytest.mark.parametrize("unit", ["°C", "°F"])
async def test_every_setpoint_is_accepted_and_reads_back(rig, home, caplog, unit, fahrenheit_home):
    if fahrenheit_home:
        home.hass.config.units = US_CUSTOMARY_SYSTEM
    rng, units = random.Random(1), []
    for index in range(12):
        low, high = rng.randint(5, 18), rng.randint(26, 35)
        if unit == "°F":
            low, high = rng.randint(41, 64), rng.randint(79, 95)
        units.append(
            Thermostat(
                f"Unit {index}",
                temperature_unit=unit,
                min_temp=low,
                max_temp=high,
                target_temperature=low,
                target_temperature_step=rng.choice([None, 0.1, 0.5, 1]),
            )
        )
    await rig.start(*units)
    for wish in (1, 40, 21.3, 19):
        await rig.wish(heat=wish)
        await home.advance(minutes=10)
        assert await rig.wish(heat=wish) == []
        assert {rig.sees(each).setpoint for each in units} == {wish}
    assert "did not take" not in caplog.text
    assert all(abs(e.target_temperature - (19 if unit == "°C" else 66.2)) <= 0.9 for e in units)


async def test_a_range_keeps_its_far_end_out_of_the_way(rig):
    await rig.start(unit := range_unit())

    def shown():
        return unit.target_temperature_low, unit.target_temperature_high

    await rig.wish(heat=23)
    assert shown() == (23, 25)
    await rig.wish(cool=21)
    assert shown() == (19, 21)
    await rig.wish(heat=17)
    assert shown() == (17, 25)
    rig.room.set_control(Control.HEATING, False)
    assert shown() == (20, 25)


async def test_a_range_is_read_by_its_nearer_end(rig):
    await rig.start(unit := range_unit(current_temperature=23.5))
    assert (rig.sees(unit).mode, rig.sees(unit).setpoint) == (Mode.COOL, 24)
    unit.report(current_temperature=19)
    assert (rig.sees(unit).mode, rig.sees(unit).setpoint) == (Mode.HEAT, 20)


@pytest.mark.parametrize("both_ways", ["heat_cool", "auto"])
async def test_a_setback_does_not_start_the_cooling_of_a_two_way_unit(rig, both_ways):
    await rig.start(unit := Thermostat("Unit", hvac_modes=["off", both_ways], hvac_mode=both_ways))
    assert await rig.wish(heat=21, temperature=20) == setpoint(21)
    assert await rig.wish(heat=16, temperature=21) == mode("off")
    assert rig.sees(unit).mode is Mode.HEAT
    await rig.wish(heat=16, temperature=15.8)
    assert (unit.hvac_mode, unit.target_temperature) == (both_ways, 16)
    assert await rig.wish(heat=16, temperature=16.3) == []


@pytest.mark.parametrize(
    ("attributes", "idle"),
    [
        ({"hvac_modes": ["heat"]}, {"temperature": 7}),
        ({"hvac_modes": ["auto"], "hvac_mode": "auto"}, {"temperature": 7}),
        ({"hvac_modes": ["heat", "cool"], "hvac_mode": "cool"}, {"temperature": 30}),
        (
            {"hvac_modes": ["heat_cool"], "hvac_mode": "heat_cool", "supported_features": 2},
            {"target_temp_low": 7, "target_temp_high": 30},
        ),
    ],
)
async def test_without_an_off_mode_a_device_idles_by_its_setpoint(rig, attributes, idle):
    await rig.start(unit := Thermostat("Unit", **attributes))
    assert await rig.wish(off=True) == [("set_temperature", idle)]
    assert rig.sees(unit).mode is Mode.OFF


async def test_a_heater_without_a_setpoint_is_switched_around_it(rig):
    await rig.start(Thermostat("Stove", supported_features=0, hvac_mode="off"))
    assert await rig.wish(heat=20, temperature=19) == mode("heat")
    assert await rig.wish(heat=20, temperature=21.2) == mode("off")


async def test_a_wish_that_the_device_cannot_meet_sends_nothing(rig):
    await rig.start(Thermostat("Valve"))
    assert await rig.wish(cool=24) == []


async def test_a_device_that_rounds_more_than_it_admits_has_obeyed(rig, home):
    await rig.start(unit := split_unit(radio=Radio(lose=9)))
    await rig.wish(heat=21.5)
    await home.advance(20)
    unit.report(target_temperature=22)
    await rig.wish(heat=21.5)
    await home.advance(hours=1)
    assert rig.sees(unit).charge is Charge.US
    assert rig.sent() == setpoint(21.5)

    await rig.wish(heat=22.5)  # which it rounds to what it shows already
    await home.advance(hours=1)
    assert rig.sent(1) == setpoint(22.5) * 2
    assert home.notices == []


async def test_each_valve_gets_its_own_offset_and_drift_costs_few_commands(rig, home):
    skewed, true = (
        Thermostat("A", current_temperature=22),
        Thermostat("B", current_temperature=20.3),
    )
    await rig.start(skewed, true, temperature=home.set(THERMOMETER, 20, "temperature"))
    await rig.wish(heat=21, temperature=20)
    assert (skewed.target_temperature, true.target_temperature) == (23, 21)
    offsets = [skew.offset for skew in rig.room.record.skews.values()]
    assert rig.read().device_temperature - sum(offsets) / 2 == pytest.approx(20.15)
    assert rig.read().device_temperature == pytest.approx(21.15)

    skewed.report(current_temperature=40)  # a glitch
    await home.advance(minutes=15)
    await rig.wish(heat=21, temperature=20)
    skewed.report(current_temperature=24)
    for _ in range(32):
        await home.advance(minutes=15)
        await rig.wish(heat=21, temperature=float(home.hass.states.get(THERMOMETER).state))
        home.set(THERMOMETER, 20)
    assert skewed.target_temperature == 25
    assert len(home.calls_to(skewed)) <= 5
    assert len(home.calls_to(true)) == 1


async def test_the_offset_is_kept_while_the_radiator_is_cold(rig, home):
    valve = Thermostat("Valve", current_temperature=23)
    await rig.start(valve, temperature=home.set(THERMOMETER, 20, "temperature"))
    await rig.wish(heat=15, temperature=20)
    valve.report(current_temperature=20)
    for _ in range(12):
        await home.stay(minutes=30)
        assert await rig.wish(heat=15, temperature=20) == []
    assert await rig.wish(heat=21, temperature=20) == setpoint(24)


async def test_no_offset_is_learnt_from_a_silent_or_estimated_thermometer(rig, home):
    valve = Thermostat("Valve", current_temperature=18)
    await rig.start(valve, temperature=home.set(THERMOMETER, 18, "temperature"))
    await rig.wish(heat=21, temperature=18)
    await home.advance(hours=2)
    valve.report(current_temperature=23)
    for estimated in [frozenset()] * 4 + [frozenset({"temperature"})] * 4:
        await home.advance(hours=1)
        if estimated:
            home.set(THERMOMETER, 18)
        await rig.wish(heat=21, temperature=18, estimated=estimated)
    assert valve.target_temperature == 21


async def test_a_shared_thermostat_serves_the_neediest_room(rig, home):
    await home.add(unit := split_unit(current_temperature=21))
    await rig.load({"study": rig.settings(unit), "hall": rig.settings(unit)})
    await rig.wish(heat=22, temperature=21)
    assert await rig.wish("hall", off=True, temperature=21) == []
    hall = rig.sees(unit, "hall")
    assert (hall.mode, hall.action) == (Mode.OFF, Mode.HEAT)

    await rig.load()
    assert await rig.wish("hall", off=True, temperature=21) == []
    assert await rig.wish("hall", cool=25, temperature=29) == mode("off")
    assert await rig.wish("hall", cool=25, temperature=29) == []
    await home.advance(minutes=10)
    await rig.wish("hall", cool=25, temperature=29)
    assert unit.hvac_mode == "cool"


async def test_a_shared_thermostat_is_handed_back_by_its_last_room(rig, home):
    await home.add(valve := Thermostat("Valve"))
    await rig.load({"study": rig.settings(valve), "hall": rig.settings(valve)})
    await rig.wish(heat=23)
    await rig.wish("hall", heat=17)
    rig.room.set_control(Control.HEATING, False)
    assert rig.sees(valve).charge is Charge.NOBODY
    assert await rig.wish("hall", heat=17) == setpoint(17)
    rig.devices.rooms["hall"].set_control(Control.HEATING, False)
    assert valve.target_temperature == 20


async def test_recorded_states_give_plain_values(rig):
    await rig.start(
        Thermostat("Valve"), Light("Lamp"), Cover("Blind"), inverted_covers=("cover.blind",)
    )
    valve = {"temperature": 24, "current_temperature": 22, "hvac_action": "heating"}
    states = [
        State("climate.valve", "heat", valve),
        State("light.lamp", "on"),
        State("cover.blind", "open", {"current_position": 30, "supported_features": 15}),
    ]
    past = rig.room.read_past({s.entity_id: s for s in states}, Reading(time=0, temperature=19))
    thermostat = past.thermostats["climate.valve"]
    assert (thermostat.mode, thermostat.setpoint, thermostat.action) == (Mode.HEAT, 21, Mode.HEAT)
    assert (past.device_temperature, past.lamp.level, past.blind.level) == (22, None, 70)
    assert rig.room.read_past({}, Reading(time=0)) == Reading(time=0)
