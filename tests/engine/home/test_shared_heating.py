"""Boiler demand, shared thermostats and skewed thermometers."""

import random
from itertools import pairwise

from smart_climate_engine.control.decision import ThermostatWish
from smart_climate_engine.home.boiler import HeatDemand, action_of, next_demand
from smart_climate_engine.home.shared_thermostat import Request, merge_requests
from smart_climate_engine.home.skew import MAX_SKEW, learn_skew
from smart_climate_engine.room.reading import Mode, ThermostatState


def request(mode, setpoint, temperature=None, band=(20, 25), safety=False):
    wish = ThermostatWish(mode=mode, setpoint=setpoint, safety=safety)
    return Request(
        wish=wish, temperature=temperature, temperature_min=band[0], temperature_max=band[1]
    )


def merged(*requests, present=Mode.OFF, rested=True):
    wish = merge_requests(requests, present, rested=rested)
    return wish.mode, wish.setpoint


def test_the_boiler_keeps_its_run_and_rest_times_and_waits_no_longer():
    rng, demand, changes = random.Random(0), HeatDemand(), []
    for now in range(10_000, 200_000, 60):
        wanted = rng.random() < 0.5
        before, demand = demand, next_demand(demand, now, wanted=wanted, min_run=900, min_rest=300)
        assert demand.on == wanted or now < demand.waits_until <= demand.since + 900
        if demand.on != before.on:
            changes.append((now, demand.on))
    lengths = {(on, end - start) for (start, on), (end, _) in pairwise(changes)}
    assert min(length for on, length in lengths if on) == 900
    assert min(length for on, length in lengths if not on) == 300


def test_a_clock_set_back_does_not_block_the_boiler():
    demand = next_demand(HeatDemand(since=9e9), 1000, wanted=True, min_run=600, min_rest=600)
    assert demand.waits_until == 1600


def test_a_valve_is_believed_before_its_setpoint():
    valve = ThermostatState(mode=Mode.HEAT, setpoint=21)
    assert [action_of(valve, t) for t in (20, 22, None)] == [Mode.HEAT, Mode.OFF, Mode.HEAT]
    assert action_of(ThermostatState(mode=Mode.HEAT, setpoint=21, action=Mode.OFF), 18) is Mode.OFF


def test_no_room_is_pushed_out_of_its_band_for_another():
    bedroom = request(Mode.OFF, 7, band=(16, 21))
    assert merged(request(Mode.HEAT, 20), request(Mode.HEAT, 22)) == (Mode.HEAT, 22)
    assert merged(request(Mode.HEAT, 23), bedroom) == (Mode.HEAT, 21)
    assert merged(request(Mode.COOL, 18, band=(15, 18)), request(Mode.OFF, 7)) == (Mode.COOL, 20)
    assert merged(bedroom, bedroom) == (Mode.OFF, 7)


def test_the_direction_turns_reluctantly_and_through_a_rest():
    cold, warm, hot = request(Mode.HEAT, 20, 19), *(request(Mode.COOL, 25, t) for t in (26.5, 28))
    assert merged(cold, warm)[0] is Mode.COOL
    assert merged(cold, warm, present=Mode.HEAT)[0] is Mode.HEAT
    assert merged(cold, hot, present=Mode.HEAT)[0] is Mode.OFF
    assert merged(cold, hot, rested=False)[0] is Mode.OFF


def test_frost_in_one_room_outranks_all_others():
    requests = [request(Mode.COOL, 25, 35), request(Mode.HEAT, 9, 6, safety=True)]
    assert merge_requests(requests, Mode.COOL, rested=False) == requests[1].wish


def test_noise_alone_gives_no_offset():
    rng, skew = random.Random(0), learn_skew(None, 0, 0.4, 0.5)
    for now in range(0, 200_000, 900):
        skew = learn_skew(skew, now, rng.gauss(0, 0.4), 0.5)
        assert skew.offset == 0


def test_the_offset_is_bounded_and_changes_at_most_hourly():
    rng, skew, changes = random.Random(0), learn_skew(None, 0, 9, 0.1), [0]
    for now in range(0, 400_000, 300):
        before, skew = skew, learn_skew(skew, now, rng.uniform(-15, 15), 0.1)
        assert abs(skew.offset) <= MAX_SKEW
        changes += [now] * (skew.offset != before.offset)
    assert min(later - earlier for earlier, later in pairwise(changes)) == 3600
