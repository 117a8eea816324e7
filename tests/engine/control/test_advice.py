from dataclasses import replace

import pytest

from smart_climate_engine.clock import HOUR
from smart_climate_engine.control.advice import ROOM_PROMPTS_PER_DAY
from smart_climate_engine.control.controller import RoomController
from smart_climate_engine.control.decision import Advice, AdviceReason, Move
from smart_climate_engine.control.memory import Memory
from smart_climate_engine.room.model import RoomModel
from smart_climate_engine.room.reading import Mode
from smart_climate_engine.room.spec import Blind, Comfort, Weights
from tests.made_up_room import (
    NO_LOG,
    SPLIT,
    SUMMER,
    MadeUpRoom,
    at,
    decide,
    during,
    heating,
    outlook_of,
    reading_of,
    spec_of,
    step,
)

pytestmark = pytest.mark.filterwarnings("error")

WINDOW = spec_of(SPLIT, has_window=True, comfort=Comfort(sleep=(23, 7)))
DOOR = spec_of(SPLIT, has_door=True)
STALE = {"co2": 2200.0, "occupied": True, "outdoor_temperature": 12.0, "temperature": 21.0}
SPENT = Memory(prompts=(at(8),) * ROOM_PROMPTS_PER_DAY)


def prompt(move, reason):
    return Advice(move=move, reason=reason, prompt=True)


def prompts(moments, opening):
    advised = ((m.hour, getattr(m.decision, f"{opening}_advice")) for m in moments)
    return [(hour, advice.move) for hour, advice in advised if advice.prompt]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({}, AdviceReason.STALE_AIR),
        ({"co2": None, "humidity": 85.0, "outdoor_humidity": 60.0}, AdviceReason.DAMP_AIR),
        (
            {"co2": None, "temperature": 28.0, "outdoor_temperature": 17.0},
            AdviceReason.FREE_COOLING,
        ),
        (
            {"co2": 450.0, "temperature": 18.6, "outdoor_temperature": 26.0},
            AdviceReason.FREE_WARMTH,
        ),
    ],
)
def test_a_window_is_opened_for_a_stated_reason(fields, reason):
    unheated = replace(WINDOW, sources=())
    assert decide(unheated, **STALE | fields).window_advice == prompt(Move.OPEN, reason)


@pytest.mark.parametrize(
    "fields",
    [
        {"co2": 500.0},
        {"co2": None},
        {"occupied": False},
        {"occupied": False, "scheduled": True},
        {"time": at(3)},
        {"time": at(22.75)},
        {"raining": True},
        {"humidity": 55.0, "outdoor_temperature": 22.0, "outdoor_humidity": 95.0},
        {"outdoor_temperature": None},
        {"temperature": 17.5},
        {"may_prompt": False},
        {"memory": SPENT},
    ],
    ids=lambda fields: " ".join(fields),
)
def test_no_window_is_opened_when_it_is_needless_unwelcome_or_harmful(fields):
    eager = replace(WINDOW, weights=Weights(air=10 if "co2" not in fields else 1))
    assert decide(eager, **STALE).window_advice.move is Move.OPEN
    assert decide(eager, **STALE | fields).window_advice == Advice()


def test_nobody_is_woken_in_a_room_without_sleep_hours_or_an_occupancy_sensor():
    spec = spec_of(SPLIT, has_window=True)
    night = STALE | {"time": at(3), "occupied": None, "anyone_home": True}
    assert not decide(spec, **night).window_advice.prompt


@pytest.mark.parametrize("contact", [True, False], ids=["contact", "no contact"])
@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"co2": 450.0, "outdoor_temperature": -5.0}, AdviceReason.AIRED),
        ({"occupied": False}, AdviceReason.ROOM_EMPTY),
        ({"raining": True}, AdviceReason.RAIN),
        ({"time": at(22.75)}, AdviceReason.NIGHT),
    ],
)
def test_an_open_gets_its_close_even_with_no_prompts_left(contact, fields, reason):
    _, memory = step(WINDOW, **STALE, window_open=False if contact else None)
    later = STALE | {"time": at(12.5), "window_open": contact or None} | fields
    spent = replace(memory, prompts=SPENT.prompts)
    decision = decide(WINDOW, **later, memory=spent, may_prompt=False)
    assert decision.window_advice == prompt(Move.CLOSE, reason)


@pytest.mark.parametrize("contact", [True, False], ids=["contact", "no contact"])
def test_a_close_does_not_follow_within_minutes(contact):
    _, memory = step(WINDOW, **STALE)
    soon = STALE | {"time": at(12) + 120, "occupied": False, "window_open": contact or None}
    assert not decide(WINDOW, **soon, memory=memory).window_advice.prompt


def test_a_window_without_a_contact_is_not_left_open_for_hours():
    _, memory = step(WINDOW, **STALE)
    decision = decide(WINDOW, **STALE, time=at(12) + 5 * HOUR, memory=memory)
    assert decision.window_advice == prompt(Move.CLOSE, AdviceReason.AIRED)


def test_rain_closes_a_window_that_people_opened_themselves():
    decision = decide(WINDOW, **STALE, window_open=True, raining=True)
    assert decision.window_advice == prompt(Move.CLOSE, AdviceReason.RAIN)


@pytest.mark.parametrize("unsensed", [(), ("window_open", "door_open")], ids=["contacts", "none"])
def test_a_days_advice_is_sparse_paired_and_keeps_the_air_fresh(unsensed):
    spec = replace(WINDOW, has_door=True)
    room = MadeUpRoom(spec, time=at(8), occupied=during(8, 18), outdoor=12.0, unsensed=unsensed)
    day = room.run(12)
    moves = [[move for _, move in prompts(day, opening)] for opening in ("window", "door")]
    assert 2 <= sum(map(len, moves)) <= ROOM_PROMPTS_PER_DAY
    for own in moves:
        assert own == [Move.OPEN, Move.CLOSE] * (len(own) // 2)
    assert max(moment.reading.co2 for moment in day) < 1500  # 2,600 ppm with everything shut


def test_the_last_two_prompts_are_not_spent_on_two_opens():
    spec = replace(WINDOW, has_door=True, weights=Weights(air=10))
    memory = Memory(prompts=SPENT.prompts[2:])
    decision = decide(spec, **STALE | {"co2": 3500.0}, memory=memory)
    assert decision.window_advice.prompt + decision.door_advice.prompt == 1


def test_ignored_advice_is_not_repeated_all_day():
    room = MadeUpRoom(WINDOW, time=at(8), outdoor=12.0, follows_advice=False)
    room.co2 = 2000
    day = room.run(12)
    asked = prompts(day, "window")
    assert {move for _, move in asked} == {Move.OPEN}
    assert 2 <= len(asked) <= ROOM_PROMPTS_PER_DAY
    assert sum(hour < 10 for hour, _ in asked) <= 2


def test_a_door_stays_open_for_the_night_only_if_the_user_chose_so():
    _, opened = step(DOOR, **STALE, time=at(20), door_open=False)
    bedtime = STALE | {"time": at(22.75), "door_open": True, "memory": opened}
    assert decide(DOOR, **bedtime).door_advice == prompt(Move.CLOSE, AdviceReason.NIGHT)
    assert decide(replace(DOOR, door_open_at_night=True), **bedtime).door_advice == Advice()
    assert decide(DOOR, **STALE, time=at(1), door_open=False).door_advice == Advice()


def test_a_door_to_a_cold_hall_is_shut_to_keep_warm():
    fields = {"door_open": True, "hall_temperature": 8.0, "temperature": 20.0}
    assert decide(DOOR, **fields).door_advice == prompt(Move.CLOSE, AdviceReason.KEEP_WARM)


def test_a_blind_without_a_motor_gets_advice():
    spec = spec_of(SPLIT, blind=Blind(motorised=False), window_area_m2=10)
    hot = {"temperature": 27.0, "outdoor_temperature": 33.0, "cloud_coverage": 0.0}
    decision, shut = step(spec, time=at(11, SUMMER), **hot)
    assert decision.blind is None
    assert decision.blind_advice == prompt(Move.CLOSE, AdviceReason.KEEP_COOL)
    assert decide(spec, time=at(23, SUMMER), memory=shut).blind_advice == Advice()
    gloomy = decide(spec, time=at(34, SUMMER), illuminance=30.0, memory=shut)
    assert gloomy.blind_advice == prompt(Move.OPEN, AdviceReason.DAYLIGHT)


def test_a_door_is_not_shut_for_warmth_with_no_prompt_left_to_open_it_again():
    fields = {"door_open": True, "hall_temperature": 14.0, "temperature": 20.0, "co2": 500.0}
    lived_in = RoomModel(parameters={"breath": 200, "door_ach": 6, "leak_ach": 0.3})

    def advice(prompts_given):
        controller = RoomController(DOOR, lived_in, None)
        reading = reading_of(DOOR, **fields)
        memory = Memory(prompts=(at(11.9),) * prompts_given)
        return controller.decide(reading, NO_LOG, outlook_of(reading.time), memory)[0].door_advice

    assert advice(0).move is Move.CLOSE
    assert advice(ROOM_PROMPTS_PER_DAY - 1) == Advice()


def test_a_plant_is_not_stopped_for_an_open_that_may_be_ignored():
    cold = STALE | {"temperature": 19.5, "thermostats": {"split": heating(20)}}
    decision = decide(WINDOW, **cold, window_open=False)
    assert decision.window_advice.move is Move.OPEN
    assert decision.thermostats["split"].mode is Mode.HEAT
