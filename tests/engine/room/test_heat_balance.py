from dataclasses import replace

import numpy as np
import pytest

from smart_climate_engine.control.response import Response, gather, matrix, spread
from smart_climate_engine.room.model import Room, RoomModel
from smart_climate_engine.room.plant import drawn_share, load_share
from smart_climate_engine.room.size import size_of
from smart_climate_engine.room.spec import Emitter, HeatSource
from smart_climate_engine.room.thermal import Call, Forcing, Surroundings, forcing, sunshine
from tests.made_up_room import HEATER, SPLIT, VALVE, spec_of

PARAMETERS = {
    "air_capacity": 100,
    "quick_conductance": 60,
    "quick_hours": 2,
    "slow_conductance": 60,
    "slow_hours": 10,
    "outdoor_conductance": 15,
    "wall_conductance": 12,
    "hall_conductance": 20,
    "window_conductance": 50,
    "door_conductance": 30,
    "blind_insulation": 2,
    "people_gain": 100,
    "steady_gain": 0,
}
WALL_IN_SERIES = 1 / (1 / 60 + 1 / 12)
STILL = Surroundings(outdoor=0, hall=0, sun=0, blind=0, window=0, door=0, people=0, lamp_w=0)


def room_with(source=HEATER):
    return Room(spec_of(source), RoomModel(parameters=PARAMETERS))


def course(room, around, call, steps=700, air=0.0):
    force = forcing(room.parameters, around)
    state, found = room.dynamics.at_rest(air, force), []
    for _ in range(steps):
        state, heats = room.dynamics.advance(state, force, [call])
        found.append((state, heats[0]))
    return found


@pytest.mark.parametrize(
    ("change", "settles_at"),
    [
        ({}, 900 / (35 + WALL_IN_SERIES)),
        ({"outdoor": -5, "hall": 18}, (900 - 5 * (15 + WALL_IN_SERIES) + 18 * 20) / 45),
        ({"window": 1, "blind": 1}, 900 / (45 + 50 + 2)),
        ({"door": 1, "hall": 10}, (900 + 10 * 50) / (45 + 30)),
        ({"people": 1, "lamp_w": 35}, 1035 / 45),
    ],
)
def test_the_room_settles_where_its_losses_equal_its_gains(change, settles_at):
    state, _ = course(room_with(), STILL._replace(**change), Call(900.0, 1.0))[-1]
    assert state.air == pytest.approx(settles_at, abs=0.03)


def test_the_heat_put_in_is_either_lost_or_stored():
    states = [state for state, _ in course(room_with(), STILL, Call(1000.0, 1.0), steps=96)]
    lost_wh = sum(35 * state.air + 12 * state.slow for state in states) / 4
    end = states[-1]
    stored_wh = 100 * end.air + 60 * 2 * end.quick + (60 + 12) * 10 * end.slow
    assert stored_wh > 8000
    # Stepping the masses after the air makes them about half a step slower.
    assert lost_wh + stored_wh == pytest.approx(24_000, rel=0.03)


@pytest.mark.parametrize(("capacity", "outdoor"), [(2000.0, 0), (-2000.0, 35)])
def test_a_thermostat_reaches_its_setpoint_from_either_side(capacity, outdoor):
    around = STILL._replace(outdoor=outdoor, hall=outdoor)
    state, heat = course(room_with(), around, Call(capacity, np.nan, 21), 400, outdoor)[-1]
    assert state.air == pytest.approx(21, abs=0.02)
    assert heat == pytest.approx(45 * (21 - outdoor), rel=0.02)


def test_a_thermostat_neither_exceeds_its_capacity_nor_runs_backward():
    assert {heat for _, heat in course(room_with(), STILL, Call(300.0, np.nan, 21), 20)} == {300}
    assert {heat for _, heat in course(room_with(), STILL, Call(300.0, np.nan, -5), 20)} == {0}


def test_a_floor_warms_the_air_later_than_a_radiator_or_a_fan():
    rooms = [room_with(replace(HEATER, emitter=emitter)) for emitter in Emitter]
    fan, radiator, floor = (course(r, STILL, Call(1000.0, 1.0), 2)[-1][0].air for r in rooms)
    assert fan > radiator > floor > 0


def test_all_of_the_sun_lands_somewhere_and_a_shut_blind_keeps_part_of_it_out():
    parameters = room_with().parameters
    through_open = sum(sunshine(parameters, 500, 1))
    assert through_open == pytest.approx(500 * parameters["sun_aperture"])
    assert 0 < sum(sunshine(parameters, 500, 0)) < 0.9 * through_open


def test_the_planners_linear_response_is_the_stepped_room():
    room, rng = room_with(VALVE), np.random.default_rng(0)
    drive, quick, slow, heat = rng.uniform(0, 500, (4, 96))
    state = first = course(room, STILL, Call(800.0, 1.0), steps=9)[-1][0]
    stepped = []
    for i in range(96):
        force = Forcing(drive[i], 35.0, quick[i], slow[i])
        state, _ = room.dynamics.advance(state, force, [Call(1.0, heat[i])])
        stepped.append(state.air)
    response = Response(room.dynamics, 35.0)
    drift = response.drift(first, Forcing(drive, 35.0, quick, slow))
    impulse = response.to_plants[0]
    assert drift + spread(impulse, heat) == pytest.approx(stepped)
    assert gather(impulse, drive) == pytest.approx(matrix(impulse).T @ drive)


def test_a_heat_pump_weakens_as_its_lift_grows():
    room = room_with(replace(SPLIT, efficiency=4.0))
    (pump,) = room.plants

    def cop(direction, outdoor):
        return pump.capacity(room.parameters, direction, outdoor) / pump.rated_w

    assert cop(1, 7) == pytest.approx(4)
    assert 1.8 < cop(1, -7) < 3.4 < cop(1, 15)
    assert 2 < cop(-1, 40) < cop(-1, 35) < cop(-1, 25)


@pytest.mark.parametrize(("source", "watts"), [(HEATER, 900), (VALVE, 1000)])
def test_a_heater_and_a_boiler_draw_their_heat_over_their_efficiency(source, watts):
    room = room_with(source)
    assert room.plants[0].watts(room.parameters, 900, -10.0) == pytest.approx(watts)


def test_part_load_is_more_efficient_and_can_be_read_back_from_the_meter():
    loads = np.linspace(0, 1, 6)
    drawn = drawn_share(loads, 0.3)
    assert (drawn[1:-1] < loads[1:-1]).all()
    assert (drawn[0], drawn[-1]) == (0, 1)
    assert load_share(drawn, 0.3) == pytest.approx(loads)


def test_a_rating_is_given_else_metered_else_guessed_from_the_floor():
    def rated(*sources, peak=None, **fields):
        return Room(spec_of(*sources, **fields), RoomModel(peak_power_w=peak)).plants[0].rated_w

    unrated = HeatSource(id="pump")
    assert rated(SPLIT, replace(SPLIT, id="second"), peak=5000) == 1200
    assert rated(unrated, peak=1500) == 1500
    assert rated(unrated, floor_area_m2=60) == pytest.approx(2 * rated(unrated, floor_area_m2=30))


def test_a_size_that_is_not_given_follows_from_what_is():
    assert size_of(spec_of(volume_m3=100)).floor_m2 == pytest.approx(40, rel=0.1)
    assert size_of(spec_of(floor_area_m2=40)).volume_m3 == pytest.approx(100, rel=0.1)
    assert size_of(spec_of(), heat_w=12_000).floor_m2 > 3 * size_of(spec_of()).floor_m2
