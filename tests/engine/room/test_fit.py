"""The fit, on rooms whose physics is written without the engine."""

import json
from functools import cache

import numpy as np
import pytest

from smart_climate_engine.clock import STEP, STEPS_PER_DAY
from smart_climate_engine.documents import from_document, to_document
from smart_climate_engine.room.fitting import Prior, fit
from smart_climate_engine.room.history import measured_air
from smart_climate_engine.room.model import Room, RoomModel, fit_room
from smart_climate_engine.room.spec import Lamp, SourceKind
from smart_climate_engine.room.thermal import Call, Surroundings, forcing
from smart_climate_engine.table import Table
from tests import made_up_room as truth
from tests.made_up_room import HEATER, NO_LOG, WINTER, MadeUpRoom, during, spec_of

pytestmark = pytest.mark.filterwarnings("error")

SPEC = spec_of(HEATER, lamp=Lamp(), has_window=True, has_door=True)
LEARNT_ROWS, SIX_HOURS = 7 * STEPS_PER_DAY, 24
THERMOSTAT = ("electric_mode", "electric_setpoint", "electric_action")


@cache
def history(*, on_off=False):
    return MadeUpRoom(SPEC, occupied=during(7, 18), on_off=on_off).live(days=10)


def without(log, *names):
    return Table(log.start, STEP, {n: v for n, v in log.columns.items() if n not in names})


def first_week(log):
    return log.window(log.start, LEARNT_ROWS)


@cache
def metered_model():
    return fit_room(SPEC, first_week(history()))


def rms(errors):
    return np.sqrt(np.nanmean(errors**2))


def error_against_no_change(model, log):
    """Six hours ahead, on the days after the first week."""
    air = log["temperature"][LEARNT_ROWS:]
    errors = Room(SPEC, model).forecast_errors(log)[LEARNT_ROWS:]
    return rms(errors) / rms(air[SIX_HOURS:] - air[:-SIX_HOURS])


def test_a_metered_room_is_forecast_far_better_than_by_the_prior():
    model = metered_model()
    error = error_against_no_change(model, history())
    assert error < min(0.15, error_against_no_change(RoomModel(), history()) / 4)
    assert (model.days, model.fitted_until) == (7, WINTER + LEARNT_ROWS * STEP)
    assert 0 < model.error_k < 0.4


def test_the_fit_finds_the_heat_that_the_room_needs():
    room = Room(SPEC, metered_model())
    force = forcing(room.parameters, Surroundings(4, 20.5, 10, 1, 0, 0, 0, 0))
    state = room.dynamics.at_rest(19, force)
    for _ in range(600):
        state, (heat,) = room.dynamics.advance(state, force, [Call(2000.0, np.nan, 19)])
    assert heat == pytest.approx(truth.OUTDOOR_W_PER_K * 15, rel=0.2)


def test_the_fit_finds_the_air_changes_and_the_lamp():
    found = metered_model().parameters
    assert found["leak_ach"] == pytest.approx(truth.LEAK_ACH, rel=0.15)
    assert found["door_ach"] == pytest.approx(truth.DOOR_ACH, rel=0.15)
    assert found["window_ach"] == pytest.approx(truth.WINDOW_ACH, rel=0.25)
    assert found["breath"] == pytest.approx(truth.BREATH_PPM_PER_H, rel=0.1)
    assert found["lamp_lux"] == pytest.approx(truth.LAMP_LUX, rel=0.05)


@pytest.mark.parametrize(
    ("on_off", "missing"),
    [(False, ("hvac_power",)), (True, ("hvac_power",)), (False, THERMOSTAT)],
    ids=["setpoints alone", "run time alone", "the meter alone"],
)
def test_one_sign_of_the_heating_is_enough(on_off, missing):
    log = without(history(on_off=on_off), *missing)
    model = fit_room(SPEC, first_week(log))
    assert error_against_no_change(model, log) < 0.25
    assert not on_off or model.cycling == {SourceKind.ELECTRIC}


def test_gaps_and_glitches_do_not_spoil_the_fit():
    log = first_week(history())
    for values in log.columns.values():
        values[200:330] = np.nan
    log["temperature"][[40, 400, 450, 500]] = 85, -127, 0, 35
    log["hvac_power"][[60, 420]] = 65_535
    model = fit_room(SPEC, log)
    assert error_against_no_change(model, history()) < 0.35
    assert model.peak_power_w < 1.05 * HEATER.rated_power_w


def test_readings_that_no_room_can_have_are_dropped_but_a_fast_fall_is_not():
    air = np.array([20, 85, 85, 20, 20, 27, 20, 20, 14, 13, 13.0])
    kept = measured_air(Table(0, STEP, {"temperature": air}))
    assert np.flatnonzero(np.isnan(kept)).tolist() == [1, 2, 5]


def test_without_any_sign_of_the_heating_no_accuracy_is_claimed():
    log = without(history().tail(200), "hvac_power", *THERMOSTAT)
    model, prior = fit_room(SPEC, log), Room(SPEC, RoomModel())
    assert model.error_k is None
    for name in prior.thermal_priors:
        assert model.parameters[name] == pytest.approx(prior.parameters[name])


def test_too_little_data_keeps_what_was_learnt():
    start = metered_model()
    assert fit_room(SPEC, NO_LOG, start) is start
    assert fit_room(SPEC, NO_LOG).days == 0
    blind = fit_room(SPEC, without(history().tail(100), "temperature"), start)
    assert blind.parameters["air_capacity"] == start.parameters["air_capacity"]


def test_nonsense_leaves_every_parameter_within_its_physical_limits():
    rng, log = np.random.default_rng(0), history().tail(150)
    noise = {name: rng.permutation(values) for name, values in log.columns.items()}
    model = fit_room(SPEC, log.with_columns(noise), metered_model())
    room = Room(SPEC, model)
    assert model.parameters == pytest.approx(room.parameters)
    assert model.error_k > 1


def test_stored_parameters_are_held_within_their_limits():
    room = Room(SPEC, RoomModel(parameters={"air_capacity": -5, "blind_shading": 7, "gone": 1}))
    assert room.parameters["air_capacity"] > 0
    assert room.parameters["blind_shading"] < 1
    assert "gone" not in room.parameters


def test_a_model_survives_json():
    document = to_document(metered_model(), arrays_as_lists=True)
    restored = from_document(RoomModel, json.loads(json.dumps(document, allow_nan=False)))
    assert to_document(restored, arrays_as_lists=True) == document


@pytest.mark.parametrize(("highest", "rate"), [(10, 0.7), (0.5, 0.5)])
def test_least_squares_finds_a_decay_or_stops_at_its_limit(highest, rate):
    times = np.linspace(0, 5, 50)

    def errors(tried):
        return (np.exp(-tried["rate"] * times) - np.exp(-0.7 * times)) / 0.001

    found = fit(errors, {"rate": Prior(0.1, 0.01, highest, 1)}, {"other": 3})
    assert found == pytest.approx({"rate": rate, "other": 3}, rel=0.01)
