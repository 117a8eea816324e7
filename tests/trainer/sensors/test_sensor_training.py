"""The contest between methods, the held-out figures and the spare sensors."""

from dataclasses import replace

import numpy as np
import pytest

from smart_climate_engine.bundle import Bundle, read_bundle, write_bundle
from smart_climate_engine.clock import HOUR
from smart_climate_engine.errors import InputError
from smart_climate_engine.sensors.channels import channels_of
from smart_climate_engine.sensors.estimate import predict_sensors
from smart_climate_engine.sensors.model import SensorHistory
from smart_climate_engine.table import Table
from smart_climate_trainer.sensors.paper import spline_filled
from smart_climate_trainer.sensors.training import fit_sensors, train_sensors
from tests.made_up_building import START, building, wandering

TARGET = "room101_temperature"


def fitted(columns, target=TARGET):
    return fit_sensors(Table(START, HOUR, columns), [target], "UTC", progress=False)


@pytest.fixture(scope="module")
def columns():
    """Four rooms' temperatures, of which the last goes its own way."""
    found = {name: values for name, values in building(days=20).items() if "temperature" in name}
    found["room104_temperature"] += 2 * wandering(np.random.default_rng(0), 480, 8)
    return found


@pytest.fixture(scope="module")
def training(columns):
    return fitted(columns)


def test_the_engines_model_wins_where_rooms_move_together(training, columns):
    (score,) = training.scores
    errors = score.held_out["estimated"] - columns[TARGET][-96:]
    assert score.method == "ridge"
    assert score.validation["ridge"] < score.validation["xgboost"]
    assert score.rmse == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert score.mape == pytest.approx(100 * np.mean(np.abs(errors) / columns[TARGET][-96:]))
    assert 0.1 < score.rmse < 0.4  # no estimate can know the room's own noise
    assert f"{TARGET}: RMSE {score.rmse:.2f} °C, MAPE" in training.summary()


def test_held_out_readings_reach_neither_the_choice_nor_their_own_estimates(training, columns):
    changed = columns | {TARGET: columns[TARGET] + 3 * (np.arange(480) >= 384)}
    (before,), (after,) = training.scores, fitted(changed).scores
    assert after.validation == before.validation
    assert np.array_equal(after.held_out["estimated"], before.held_out["estimated"])


def test_spare_sensors_are_within_their_limit_without_each_other(training):
    spare = {each.label: each for each in training.spare}
    assert 1 <= len(spare) <= 2  # one of the three alike must stay
    assert "room104_temperature" not in spare
    for each in spare.values():
        assert each.rmse <= each.limit == 0.5
        assert each.inputs
        assert not spare.keys() & set(each.inputs)


def test_trees_win_where_the_link_is_not_linear_and_run_from_the_bundle():
    draught = wandering(np.random.default_rng(0), 960, 2)
    columns = {"damper": draught, TARGET: 20 + 2 * np.cos(2.5 * draught)}
    training = fitted({name: values[:720] for name, values in columns.items()})
    assert "xgboost" in training.scores[0].method
    models = read_bundle(write_bundle(Bundle(sensors=training.models))).sensors
    found = predict_sensors(models, Table(START, HOUR, {"damper": draught}))[TARGET]
    assert np.std((found - columns[TARGET])[720:]) < 0.4 * np.std(columns[TARGET])


def test_the_last_sensor_of_its_kind_is_never_spare():
    outdoors = building(days=7)["outdoor_temperature"]
    training = fitted({"outdoor_temperature": outdoors, TARGET: 20 + outdoors / 10})
    assert training.scores[0].rmse < 0.5
    assert not training.spare


def test_splines_bridge_only_short_gaps_inside_the_data():
    truth = np.sin(np.arange(60) / 4)
    values = truth.copy()
    values[[0, 10, 11, 12, *range(30, 35), 59]] = np.nan
    filled = spline_filled(values)
    assert np.flatnonzero(np.isnan(filled)).tolist() == [0, *range(30, 35), 59]
    np.testing.assert_allclose(filled[10:13], truth[10:13], atol=0.01)


def test_mistakes_name_their_cause(columns):
    with pytest.raises(InputError, match=f"no column 'room101_temperatur'.*{TARGET}"):
        fitted(columns, "room101_temperatur")
    with pytest.raises(InputError, match="convert it to °C"):
        fitted(columns | {TARGET: columns[TARGET] + 273})
    with pytest.raises(InputError, match="needs 72 hours"):
        fitted({name: values[:40] for name, values in columns.items()})
    with pytest.raises(InputError, match="over 1000 columns"):
        fitted({str(index): np.zeros(1) for index in range(1001)})


def test_a_young_home_is_told_why_it_has_no_figures_yet(columns):
    table = Table(START, HOUR, columns).tail(80)
    late = table.with_columns({"room102_temperature": np.where(np.arange(80) > 50, 20.0, np.nan)})
    history = SensorHistory(
        table=late,
        channels=channels_of(columns),
        targets=(TARGET, "room102_temperature"),
        time_zone="UTC",
        room_names={"room 101": "Den"},
    )
    training = train_sensors(history, progress=False)
    assert training.models.targets == (TARGET,)
    assert "Den temperature: learnt, but" in training.summary()
    assert "room 102 temperature: not learnt" in training.summary()
    nothing = replace(history, table=Table(0, HOUR), channels={}, targets=())
    assert "no sensor" in train_sensors(nothing, progress=False).summary()
