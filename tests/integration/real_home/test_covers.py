"""Covers that settle, tilt, count backwards or know nothing, in a room that wants shade."""

import math
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from simulation.devices import Cover, Radio, Thermostat, Weather
from tests.integration.support.single_room import STUDY, set_up_study, split_unit

pytestmark = pytest.mark.real_home


@pytest.fixture
def start():
    return datetime(2027, 7, 13, 11, 1, tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.fixture
def sky():
    return Weather(
        "Sky",
        condition="sunny",
        cloud_coverage=0,
        native_temperature=32,
        native_wind_speed=7,
        native_wind_speed_unit="km/h",
    )


async def hot_room(home, sky, cover, **settings):
    presence = home.set("binary_sensor.presence", True)
    await set_up_study(
        home, split_unit(), sky, cover, temperature=28, occupancy=(presence,), **settings
    )


def is_held(home):
    return "blinds" in home.state("status", STUDY).attributes["held"]


async def test_a_settling_cover_is_not_taken_for_a_person(home, sky):
    await hot_room(home, sky, blind := Cover("Blind", radio=Radio(lose=1)))
    (call,) = home.calls_to(blind)
    target = call.data["position"]
    for share, error in [(0.5, 0), (0.2, 0), (0, 0), (0, 1)]:
        await home.advance(30)
        blind.report(current_cover_position=round(target + share * (100 - target)) + error)
    await home.advance(minutes=10)
    assert not is_held(home)
    assert home.calls_to(blind) == [call]

    blind.report(current_cover_position=100)
    await home.advance(5)
    assert is_held(home)


async def test_a_cover_without_a_position_is_closed_once(home, sky):
    blind = Cover("Blind", supported_features=11, current_cover_position=None)
    await hot_room(home, sky, blind)
    await home.stay(hours=1)
    await home.restart()
    await home.stay(hours=2)
    assert [call.service for call in home.calls_to(blind)] == ["close_cover"]


async def test_an_inverted_awning_is_inverted_on_every_path(home, sky):
    awning = Cover("Awning", device_class="awning", current_cover_position=0)
    await hot_room(home, sky, awning, inverted_covers=(awning.entity_id,))
    assert awning.current_cover_position > 50
    sky.report(native_wind_speed=60)
    await home.advance(5)
    assert awning.current_cover_position == 0
    sky.report(native_wind_speed=5)
    await home.stay(hours=1)
    assert awning.current_cover_position > 50
    await home.call("switch.turn_off", home.entity_id("blind_control", STUDY))
    assert awning.current_cover_position == 0


async def test_an_inverted_blind_is_shut_for_the_night_and_read_the_right_way_round(home):
    await home.advance_to(23)
    blind = Cover("Blind", current_cover_position=100)
    await set_up_study(home, Thermostat("Valve"), blind, inverted_covers=(blind.entity_id,))
    await home.stay(hours=1)
    await home.call("switch.turn_off", home.entity_id("blind_control", STUDY))
    assert home.calls_to(blind) == []
    await home.call("switch.turn_on", home.entity_id("blind_control", STUDY))
    await home.advance_to(9)
    assert blind.current_cover_position < 50


async def test_a_blind_that_misses_its_commands_holds_no_other(home, sky):
    deaf, other = Cover("Deaf", radio=Radio(lose=math.inf)), Cover("Other")
    presence = home.set("binary_sensor.presence", True)
    await set_up_study(home, split_unit(), sky, deaf, other, temperature=28, occupancy=(presence,))
    await home.stay(minutes=45)
    assert other.current_cover_position < 50
    assert not is_held(home)
    assert "device_not_responding" in home.notices


async def test_slats_that_turn_by_themselves_start_no_hold(home, sky):
    blind = Cover("Blind", supported_features=255, current_cover_tilt_position=35)
    await hot_room(home, sky, blind)
    (call,) = home.calls_to(blind)
    await home.advance(40)
    blind.report(current_cover_position=call.data["position"] + 1, current_cover_tilt_position=100)
    await home.advance(minutes=10)
    assert not is_held(home)
    assert home.calls_to(blind) == [call]


async def test_a_tilt_only_cover_gets_no_position(home, sky):
    slats = Cover("Slats", supported_features=240, current_cover_tilt_position=100)
    await hot_room(home, sky, slats)
    assert [call.service for call in home.calls_to(slats)] == ["set_cover_tilt_position"]


async def test_nobody_is_locked_out_on_the_balcony(home, sky):
    door = home.set("binary_sensor.balcony", True)
    await hot_room(home, sky, shutter := Cover("Shutter"), balcony_doors=(door,))
    for contact in (True, "unknown", None):
        home.set(door, contact)
        await home.stay(minutes=40)
        await home.restart()
    assert home.calls_to(shutter) == []
    home.set(door, False)
    await home.advance(5)
    assert shutter.current_cover_position < 50


async def test_wind_pulls_an_awning_in_despite_a_hold_until_it_is_calm(home, sky):
    awning = Cover("Awning", device_class="awning")
    await hot_room(home, sky, awning, wind_limit=40 / 3.6)
    await home.call("cover.close_cover", awning.entity_id)
    await home.call("smart_climate_opt.hold", duration={"minutes": 8})
    positions = []
    for metres_a_second in (5, 14, 6, 13, 6):
        sky.report(native_wind_speed=metres_a_second * 3.6)
        await home.advance(5)
        positions.append(awning.current_cover_position)
        await home.advance(minutes=2)
    assert positions == [0, 100, 100, 100, 100]

    await home.call("smart_climate_opt.resume")
    await home.stay(minutes=20)
    assert awning.current_cover_position == 100
    await home.stay(minutes=30)
    assert awning.current_cover_position < 50


async def test_an_awning_is_in_for_as_long_as_nothing_tells_the_wind(home, sky):
    await hot_room(home, sky, awning := Cover("Awning", device_class="awning"))
    assert awning.current_cover_position < 50
    sky.report(native_wind_speed=None)
    await home.stay(minutes=35)
    assert (awning.current_cover_position, home.notices) == (100, ["wind_unknown"])

    sky.report(native_wind_speed=7)
    await home.stay(minutes=16)
    assert awning.current_cover_position < 50
    assert home.notices == []
