"""Echoes, people, retries and the hand-back, which work alike for every device."""

import asyncio
import math
import random
import time

import pytest

from custom_components.smart_climate_opt.devices import Control
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.reading import (
    Charge,
    Mode,
)
from simulation.devices import Cover, Light, Radio, Thermostat
from tests.integration.support.single_room import split_unit


@pytest.mark.parametrize("seed", range(3))
async def test_late_and_lost_commands_are_never_taken_for_a_person(rig, home, seed):
    rng, unit = random.Random(seed), split_unit()
    await rig.start(unit)
    for _ in range(60):
        unit.radio = Radio(
            delay=rng.choice([0, 3, 75, 400, 900]), lose=rng.choice([0, 0, 1]), keeps_context=False
        )
        await rig.wish(**rng.choice([{"off": True}, {"heat": rng.randint(17, 23)}, {"cool": 25}]))
        await home.advance(rng.choice([1, 30, 200, 900]))
        if rng.random() < 0.1:
            await rig.load()
        assert rig.sees(unit).charge is Charge.US
    unit.radio = Radio()
    await rig.wish(heat=24)
    await home.advance(hours=1)
    assert (unit.hvac_mode, unit.target_temperature) == ("heat", 24)


async def test_a_call_that_raises_is_retried(rig, home):
    await rig.start(valve := Thermostat("Valve", radio=Radio(fails=True)))
    await rig.wish(heat=17)
    assert rig.sees(valve).setpoint == 17
    valve.radio.fails = False
    await home.advance(minutes=4)
    assert valve.target_temperature == 17


async def test_a_value_that_keeps_falling_back_is_a_fault_and_no_person(rig, home):
    await rig.start(valve := Thermostat("Valve"))
    await rig.wish(heat=17)
    for _ in range(120):
        await home.advance(30)
        valve.report(target_temperature=20)
    assert len(home.calls) == 4
    assert home.notices == ["device_not_responding"]
    assert (rig.sees(valve).charge, rig.sees(valve).setpoint) == (Charge.US, 20)
    assert await rig.wish(heat=17) == []
    rig.room.resume()
    await rig.wish(heat=17)
    assert (valve.target_temperature, home.notices) == (17, [])


async def test_whoever_turns_it_back_twice_is_a_person(rig, home):
    await rig.start(valve := Thermostat("Valve"))
    await rig.wish(heat=17)
    await home.advance(minutes=1)
    valve.report(target_temperature=20)
    await home.advance(minutes=5)
    valve.report(target_temperature=20)
    assert rig.sees(valve).charge is Charge.PERSON


async def test_whoever_hears_a_unit_start_and_turns_it_off_is_a_person(rig, home):
    await rig.start(unit := split_unit(hvac_mode="off", hvac_action="off"))
    await rig.wish(heat=21)
    await home.advance(10)
    unit.report(hvac_action="heating")
    await home.advance(10)
    unit.report(hvac_mode="off", hvac_action="off")
    assert rig.room.turned_off(Control.HEATING)


async def test_a_quick_hand_is_a_person_though_it_bears_our_context(rig):
    await rig.start(valve := Thermostat("Valve"))
    await rig.wish(heat=17)
    valve._write(target_temperature=23)
    assert rig.sees(valve).charge is Charge.PERSON


async def test_a_persons_call_holds_at_once_and_stops_our_retries(rig, home):
    await rig.start(valve := Thermostat("Valve", radio=Radio(lose=1, delay=60)))
    await rig.wish(heat=17)
    await home.call("climate.set_temperature", "all", temperature=20)
    assert rig.room.hold_until(Control.HEATING) == time.time() + 7200
    assert await rig.wish(heat=18) == []
    await home.advance(minutes=119)
    assert (len(home.calls), rig.sees(valve).charge) == (1, Charge.PERSON)
    rig.asked.clear()
    await home.advance(minutes=2)
    assert (rig.asked, rig.sees(valve).charge) == (["study"], Charge.US)


async def test_a_hanging_call_holds_up_no_other_device(rig, home):
    stuck, other, released = Thermostat("Stuck"), Thermostat("Other"), asyncio.Event()

    async def hang(**_):
        await released.wait()

    stuck.async_set_temperature = hang
    await rig.start(stuck, other)
    await rig.wish(heat=17)
    assert other.target_temperature == 17
    released.set()


async def test_hold_and_resume(rig, home):
    await rig.start(valve := Thermostat("Valve"), Light("Lamp"))
    rig.room.hold(8 * 3600, [Control.HEATING])
    end = rig.room.hold_until(Control.HEATING)
    valve.report(target_temperature=22)
    await rig.load()
    assert rig.room.hold_until(Control.HEATING) == end
    assert await rig.wish(heat=17, lamp=100) == [("turn_on", {"brightness_pct": 100})]

    valve.report(hvac_mode="off")
    await home.advance(hours=9)
    assert rig.room.turned_off(Control.HEATING)
    rig.room.resume()
    await rig.wish(heat=17)
    assert (valve.hvac_mode, valve.target_temperature) == ("heat", 17)


async def test_turning_off_what_we_had_turned_off_makes_it_the_persons(rig, home):
    await rig.start(unit := split_unit())
    await rig.wish(off=True)
    await home.call("climate.set_hvac_mode", unit.entity_id, hvac_mode="off")
    await home.advance(hours=24)
    assert await rig.wish(heat=21) == []


async def test_an_off_that_the_device_ignored_does_not_hold_for_good(rig, home):
    await rig.start(unit := split_unit(radio=Radio(lose=1)))
    await home.call("climate.set_hvac_mode", unit.entity_id, hvac_mode="off")
    await home.advance(hours=3)
    await rig.wish(heat=21)
    await rig.wish(heat=22)
    assert (unit.hvac_mode, unit.target_temperature) == ("heat", 22)


async def test_our_off_is_ours_even_if_it_lands_while_we_are_down(rig, home):
    await rig.start(unit := split_unit(radio=Radio(delay=60)))
    await rig.wish(off=True)
    stored = rig.unload()
    await home.advance(hours=1)
    await rig.load(stored=stored)
    assert (unit.hvac_mode, rig.sees(unit).charge, home.notices) == ("off", Charge.US, [])


@pytest.mark.parametrize(
    ("make", "default"),
    [
        (lambda: Light("Lamp"), {"is_on": True}),
        (lambda: split_unit(assumed_state=True), {"hvac_mode": "off"}),
    ],
    ids=["a bulb after a power cut", "an infrared remote that has forgotten"],
)
async def test_a_default_after_downtime_is_nobodys_doing(rig, home, make, default):
    await rig.start(device := make())
    stored = rig.unload()
    device.report(**default)
    await rig.load(stored=stored)
    assert [rig.room.hold_until(each) or rig.room.turned_off(each) for each in Control] == [0] * 3


async def test_a_change_that_passes_leaves_the_hand_back_owed(rig, home):
    await rig.start(valve := Thermostat("Valve"))
    await rig.wish(heat=16)
    await home.advance(minutes=10)
    valve.report(target_temperature=30)
    assert rig.sees(valve).charge is Charge.PERSON
    await home.advance(minutes=2)
    valve.report(target_temperature=16)
    assert rig.sees(valve).charge is Charge.US
    await rig.disable()
    assert valve.target_temperature == 20


async def test_whoever_turns_it_on_and_off_again_means_off(rig, home):
    await rig.start(unit := split_unit())
    await rig.wish(off=True)
    await home.advance(minutes=10)
    unit.report(hvac_mode="heat")
    unit.report(hvac_mode="off")
    assert rig.room.turned_off(Control.HEATING)


@pytest.mark.parametrize(("by_hand", "charge"), [(False, Charge.US), (True, Charge.PERSON)])
async def test_a_default_shown_on_return_changes_nothing(rig, home, by_hand, charge):
    await rig.start(unit := split_unit())
    if by_hand:
        unit.report(hvac_mode="off")
    else:
        await rig.wish(off=True)
    unit.report(available=False)
    await home.advance(hours=3)
    unit.report(available=True, hvac_mode="heat")
    await home.advance(20)
    unit.report(hvac_mode="off")
    await home.advance(hours=3)
    assert rig.sees(unit).charge is charge


async def test_an_old_command_is_not_retried_after_a_long_downtime(rig, home):
    await rig.start(Cover("Blind", radio=Radio(lose=1)))
    await rig.wish(blind=0)
    stored = rig.unload()
    await home.advance(hours=8)
    await rig.load(stored=stored)
    await home.advance(minutes=10)
    assert len(home.calls) == 1


async def test_frost_protection_is_never_given_up_and_never_lowers(rig, home):
    await rig.start(valve := Thermostat("Valve"))
    valve.report(target_temperature=22)
    assert await rig.wish(heat=9, safety=True) == []
    valve.report(target_temperature=5)
    valve.radio.lose = 6
    await rig.wish(heat=9, safety=True)
    await home.advance(hours=1)
    assert home.notices == ["device_not_responding"]
    await home.advance(hours=1)
    assert (valve.target_temperature, home.notices) == (9, [])


@pytest.mark.parametrize(
    ("wishes", "normal"),
    [
        ([{"heat": 16}], ("heat", 20)),
        ([{"heat": 23}], ("heat", 20)),
        ([{"heat": 20.5}], ("heat", 20.5)),
        ([{"off": True}], ("heat", 20)),
        ([{"cool": 22}, {"off": True}], ("cool", 25)),
    ],
)
@pytest.mark.parametrize("way", ["switch", "disable", "remove room", "take out", "fault"])
async def test_a_device_is_handed_back_once(rig, home, way, wishes, normal):
    await rig.start(unit := split_unit())
    for wish in wishes:
        await rig.wish(**wish)
    if way == "switch":
        rig.room.set_control(Control.HEATING, False)
    elif way == "disable":
        await rig.disable()
    elif way == "fault":
        rig.room.let_go()
    else:
        await rig.load({} if way == "remove room" else {"study": rig.settings()})
    assert (unit.hvac_mode, unit.target_temperature) == normal

    home.calls.clear()
    await home.advance(minutes=10)
    unit.report(target_temperature=28)
    await home.advance(hours=3)
    if way == "switch":
        await rig.wish(heat=9, safety=True)
    if way != "disable":
        await rig.load()
        await rig.disable()
    assert home.calls == []


async def test_what_is_a_persons_or_was_never_used_is_not_handed_back(rig, home):
    await rig.start(valve := Thermostat("Valve"), split_unit(hvac_mode="off"))
    await rig.wish(off=True)
    await home.advance(minutes=10)
    valve.report(hvac_mode="heat", target_temperature=15)
    home.calls.clear()
    await rig.disable()
    assert home.calls == []


async def test_a_valve_goes_back_to_its_own_schedule(rig):
    await rig.start(valve := Thermostat("Valve", hvac_modes=["heat", "auto"], hvac_mode="auto"))
    await rig.wish(heat=17)
    assert valve.hvac_mode == "heat"
    await rig.disable()
    assert valve.hvac_mode == "auto"


async def test_the_hand_back_overtakes_a_setback_that_is_under_way(rig, home):
    await rig.start(valve := Thermostat("Valve", radio=Radio(delay=60)))
    await rig.wish(heat=16)
    await home.advance(5)
    rig.room.set_control(Control.HEATING, False)
    await home.advance(minutes=30)
    assert (valve.target_temperature, len(home.calls)) == (20, 2)


async def test_a_lost_hand_back_is_reported_and_not_repeated(rig, home):
    await rig.start(valve := Thermostat("Valve"))
    await rig.wish(heat=16)
    valve.radio.lose = math.inf
    rig.room.set_control(Control.HEATING, False)
    await home.advance(hours=2)
    assert (len(home.calls), home.notices) == (2, ["device_not_responding"])


async def test_a_device_that_is_away_is_handed_back_on_its_return(rig, home):
    await rig.start(valve := Thermostat("Valve"))
    await rig.wish(heat=16)
    valve.report(available=False)
    await rig.load({})
    await rig.load()
    valve.report(available=True)
    assert valve.target_temperature == 20


async def test_a_device_that_is_away_at_removal_is_reported(rig, home):
    await rig.start(valve := Thermostat("Valve"))
    await rig.wish(heat=16)
    valve.report(available=False)
    await rig.disable()
    assert home.notices == ["hand_back_failed"]


async def test_a_device_found_off_is_ours_to_run(rig, home):
    await rig.start(unit := split_unit(), control_heating=False)
    unit.report(hvac_mode="off")
    assert await rig.wish(heat=21) == []
    rig.room.set_control(Control.HEATING, True)
    await rig.wish(heat=21)
    assert (unit.hvac_mode, rig.sees(unit).mode) == ("heat", Mode.HEAT)
