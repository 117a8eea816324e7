"""The order of rank: control off, an open door, frost and wind, people, a window, the plan."""

from dataclasses import replace

import pytest

from smart_climate_engine.air import relative_humidity, vapour_pressure
from smart_climate_engine.control.decision import LevelWish, Notice, Status
from smart_climate_engine.control.memory import Memory, Run
from smart_climate_engine.control.rules import MOST_COMMANDS_PER_DAY
from smart_climate_engine.room.reading import Charge, LevelState, Mode
from smart_climate_engine.room.spec import Blind, Comfort, Lamp, Weights
from tests.made_up_room import (
    HEATER,
    SPLIT,
    SUMMER,
    VALVE,
    MadeUpRoom,
    at,
    cooling,
    decide,
    during,
    heating,
    off,
    spec_of,
    step,
)

pytestmark = pytest.mark.filterwarnings("error")

FULL = spec_of(SPLIT, lamp=Lamp(), blind=Blind(wind_limit=10), has_window=True)
HOT = {"time": at(12, SUMMER), "temperature": 28.0, "outdoor_temperature": 34.0}
GLARE = HOT | {"occupied": False, "scheduled": True, "cloud_coverage": 0.0}
CALM = GLARE | {"wind_speed": 2.0}
MISERLY = Weights(cost=10, temperature=0.1)
SHUT = LevelState(level=0)


def in_charge(charge):
    return {
        "thermostats": {"split": off(charge=charge)},
        "lamp": LevelState(level=0, charge=charge),
        "blind": LevelState(level=0, charge=charge),
    }


def works(wish, air):
    return wish.mode * (wish.setpoint - air) > 0


def test_with_control_off_not_even_frost_or_wind_moves_anything():
    decision = decide(
        FULL, **in_charge(Charge.NOBODY), temperature=3.0, wind_speed=30.0, window_open=True
    )
    assert (decision.thermostats, decision.lamp, decision.blind) == ({}, None, None)
    assert decision.status is Status.WATCHING
    assert decision.notices == {Notice.FROST_WITH_OPEN_WINDOW}


@pytest.mark.parametrize(
    ("charge", "status"),
    [(Charge.PERSON, Status.MANUAL_HOLD), (Charge.OFFLINE, Status.DEVICE_OFFLINE)],
)
def test_devices_that_are_held_or_offline_are_left_alone(charge, status):
    decision = decide(FULL, **in_charge(charge), temperature=12.0, occupied=True, illuminance=0.0)
    assert (decision.thermostats, decision.lamp, decision.blind) == ({}, None, None)
    assert decision.status is status


def test_a_blind_is_never_lowered_over_an_open_door():
    assert decide(FULL, **CALM).blind.level < 100
    assert decide(FULL, **CALM, blind_blocked=True).blind.level == 100


def test_wind_pulls_an_awning_in_over_a_hold_and_keeps_it_in_between_gusts():
    held = LevelState(level=0, charge=Charge.PERSON)
    assert decide(FULL, **GLARE, blind=held, wind_speed=9.0).blind is None
    gust, memory = step(FULL, **GLARE, blind=held, wind_speed=11.0)
    assert gust.blind == LevelWish(level=100, safety=True)
    lull, calm = (
        decide(FULL, **GLARE | {"time": at(hour, SUMMER)}, wind_speed=2.0, memory=memory).blind
        for hour in (12.1, 14)
    )
    assert lull.level == 100 > calm.level


def without_wind(memory, *blinds):
    """A decision for each of the blind's states, a quarter of an hour apart."""
    for index, blind in enumerate(blinds, 1):
        later = GLARE | {"time": GLARE["time"] + 900 * index}
        decision, memory = step(FULL, **later, blind=blind, memory=memory)
        yield decision


def test_in_unknown_wind_an_awning_stays_in_and_a_plain_blind_works():
    first, second = without_wind(None, *[LevelState(level=100)] * 2)
    assert first.blind.level == second.blind.level == 100
    assert (first.notices, second.notices) == (set(), {Notice.WIND_UNKNOWN})
    plain = decide(replace(FULL, blind=Blind()), **GLARE)
    assert plain.blind.level < 100
    assert not plain.notices


@pytest.mark.parametrize("charge", [Charge.US, Charge.PERSON], ids=["ours", "on hold"])
def test_unknown_wind_takes_back_what_we_put_out_but_not_what_a_person_did(charge):
    calm, memory = step(FULL, **CALM)
    out = LevelState(level=calm.blind.level, charge=charge)
    by_hand, hold_over = replace(out, charge=Charge.PERSON), replace(out, charge=Charge.US)

    dropout, lasting, held, *later = without_wind(memory, out, out, by_hand, hold_over, hold_over)

    assert lasting.blind == LevelWish(level=100, safety=True)
    assert held.blind is None
    assert not any(each.blind and each.blind.safety for each in (dropout, *later))


@pytest.mark.parametrize("source", [SPLIT, VALVE], ids=["split", "valve"])
@pytest.mark.parametrize(
    ("charge", "fields"),
    [(Charge.PERSON, {}), (Charge.US, {"window_open": True}), (Charge.US, {"comfort_off": True})],
    ids=["turned off by hand", "open window", "room off"],
)
def test_frost_outranks_people_windows_and_rest_times(source, charge, fields):
    resting = Memory(runs={source.id: Run(since=at(12) - 10)})
    thermostats = {source.id: off(charge=charge)}
    decision = decide(
        spec_of(source), temperature=6.5, thermostats=thermostats, memory=resting, **fields
    )
    wish = decision.thermostats[source.id]
    assert (decision.status, wish.mode, wish.safety) == (Status.FROST_PROTECTION, Mode.HEAT, True)
    assert 7 < wish.setpoint <= max(source.min_setpoint, 12)


def test_frost_protection_ends_only_clear_of_the_limit_and_never_turns_a_person_down():
    spec = spec_of(VALVE)
    _, frozen = step(spec, temperature=6.5, comfort_off=True)
    statuses = [
        decide(spec, temperature=air, comfort_off=True, memory=memory).status
        for air, memory in ((7.3, frozen), (7.3, Memory()), (11.0, frozen))
    ]
    assert statuses == [Status.FROST_PROTECTION, Status.OFF, Status.OFF]
    turned_up = {"valve": heating(22, charge=Charge.PERSON)}
    assert decide(spec, temperature=6.5, thermostats=turned_up).thermostats == {}


@pytest.mark.parametrize(
    ("source", "state", "fields"),
    [
        (SPLIT, heating(21), {"temperature": 14.0}),
        (VALVE, heating(21), {"temperature": 14.0}),
        (replace(HEATER, min_setpoint=16), heating(21), {"temperature": 14.0}),
        (SPLIT, cooling(24), HOT),
    ],
    ids=["split", "valve", "heater with a high minimum", "cooling"],
)
@pytest.mark.parametrize(
    ("cause", "status"), [("window_open", Status.WINDOW_OPEN), ("comfort_off", Status.OFF)]
)
def test_an_open_window_or_a_room_that_is_off_stops_at_once(source, state, fields, cause, status):
    just_started = Memory(
        runs={source.id: Run(action=state.mode, since=fields.get("time", at(12)))}
    )
    decision = decide(
        spec_of(source),
        **fields,
        **{cause: True},
        thermostats={source.id: state},
        memory=just_started,
    )
    assert decision.status is status
    assert not works(decision.thermostats[source.id], fields["temperature"])
    assert not decision.fuel_demand


def test_a_persons_setting_outranks_an_open_window():
    held = {"valve": heating(23, charge=Charge.PERSON)}
    decision = decide(spec_of(VALVE), window_open=True, thermostats=held)
    assert (decision.thermostats, decision.fuel_demand) == ({}, True)


def test_we_do_not_work_against_a_source_that_a_person_runs():
    spec = spec_of(SPLIT, VALVE)
    cools = {"split": cooling(16, charge=Charge.PERSON), "valve": heating(20)}
    assert not works(decide(spec, temperature=19.0, thermostats=cools).thermostats["valve"], 19)
    heats = {"split": off(), "valve": heating(30, charge=Charge.PERSON)}
    assert not works(decide(spec, **HOT, thermostats=heats).thermostats["split"], 28)


def test_a_parked_radiator_does_not_heat_against_a_person_who_cools_hard():
    cools = {"split": cooling(16, charge=Charge.PERSON), "valve": heating(18, action=Mode.OFF)}
    wishes = decide(spec_of(SPLIT, VALVE), temperature=17.0, thermostats=cools).thermostats
    assert not works(wishes["valve"], 17)


def test_a_negative_price_never_heats_and_cools_at_once():
    narrow = Comfort(temperature_min=21, temperature_max=22)
    room = MadeUpRoom(spec_of(SPLIT, HEATER, comfort=narrow), time=at(8, SUMMER), price=-3.0)
    room.outdoor = during(11, 16, 34.0, 8.0)
    modes = [{s.action for s in moment.reading.thermostats.values()} for moment in room.run(12)]
    assert set().union(*modes) >= {Mode.HEAT, Mode.COOL}
    assert not any(both >= {Mode.HEAT, Mode.COOL} for both in modes)


@pytest.mark.parametrize(
    ("first", "then", "status"),
    [(17.0, {"away": True}, Status.MINIMUM_RUN_TIME), (24.0, {}, Status.MINIMUM_REST_TIME)],
)
def test_a_compressor_keeps_its_run_and_rest_times(first, then, status):
    spec = spec_of(replace(SPLIT, min_run_minutes=20, min_rest_minutes=20))
    before = {"split": off() if first < 20 else heating(25)}
    decision, memory = step(spec, temperature=first, thermostats=before, window_open=first > 20)
    wish = decision.thermostats["split"]
    after = {"split": replace(heating(wish.setpoint), mode=wish.mode)}
    early, late = (
        decide(spec, time=at(hour), temperature=17.0, thermostats=after, memory=memory, **then)
        for hour in (12.25, 12.4)
    )
    assert (early.status, early.thermostats) == (status, {})
    assert works(late.thermostats["split"], 17) != works(wish, first)


@pytest.mark.parametrize(
    ("source", "outdoor", "air"), [(HEATER, -5.0, 19), (VALVE, -5.0, 19), (SPLIT, 38.0, 26)]
)
def test_no_price_or_weight_takes_an_occupied_room_2_k_from_its_band(source, outdoor, air):
    spec = spec_of(replace(source, fuel_price=source.fuel_price and 100.0), weights=MISERLY)
    room = MadeUpRoom(spec, air=air, outdoor=outdoor, price=300.0)
    temperatures = [moment.reading.temperature for moment in room.run(6)]
    assert 17.8 < min(temperatures) <= max(temperatures) < 27.2
    assert not 19.5 < temperatures[-1] < 25.5
    assert len(room.memory.commands) < 12, "the limit is held, not bounced off"


@pytest.mark.parametrize("humidity", [None, 45.0, 80.0])
def test_no_price_takes_an_empty_room_down_to_mould(humidity):
    fields = {"occupied": False, "away": True, "ahead": {"import_price": 300.0}}
    air = 14.0 if humidity == 80 else 11.5
    decision = decide(
        spec_of(HEATER, weights=MISERLY), temperature=air, humidity=humidity, **fields
    )
    wish = decision.thermostats["heater"]
    assert wish.mode is Mode.HEAT
    assert 12 <= wish.setpoint <= 18
    if humidity:
        assert relative_humidity(wish.setpoint, vapour_pressure(air, humidity)) < 70


def test_in_sleep_hours_no_lamp_comes_on_and_no_blind_moves():
    dawn = {"time": at(6, SUMMER), "occupied": True, "illuminance": 0.0, "blind": SHUT}
    awake = decide(FULL, **dawn)
    assert awake.lamp.level + awake.blind.level > 0
    sleeping = replace(FULL, comfort=Comfort(sleep=(23, 14)))
    asleep = decide(sleeping, **dawn)
    assert (asleep.lamp.level, asleep.blind.level) == (0, 0)
    assert decide(sleeping, **GLARE).blind.level == 100


def test_no_blind_opens_after_dark_even_to_let_heat_out():
    warm = {"temperature": 28.0, "outdoor_temperature": 16.0, "occupied": True, "blind": SHUT}
    spec = spec_of(blind=Blind(), window_area_m2=20, window_azimuth_deg=270)
    assert decide(spec, time=at(22.5, SUMMER), **warm).blind.level == 0
    assert decide(spec, time=at(4.5, SUMMER), **warm).blind.level > 0


def test_a_blind_at_an_unknown_position_is_not_opened():
    decision = decide(FULL, time=at(22), blind=LevelState(level=None), blind_blocked=True)
    assert decision.blind is None


def test_beyond_the_days_commands_only_comfort_moves_anything():
    spent = Memory(commands=(at(11),) * MOST_COMMANDS_PER_DAY)
    tempting = {"ahead": {"import_price": during(12, 14, -1.0, 0.3)}, "blind": SHUT}
    fields = tempting | {"temperature": 19.0, "occupied": True, "illuminance": 0.0}
    decision = decide(FULL, **fields, memory=spent)
    assert (decision.thermostats["split"].setpoint, decision.blind.level) == (20, 0)
    assert decision.lamp.level > 0
    decision, memory = step(FULL, **fields, time=at(36), memory=spent)
    assert decision.thermostats["split"].setpoint > 20
    assert 0 < len(memory.commands) < 5


def test_being_paid_for_power_never_sets_a_thermostat_past_the_band():
    decision = decide(spec_of(HEATER), temperature=24.5, ahead={"import_price": -30.0})
    wish = decision.thermostats["heater"]
    assert (wish.mode, wish.setpoint) == (Mode.HEAT, 25)


def test_a_wish_that_a_device_fails_to_meet_uses_the_days_commands_up_only_once():
    spec, stuck = spec_of(HEATER), {"temperature": 15.0, "thermostats": {"heater": off()}}
    _, memory = step(spec, **stuck)
    first = len(memory.commands)
    for quarter in range(1, 4):
        _, memory = step(spec, time=at(12 + quarter / 4), memory=memory, **stuck)
    assert len(memory.commands) == first > 0
