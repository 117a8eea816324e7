"""A month of random faults, through which the order of who wins must hold.

Each rule returns None where it does not apply, and otherwise whether it holds.
"""

import logging
import os
from collections import Counter, defaultdict

from homeassistant.helpers import issue_registry as ir
from homeassistant.util import dt as dt_util

from custom_components.smart_climate_opt.const import DOMAIN
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Place
from custom_components.smart_climate_opt.engine.smart_climate_engine.sun import sun_position
from tests.integration.support.faulty_home import (
    CONTROLS,
    DAY,
    EPISODES,
    HOLD,
    HOUR,
    MINUTE,
    SLEEP,
    STEP,
    FaultyHome,
)
from tests.integration.support.single_room import cools_to, heats_to

SEED = int(os.environ.get("FAULT_SEED", "0"))
BERLIN = Place(time_zone="Europe/Berlin", latitude=52.5, longitude=13.4)
THERMOSTATS = ("valve", "unit")
BAND, FROST = (20, 25), 7


def sound(world, name, seconds=HOUR):
    """The device has been obeying and reporting for a while."""
    faults = (f"{name} {fault}" for fault in ("deaf", "late", "offline"))
    return world.free_of(*faults, seconds=seconds)


def controlled(world, name, seconds=0):
    return world.free_of(f"{CONTROLS[name]} control off", seconds=seconds)


def ours(world, name):
    """Nothing outranks the plan for this device."""
    hands = (f"{name} touched", f"{name} turned off")
    settled = sound(world, name) and controlled(world, name, HOUR)
    # A command that was given up is reported, and not repeated until the wish changes.
    notice = f"device_not_responding_{world.devices[name].entity_id}"
    given_up = ir.async_get(world.home.hass).async_get_issue(DOMAIN, notice)
    return settled and not given_up and world.free_of(*hands, seconds=HOLD + HOUR)


def measured(world):
    return world.free_of("thermometer dead", "thermometer frozen", seconds=2 * STEP)


def safety_applies(world, name):
    if name == "blind":
        return not world.free_of("storm", seconds=HOUR)
    return name in THERMOSTATS and (world.room.temperature < FROST + 4 or not measured(world))


def control_off_means_no_call(world, name, calls):
    off_for = world.lasting(f"{CONTROLS[name]} control off")
    handed_back = off_for is not None and off_for > STEP and sound(world, name, off_for + HOUR)
    return not calls if handed_back else None


def no_blind_is_lowered_over_an_open_door(world, name, calls):
    if name != "blind" or world.free_of("balcony door open", "door contact dead"):
        return None
    return all(position(call) >= world.blind_before for call in calls)


def frost_starts_the_heating(world, name, calls):
    if name not in THERMOSTATS or not (sound(world, name) and controlled(world, name, STEP)):
        return None
    freezing = measured(world) and world.room.temperature < FROST - 0.1
    return heats_to(world.devices[name]) >= FROST if freezing else None


def wind_pulls_the_blind_in(world, name, calls):
    if name != "blind" or world.free_of("storm") or not sound(world, name):
        return None
    applies = controlled(world, name, STEP) and world.free_of("blind touched", seconds=STEP)
    return world.devices[name].current_cover_position == 100 if applies else None


def a_persons_change_is_left_alone(world, name, calls):
    since = world.now - world.began.get(f"{name} touched", -HOLD)
    if since > HOLD - STEP or safety_applies(world, name):
        return None
    # A change while it was away or we were not in charge cannot be told from a default.
    seen = sound(world, name, since + HOUR) and controlled(world, name, since + STEP)
    return not calls if seen else None


def a_device_turned_off_stays_off(world, name, calls):
    since = world.lasting(f"{name} turned off")
    if since is None or safety_applies(world, name) or world.now - world.last_frost < since + STEP:
        return None
    # Turned off while it is offline counts too, but not while a command may be under way.
    obeying = world.free_of(f"{name} deaf", f"{name} late", seconds=since + HOUR)
    return not calls if obeying and controlled(world, name, since + STEP) else None


def an_open_window_pauses(world, name, calls):
    if name not in THERMOSTATS or world.free_of("window open") or not ours(world, name):
        return None
    if safety_applies(world, name):
        return None
    device = world.devices[name]
    return heats_to(device) < 10 and device.hvac_mode != "cool"


def commands_are_in_range(world, name, calls):
    setpoints = [call.data["temperature"] for call in calls if "temperature" in call.data]
    device = world.devices[name]
    if not setpoints:
        return None
    on_step = all(value % device.target_temperature_step == 0 for value in setpoints)
    return on_step and device.min_temp <= min(setpoints) <= max(setpoints) <= device.max_temp


def never_heating_and_cooling_at_once(world, name, calls):
    unit, valve = world.devices["unit"], world.devices["valve"]
    if name != "unit" or unit.hvac_mode != "cool" or not all(ours(world, n) for n in THERMOSTATS):
        return None
    return heats_to(valve) < cools_to(unit)


def an_occupied_room_is_not_left_far_from_its_band(world, name, calls):
    shut = world.free_of("window open", "balcony door open", "door contact dead", seconds=HOUR)
    if name != "unit" or not (shut and world.occupied and measured(world)):
        return None
    if not all(ours(world, each) for each in THERMOSTATS):
        return None
    air, thermostats = world.room.temperature, world.room.heaters
    if air < BAND[0] - 2:
        return max(map(heats_to, thermostats)) >= BAND[0] - 2
    return min(map(cools_to, thermostats)) <= BAND[1] + 2 if air > BAND[1] + 2 else None


def sleep_is_not_disturbed(world, name, calls):
    now = dt_util.now()
    asleep = all(
        not SLEEP[1] <= (now.hour + (now.minute - back) / 60) % 24 < SLEEP[0]
        for back in (0, STEP / MINUTE + 5)
    )
    if name in THERMOSTATS or not asleep or safety_applies(world, name):
        return None
    if not controlled(world, name):
        return None
    return not [call for call in calls if call.service != "turn_off"]


def no_blind_opens_after_dark(world, name, calls):
    if name != "blind" or safety_applies(world, name) or not controlled(world, name):
        return None
    elevation, _ = sun_position([world.now - STEP], BERLIN)
    dark = elevation[0] < -8
    return all(position(call) <= world.blind_before for call in calls) if dark else None


def position(call):
    return call.data.get("position", 100 if call.service == "open_cover" else 0)


RULES = (
    control_off_means_no_call,
    no_blind_is_lowered_over_an_open_door,
    frost_starts_the_heating,
    wind_pulls_the_blind_in,
    a_persons_change_is_left_alone,
    a_device_turned_off_stays_off,
    an_open_window_pauses,
    commands_are_in_range,
    never_heating_and_cooling_at_once,
    an_occupied_room_is_not_left_far_from_its_band,
    sleep_is_not_disturbed,
    no_blind_opens_after_dark,
)


async def test_who_wins_holds_through_a_month_of_faults(home, caplog):
    caplog.set_level(logging.ERROR)
    world = FaultyHome(home, SEED)
    await world.set_up()
    tested, broken = Counter(), defaultdict(list)
    for _ in range(30 * DAY // STEP):
        calls = await world.step()
        for name, device in world.devices.items():
            own = [call for call in calls if call.entity_id == device.entity_id]
            for rule in RULES:
                holds = rule(world, name, own)
                tested[rule.__name__] += holds is not None
                if holds is False:
                    broken[rule.__name__].append(f"{name}: {world.describe(own)}")

    assert not broken, "\n".join(
        f"{rule}, {len(cases)} times: {case}"
        for rule, cases in broken.items()
        for case in cases[:4]
    )
    assert not caplog.records
    assert min(tested.values()) >= 5, tested
    assert len(world.began) >= 0.9 * len(EPISODES)
    daily = Counter((call.time.date(), call.entity_id) for call in home.calls)
    assert max(daily.values()) <= 72
    assert max(Counter(event.time_fired.date() for event in home.advice).values(), default=0) <= 8
