"""Learning a sensor, and estimating it once it is gone."""

import json
from dataclasses import replace

import numpy as np
import pytest

from smart_climate_engine.clock import HOUR
from smart_climate_engine.documents import from_document, to_document
from smart_climate_engine.errors import InputError
from smart_climate_engine.sensors.channels import OUTDOORS, Channel, Quantity, channels_of
from smart_climate_engine.sensors.estimate import (
    BLIND_HOURS,
    LOOKBACK_HOURS,
    estimate,
    leading_inputs,
)
from smart_climate_engine.sensors.features import exponential_mean
from smart_climate_engine.sensors.fit import fit_history
from smart_climate_engine.sensors.model import SensorHistory, SensorModel
from smart_climate_engine.table import Table
from tests.made_up_building import START, building, wandering

TARGET, LENT = "room101_temperature", 14 * 24
ROOM = ("room101_temperature", "room101_humidity", "room101_co2")


def history(columns, targets=ROOM, rows=slice(LENT), **more):
    part = {name: values[rows] for name, values in columns.items()}
    table = Table(START + (rows.start or 0) * HOUR, HOUR, part)
    fields = {"channels": channels_of(columns), "targets": targets, "retired": targets} | more
    return SensorHistory(table=table, time_zone="UTC", **fields)


def learnt(columns, name=TARGET, **more):
    return fit_history(history(columns, **more))[name]


def without(columns, names, rows=slice(LENT, None)):
    shown = {name: values.copy() for name, values in columns.items()}
    for name in names:
        shown[name][rows] = np.nan
    return shown


def run(model, columns, name=TARGET):
    return estimate(model, Table(START, HOUR, columns), name, "UTC")


def error(model, columns, gone=ROOM, name=TARGET):
    errors = (run(model, without(columns, gone), name).values - columns[name])[LENT:]
    return np.sqrt(np.mean(errors**2))


@pytest.mark.parametrize(("name", "limit"), list(zip(ROOM, (0.3, 1.6, 25), strict=True)))
def test_two_weeks_give_an_estimate_near_the_rooms_own_noise_and_a_fair_band(name, limit):
    columns = building(days=60)
    model = learnt(columns, name)
    found = run(model, without(columns, ROOM), name)
    assert error(model, columns, name=name) < limit
    assert 0.8 < np.mean((np.abs(found.values - columns[name]) <= found.bands)[LENT:]) < 0.995
    assert np.array_equal(found.values[:LENT], columns[name][:LENT])
    assert not found.bands[:LENT].any()


def test_the_estimate_follows_a_season_that_it_has_not_seen():
    columns = building()
    for name in columns:
        if name.endswith("temperature"):
            columns[name][LENT:] += np.linspace(0, 8, len(columns[name]) - LENT)
    assert error(learnt(columns), columns) < 0.6


@pytest.mark.parametrize("seed", range(5))
def test_no_estimate_depends_on_a_later_row_whatever_the_gaps(seed):
    rng, columns = np.random.default_rng(seed), building(seed=seed)
    model, cut = learnt(columns), rng.integers(LENT, 700)
    for values in columns.values():
        values[wandering(rng, len(values), 5) > 0.5] = np.nan
    whole = run(model, columns)
    early = run(model, {name: values[:cut] for name, values in columns.items()})
    assert np.isfinite(whole.values[24:]).all()
    np.testing.assert_allclose(early.values, whole.values[:cut], atol=1e-9)
    np.testing.assert_allclose(early.bands, whole.bands[:cut], atol=1e-9)


def test_rows_before_the_lookback_change_nothing():
    columns = building(days=70)
    model, table = learnt(columns), Table(START, HOUR, without(columns, ROOM, slice(-500, None)))
    whole, recent = (estimate(model, t, TARGET, "UTC") for t in (table, table.tail(LOOKBACK_HOURS)))
    assert recent.values[-1] == pytest.approx(whole.values[-1], abs=1e-4)


def test_an_outage_starts_from_the_last_reading_and_its_band_opens():
    columns = building()
    model = learnt(columns)
    columns[TARGET][LENT + 50 :] += 2  # something that no input shows
    found = run(model, without(columns, ROOM, slice(LENT + 100, None)))
    errors = np.abs(found.values - columns[TARGET])[LENT + 100 :]
    assert errors[0] < 0.3 < 1.2 < errors[-1]
    assert found.bands[LENT + 100] < 0.6 * found.bands[-1]


def test_losing_inputs_costs_accuracy_gradually_and_the_band_says_so():
    columns = building()
    model, gone, errors, bands = learnt(columns), list(ROOM), [], []
    for room in ("nothing", "room102", "room103", "room104"):
        gone += [name for name in columns if name.startswith(room)]
        errors.append(error(model, columns, gone))
        bands.append(run(model, without(columns, gone)).bands[-1])
    assert max(errors[:3]) < 0.8 < errors[3] < 2
    assert bands == sorted(bands)
    assert bands[3] > errors[3]


def test_with_nothing_to_go_on_there_is_no_estimate():
    columns = building()
    model = learnt(columns)
    found = run(model, without(columns, columns))
    assert np.isnan(found.values[LENT + BLIND_HOURS :]).all()
    assert np.isnan(run(model, without(columns, columns, slice(None))).values).all()
    assert not len(run(model, {}).values)


@pytest.mark.parametrize("fault", [85.0, -127.0, np.inf, 45.0])
def test_one_neighbours_fault_hardly_reaches_the_estimate(fault):
    columns = building(rooms=6)
    model = learnt(columns)
    columns["room102_temperature"][LENT + 20 : LENT + 40] = fault
    assert error(model, columns) < 0.45


def test_a_frozen_stretch_is_not_learnt_from():
    columns = building()
    frozen = columns | {TARGET: columns[TARGET].copy()}
    frozen[TARGET][200:300] = 14.0
    model = learnt(frozen)
    assert model.hours == LENT - 100
    assert error(model, columns) < 0.35


def test_co2_resting_at_its_floor_over_a_weekend_is_not_frozen():
    columns = building()
    columns["room101_co2"][100:160] = 400
    assert learnt(columns, "room101_co2").hours == LENT


def test_co2_is_learnt_from_the_rooms_own_occupancy_and_window():
    rng, hours = np.random.default_rng(0), 30 * 24
    occupied, window = (1.0 * (wandering(rng, hours, 4) > level) for level in (0.3, 1.2))
    co2 = np.full(hours, 420.0)
    for hour in range(1, hours):
        kept = 0.2 if window[hour] else 0.7
        co2[hour] = 420 + kept * (co2[hour - 1] - 420 + 400 * occupied[hour])
    columns = {
        "den_co2": co2,
        "den_occupied": occupied,
        "den_window": window,
        "hall_motion": window,
    }
    model = learnt(columns, "den_co2", targets=("den_co2",))
    assert model.inputs.names == ("den_occupied", "den_window")
    assert error(model, columns, ["den_co2"], "den_co2") < 0.4 * co2.std()


def test_the_thermostats_thermometer_carries_a_room_that_goes_its_own_way():
    columns, rng = building(), np.random.default_rng(1)
    columns[TARGET] += 2 * wandering(rng, 720, 8)
    columns["room101_thermostat_temperature"] = np.round((columns[TARGET] + 1.5) * 2) / 2
    model = learnt(columns)
    assert leading_inputs(model)[0] == "room101_thermostat_temperature"
    assert error(model, columns) < 0.25


def test_a_room_on_the_same_floor_counts_more_and_one_device_never_stands_in_for_itself():
    columns = building()
    columns["room201_temperature"] = columns["room102_temperature"]
    channels = channels_of(columns)
    channels |= {name: replace(channels[name], device="combined") for name in ROOM[:2]}
    inputs = learnt(columns, channels=channels, retired=()).inputs
    weights = dict(zip(inputs.names, inputs.weights, strict=True))
    assert weights["room102_temperature"] > 2 * weights["room201_temperature"]
    assert "room101_co2" in weights
    assert "room101_humidity" not in weights


def test_of_many_unknown_columns_the_correlated_ones_are_inputs():
    columns, rng = building(), np.random.default_rng(2)
    columns |= {f"noise_{letter}": wandering(rng, 720, 3) for letter in "abcdef"}
    columns["pressure"] = 1000 + 50 * columns[TARGET]
    assert "pressure" in learnt(columns).inputs.names


def test_a_lent_sensors_model_outlives_its_data_and_a_living_ones_is_renewed():
    columns = without(building(days=40), ROOM)
    targets = {"targets": (TARGET, "room102_temperature"), "retired": ROOM}
    first = models = fit_history(history(columns, **targets))
    for day in (1, 5, 10, 13, 20):
        models = fit_history(
            history(columns, rows=slice(day * 24, day * 24 + LENT), **targets), models
        )
    assert models[TARGET] is first[TARGET]
    assert models["room102_temperature"].until > first["room102_temperature"].until


def test_too_few_hours_or_no_input_give_no_model():
    columns = building()
    assert not fit_history(history(columns, rows=slice(48)))
    assert not fit_history(history({TARGET: columns[TARGET]}, targets=(TARGET,)))


def test_constant_readings_give_a_constant_estimate():
    columns = {name: np.full(720, 21.0) for name in (TARGET, "room102_temperature")}
    assert error(learnt(columns, targets=(TARGET,)), columns, [TARGET]) < 1e-6


def test_a_model_survives_json_and_a_damaged_one_is_refused():
    columns = building()
    model = learnt(columns)
    document = json.loads(json.dumps(to_document(model, arrays_as_lists=True)))
    assert error(from_document(SensorModel, document), columns) == error(model, columns)
    inputs = document["inputs"] | {"weights": [1.0]}
    for damage in ({"lowest": [0.0]}, {"persistence": [0.0] * 6}, {"inputs": inputs}):
        with pytest.raises(InputError, match="damaged"):
            from_document(SensorModel, document | damage)
    with pytest.raises(InputError, match="hourly"):
        replace(history(columns), table=Table(0, 900))


def test_the_exponential_mean_equals_its_recursion():
    values = np.random.default_rng(0).normal(size=300)
    expected, keep = [values[0]], np.exp(-1 / 4)
    for value in values[1:]:
        expected.append(keep * expected[-1] + (1 - keep) * value)
    np.testing.assert_allclose(exponential_mean(values, 4), expected, atol=1e-7)


@pytest.mark.parametrize(
    ("name", "channel"),
    [
        ("room214_co2", Channel("room 214", Quantity.CO2, "2")),
        ("Kitchen RH (%)", Channel("kitchen", Quantity.HUMIDITY)),
        ("sensor.floor_3_east_temp", Channel("floor 3 east", Quantity.TEMPERATURE, "3")),
        ("T_out", Channel(OUTDOORS, Quantity.TEMPERATURE)),
        ("den_window_temperature", Channel("den window", Quantity.TEMPERATURE)),
        ("den_trv_temp", Channel("den", Quantity.DEVICE_TEMPERATURE)),
        ("den_target_temperature", Channel("den temperature", Quantity.OTHER)),
    ],
)
def test_a_columns_name_tells_room_quantity_and_floor(name, channel):
    assert channels_of([name])[name] == channel
