"""Fitting the energy forecast, from the meter's own readings to a bundle."""

from datetime import date

import numpy as np
import pytest
from numpy.testing import assert_allclose

from smart_climate_engine.bundle import Bundle, read_bundle, write_bundle
from smart_climate_engine.energy.model import USE
from smart_climate_engine.energy.predict import predict_table
from smart_climate_engine.errors import InputError
from smart_climate_engine.table import Table
from smart_climate_trainer.energy.hybrids import HYBRIDS, LEARNERS
from smart_climate_trainer.energy.public_holidays import holidays_until
from smart_climate_trainer.energy.training import train_energy
from tests.made_up_meter import DAY, HOUR, made_up_hours, relative_error

START = 20_120 * DAY
TABLE = Table(START, HOUR, made_up_hours(START, 130))
SHORT = TABLE.window(START, 20 * 24)


def train(table, target=USE, **options):
    return train_energy(table, target, "UTC", None, **options)


def as_column(name, values, step=HOUR):
    """The table and the samples that the reader would give."""
    weather = {key: column for key, column in SHORT.columns.items() if key != USE}
    table = Table(START, HOUR, weather | {name: np.zeros(len(SHORT))})
    return table, (START + step * np.arange(len(values), dtype=float), values)


def blinking_counter():
    readings = 400 + np.r_[0, np.cumsum(SHORT[USE])]
    readings[300:] -= readings[300]
    readings[100:112] = 0
    return readings


@pytest.mark.parametrize(
    ("name", "values", "step", "unit", "read_as"),
    [
        ("meter", blinking_counter(), HOUR, None, "a running total, in kWh"),
        ("meter", 1000 * blinking_counter(), HOUR, None, "a running total, in Wh"),
        ("house_power", np.repeat(1000 * SHORT[USE], 4), 900, None, "power, in W"),
        ("load (kW)", np.repeat(SHORT[USE], 4), 900, None, "power, in kW"),
        ("load", np.repeat(SHORT[USE], 4), 900, "kw", "power, in kW"),
        ("energy", np.repeat(SHORT[USE] / 4, 4), 900, None, "row's period, in kWh"),
    ],
)
def test_every_kind_of_meter_gives_the_same_forecast(name, values, step, unit, read_as):
    table, samples = as_column(name, values, step)
    training = train(table, name, samples=samples, unit=unit)
    found = predict_table(training.model, table, True, samples)[name]
    assert read_as in training.summary()
    assert relative_error(found, predict_table(train(SHORT).model, SHORT, True)[USE]) < 0.03


@pytest.mark.parametrize(
    ("name", "factor", "options", "message"),
    [
        ("load", 1, {}, "energy or power"),
        ("power", 150, {}, "in W or in kW"),
        ("power", 1, {"unit": "MJ"}, "unit 'MJ' is unknown"),
        ("power", 1, {"hybrid": "svr"}, "choose from rf-stepwise"),
        ("power", 1, {"compare": True}, "need 60 days"),
        ("power", np.nan, {}, "at least a day"),
    ],
)
def test_what_cannot_be_done_is_explained(name, factor, options, message):
    table, samples = as_column(name, np.repeat(factor * SHORT[USE], 4), 900)
    with pytest.raises(InputError, match=message):
        train(table, name, samples=samples, **options)


def test_a_wrong_or_too_wide_table_is_refused():
    with pytest.raises(InputError, match="no column 'gas'"):
        train(SHORT, "gas")
    with pytest.raises(InputError, match="at most 40"):
        train(SHORT.with_columns({f"c{i}": SHORT[USE] for i in range(40)}))


def test_four_days_in_a_month_of_rows_are_four_days():
    use = np.where(SHORT.times < SHORT.end - 4 * DAY, np.nan, SHORT[USE])
    summary = train(SHORT.with_columns({USE: use})).summary()
    assert "from 4 days" in summary
    assert "simple forecast" in summary


def test_validation_reports_errors_and_repeats():
    first, second = train(TABLE), train(TABLE)
    assert first.errors == second.errors
    assert first.errors["hour, a day ahead"] < 0.7 * first.errors["hour, same as yesterday"]
    days = first.validation
    assert_allclose(days["actual"][-1], TABLE[USE][-24:].sum())
    assert np.mean((days["low"] <= days["actual"]) & (days["actual"] <= days["high"])) > 0.7


def test_trees_get_a_share_where_use_jumps_with_the_weather():
    humid = TABLE["outdoor_humidity"] > 72
    training = train(TABLE.with_columns({USE: TABLE[USE] + 2 * humid}))
    assert training.model.day_share > 0


def test_the_comparison_has_nine_hybrids_that_find_the_temperature():
    training = train(TABLE, compare=True)
    *hybrids, ours = training.comparison
    assert [row.name for row in hybrids] == list(HYBRIDS)
    assert all(row.variables[0].startswith("outdoor_temperature") for row in hybrids)
    assert all(ours.rmse < row.rmse and row.mae <= row.rmse for row in hybrids)
    assert "svr-boruta" in training.summary()


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_hybrid_runs_from_a_bundle(learner):
    model = train(TABLE, hybrid=f"{learner}-lars").model
    loaded = read_bundle(write_bundle(Bundle(energy=model))).energy
    found = predict_table(loaded, TABLE, True)[USE]
    assert_allclose(found, predict_table(model, TABLE, True)[USE])
    assert relative_error(*(x.reshape(-1, 24).sum(1) for x in (found, TABLE[USE]))) < 0.2


def test_holidays_are_those_of_the_region_or_of_most_regions():
    def has(country, *day):
        return (date(*day) - date(1970, 1, 1)).days in holidays_until(START, country)

    assert has("gb", 2025, 4, 21)
    assert not has("GB-SCT", 2025, 4, 21)
    assert has("DE-BY", 2030, 1, 6)
    assert not has("DE", 2030, 1, 6)
    with pytest.raises(InputError, match="no holidays are known for 'XX'"):
        holidays_until(START, "XX")
