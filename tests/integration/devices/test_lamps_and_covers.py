"""Several lamps or covers act as one level."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from homeassistant.setup import async_setup_component

from custom_components.smart_climate_opt.devices import Control
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.reading import (
    Charge,
    LevelState,
)
from simulation.devices import Cover, Light, Radio

PRESENCE = ("binary_sensor.presence",)
DOOR = "binary_sensor.balcony"


def position(value):
    return [("set_cover_position", {"position": value})]


async def test_every_level_reads_back_exactly(rig):
    await rig.start(dimmer := Light("Dimmer"), plain := Light("Plain", dimmable=False))
    assert rig.room.lamp().dimmable
    for level in [*range(5, 101, 5), 0]:
        await rig.wish(lamp=level)
        assert (dimmer.percent, plain.is_on) == (level, level > 0)
        assert rig.read().lamp == LevelState(level=level)
    assert [call.data for call in rig.home.calls_to(plain)] == [{}, {}]


async def test_a_lamp_that_fades_in_and_misses_a_little_has_obeyed(rig, home):
    await rig.start(lamp := Light("Lamp", radio=Radio(lose=1)))
    await rig.wish(lamp=5)
    for brightness in (255, 120, 30):
        await home.advance(2)
        lamp.report(is_on=True, brightness=brightness)
    await home.advance(hours=1)
    assert rig.read().lamp == LevelState(level=5)
    assert len(home.calls) == 1


async def test_a_lamp_switched_off_by_hand_stays_off_for_that_visit(rig, home):
    await rig.start(lamp := Light("Lamp"), occupancy=PRESENCE)
    await rig.wish(lamp=50, occupied=True)
    await home.advance(2)
    lamp.report(is_on=False)
    for minutes, occupied in [(180, True), (1, False), (5, True), (1, False)]:
        await home.advance(minutes=minutes)
        assert await rig.wish(lamp=50, occupied=occupied) == []
    await home.advance(minutes=20)
    await rig.wish(lamp=50, occupied=True)
    assert lamp.is_on


async def test_dimming_lights_no_lamp_that_is_off(rig, home):
    await rig.start(Light("Lit", is_on=True), other := Light("Other", is_on=True))
    await home.call("light.turn_on", other.entity_id, brightness=0)
    assert rig.read().lamp.charge is Charge.PERSON
    await home.advance(hours=3)
    assert await rig.wish(lamp=40) == [("turn_on", {"brightness_pct": 40})]
    assert not other.is_on


async def test_tinting_a_lamp_starts_no_hold_but_dimming_does(rig, home):
    await rig.start(lamp := Light("Lamp", is_on=True))
    await home.call("light.turn_on", lamp.entity_id, color_temp_kelvin=2700)
    assert rig.read().lamp.charge is Charge.US
    await home.call("light.turn_on", f"light.other, {lamp.entity_id}", brightness_pct=100)
    assert rig.read().lamp.charge is Charge.PERSON


async def test_a_lamp_switched_off_within_a_group_is_not_lit_again(rig, home):
    group = {"platform": "group", "name": "All", "entities": ["light.a", "light.b"]}
    assert await async_setup_component(home.hass, "light", {"light": group})
    await home.add(first := Light("A"), second := Light("B", radio=Radio(delay=3)))
    await home.advance()
    await rig.load({"study": rig.settings(lights=("light.all",))})
    await rig.wish(lamp=50)
    await home.advance(minutes=5)
    assert (first.percent, second.percent) == (50, 50)
    assert rig.read().lamp == LevelState(level=50)

    second.report(is_on=False)
    await home.advance()
    assert await rig.wish(lamp=70) == []
    await home.advance(hours=3)
    assert await rig.wish(lamp=70) == []
    await rig.wish(lamp=0)
    assert not first.is_on


async def test_a_lamp_shared_by_two_rooms_burns_while_either_wants_it(rig, home):
    await home.add(lamp := Light("Lamp"))
    await rig.load({"study": rig.settings(lamp), "hall": rig.settings(lamp)})
    await rig.wish(lamp=50)
    assert await rig.wish("hall", lamp=0) == []
    await rig.wish(lamp=0)
    assert not lamp.is_on


async def test_covers_that_differ_are_not_drawn_to_their_mean(rig):
    await rig.start(Cover("A"), Cover("B", current_cover_position=0))
    assert await rig.wish(blind=rig.read().blind.level) == []


async def test_what_a_room_has_follows_from_its_covers(rig):
    await rig.start(Cover("Awning", device_class="awning", supported_features=3))
    blind = rig.room.blind()
    assert (blind.motorised, blind.positionable, blind.wind_limit) == (True, False, 10)
    await rig.load({"study": rig.settings(manual_blind=True)})
    assert not rig.room.blind().motorised
    assert rig.room.lamp() is None


async def test_a_garage_door_is_never_moved(rig):
    await rig.start(Cover("Garage", device_class="garage"))
    assert await rig.wish(blind=0) == []


@pytest.mark.parametrize(
    ("features", "call"),
    [(128, ("set_cover_tilt_position", {"tilt_position": 30})), (48, ("close_cover_tilt", {}))],
)
async def test_slats_are_used_where_nothing_else_moves(rig, features, call):
    await rig.start(Cover("Slats", supported_features=features, current_cover_tilt_position=100))
    assert await rig.wish(blind=30) == [call]


async def test_a_cover_that_is_stopped_on_its_way_is_left_there(rig, home):
    await rig.start(blind := Cover("Blind", radio=Radio(lose=1)))
    await rig.wish(blind=0)
    await home.advance(10)
    blind.report(current_cover_position=60)
    await home.advance(minutes=10)
    assert rig.read().blind == LevelState(level=60, charge=Charge.PERSON)
    assert len(home.calls) == 1


async def test_a_cover_that_claims_to_be_there_and_then_travels_is_no_person(rig, home):
    await rig.start(blind := Cover("Blind"))
    await rig.wish(blind=30)
    for reported in (90, 70, 50, 35):
        await home.advance(20)
        blind.report(current_cover_position=reported)
    await home.advance(minutes=30)
    assert rig.read().blind == LevelState(level=30)
    assert len(home.calls) == 1


@pytest.mark.parametrize("contact", [True, None, "unknown"])
async def test_a_retry_does_not_lower_a_blind_over_a_door(rig, home, contact):
    blind = Cover("Blind", radio=Radio(lose=2))
    await rig.start(blind, balcony_doors=(home.set(DOOR, False),))
    await rig.wish(blind=0)
    await home.advance(minutes=5)
    home.set(DOOR, contact)
    await home.advance(hours=1)
    assert await rig.wish(blind=0) == []
    assert (blind.current_cover_position, home.notices) == (100, [])


async def test_a_blind_on_its_way_down_goes_back_when_the_door_opens(rig, home):
    blind = Cover("Blind", radio=Radio(delay=20))
    await rig.start(blind, balcony_doors=(home.set(DOOR, False),))
    await rig.wish(blind=0)
    await home.advance(5)
    home.set(DOOR, True)
    await home.advance(minutes=10)
    assert rig.sent() == position(0) + position(100)

    home.set(DOOR, False)
    await rig.wish(blind=0)
    await home.advance(minutes=10)
    home.set(DOOR, True)  # airing behind a shut blind
    await home.advance(minutes=10)
    assert blind.current_cover_position == 0
    assert await rig.wish(blind=50, blind_blocked=True) == position(50)


async def test_wind_pulls_in_an_awning_that_may_have_been_moved_unseen(rig):
    await rig.start(Cover("Awning", supported_features=11, current_cover_position=None))
    assert await rig.wish(blind=100) == [("open_cover", {})]
    assert await rig.wish(blind=100, safety=True) == [("open_cover", {})]
    assert await rig.wish(blind=100, safety=True) == []


@pytest.mark.parametrize("start", [datetime(2027, 1, 12, 22, tzinfo=ZoneInfo("Europe/Berlin"))])
async def test_a_hand_back_after_dark_pulls_in_awnings_and_leaves_blinds_shut(rig):
    await rig.start(blind := Cover("Blind"), awning := Cover("Awning", device_class="awning"))
    await rig.wish(blind=0)
    rig.room.set_control(Control.BLINDS, False)
    assert (blind.current_cover_position, awning.current_cover_position) == (0, 100)


@pytest.mark.parametrize("attribute", ["entity_id", "group_entities"])
async def test_a_call_to_a_lamp_deep_in_any_kind_of_group_holds_the_group(rig, home, attribute):
    await home.add(Light("Bulb", is_on=True))
    for group, member in (("light.inner", "light.bulb"), ("light.outer", "light.inner")):
        home.hass.states.async_set(group, "on", {attribute: [member]})
    await rig.load({"study": rig.settings(lights=("light.outer",))})
    await home.call("light.turn_off", "light.bulb", transition=180)
    assert rig.read().lamp.charge is Charge.PERSON
