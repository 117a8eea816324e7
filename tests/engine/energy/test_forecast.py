"""The light model, on a made-up home."""

import json
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from numpy.testing import assert_allclose

from smart_climate_engine.documents import from_document, to_document
from smart_climate_engine.energy.days import Days
from smart_climate_engine.energy.fit import fit_light, history_of
from smart_climate_engine.energy.model import USE, EnergyModel, Term
from smart_climate_engine.energy.predict import RANGE_FACTOR, forecast, predict_table
from smart_climate_engine.energy.totals import SUPPLY, totals_of
from smart_climate_engine.errors import InputError
from smart_climate_engine.table import Table
from tests.made_up_meter import DAY, HOUR, made_up_hours, relative_error

START = 20_089 * DAY  # 1 January 2025
FITTED, ALL = 400, 560
HOLIDAYS = START // DAY + np.arange(3, ALL, 19)
TABLE = Table(START, HOUR, made_up_hours(START, ALL, holidays=HOLIDAYS))
TRUTH = made_up_hours(START, ALL, noise=0, holidays=HOLIDAYS)[USE]
LATER = slice(FITTED * 24, None)


def first_days(days, table=TABLE):
    return table.window(table.start, days * 24)


def until(moment, table=TABLE, names=(USE,)):
    return table.with_columns({n: np.where(table.times < moment, table[n], np.nan) for n in names})


@pytest.fixture(scope="module")
def model():
    return fit_light(history_of(first_days(FITTED), "UTC", HOLIDAYS))


def test_it_finds_weather_weekends_and_holidays_without_the_meter(model):
    found = forecast(model, until(START + FITTED * DAY)).expected
    days = [each[LATER].reshape(-1, 24).sum(1) for each in (found, TRUTH)]
    assert relative_error(*days) < 0.04


def test_tomorrows_hours_are_nearly_as_good_as_the_noise_allows(model):
    found = predict_table(model, TABLE, day_ahead=True)[USE]
    actual = TABLE[USE][LATER]
    assert relative_error(found[LATER], actual) < 1.15 * relative_error(TRUTH[LATER], actual)


def test_readings_stay_and_only_blanks_are_estimated(model):
    found = predict_table(model, until(START + FITTED * DAY), day_ahead=False)[USE]
    assert_allclose(found[: FITTED * 24], TABLE[USE][: FITTED * 24], rtol=1e-6)
    assert (found[LATER] > 0).all()


@pytest.mark.parametrize("factor", [0.5, 2])
def test_it_follows_a_lasting_change(model, factor):
    scale = np.where(TABLE.times >= START + FITTED * DAY, factor, 1)
    found = forecast(model, TABLE.with_columns({USE: TABLE[USE] * scale})).expected
    month = slice((FITTED + 30) * 24, (FITTED + 60) * 24)
    assert found[month].sum() == pytest.approx(factor * TRUTH[month].sum(), rel=0.08)


@pytest.mark.parametrize("seed", range(3))
def test_a_day_rests_on_its_own_weather_and_on_earlier_readings(model, seed):
    rng = np.random.default_rng(seed)
    table = TABLE.tail(100 * 24)
    holes = {n: np.where(rng.random(len(table)) < 0.4, np.nan, v) for n, v in table.columns.items()}
    first = 24 * rng.integers(20, 90)
    changed = {name: values.copy() for name, values in holes.items()}
    changed[USE][first:] = 9
    changed["outdoor_temperature"][first + 24 :] = -20
    before, after = (forecast(model, table.with_columns(each)) for each in (holes, changed))
    assert_allclose(before.expected[: first + 24], after.expected[: first + 24])
    assert not np.allclose(before.expected[first + 24 :], after.expected[first + 24 :])


def test_without_weather_it_expects_the_seasons_usual(model):
    blind = Table(START + FITTED * DAY, HOUR, {USE: np.full(160 * 24, np.nan)})
    months = forecast(model, blind).expected[: 150 * 24].reshape(5, -1).sum(1)
    assert_allclose(months, TRUTH[LATER][: 150 * 24].reshape(5, -1).sum(1), rtol=0.12)


def test_a_wild_weather_reading_gives_no_wild_forecast(model):
    table = TABLE.tail(30 * 24).with_columns({"outdoor_temperature": np.full(720, -9999.0)})
    assert forecast(model, table).expected.max() < 2 * TRUTH.max()


def test_the_range_holds_four_days_in_five(model):
    found = forecast(model, TABLE)
    expected, actual = (x[LATER].reshape(-1, 24).sum(1) for x in (found.expected, TABLE[USE]))
    margin = RANGE_FACTOR * found.day_spread[LATER][::24] * expected
    assert 0.7 <= np.mean(np.abs(actual - expected) <= margin) <= 0.9


def test_the_forecast_scales_with_the_meter():
    small = first_days(40)
    large = small.with_columns({USE: small[USE] * 1000})
    found = [forecast(fit_light(history_of(each, "UTC")), each).expected for each in (small, large)]
    assert_allclose(found[0] * 1000, found[1], rtol=1e-5)


def test_four_days_give_a_simple_forecast_with_a_wide_range(model):
    now = START + 30 * DAY
    table = until(now).with_columns(
        {USE: until(now)[USE] * np.where(TABLE.times < now - 4 * DAY, np.nan, 1)}
    )
    young = fit_light(history_of(first_days(30, table), "UTC"))
    totals, _ = totals_of(young, table, now, "UTC", trained=True)
    assert (totals.method, totals.days_of_data) == ("simple", 4)
    assert totals.month.value == pytest.approx(TRUTH[: 31 * 24].sum(), rel=0.25)
    assert young.spread.day > 2 * model.spread.day


@pytest.mark.parametrize("use", [np.full(48, np.nan), np.ones(5), np.zeros(0)])
def test_less_than_a_day_is_refused(use):
    with pytest.raises(InputError, match="at least a day"):
        history_of(Table(START, HOUR, {USE: use}), "UTC")


@pytest.mark.parametrize("kwh", [0.0, 0.5])
def test_a_constant_meter_gives_that_constant(kwh):
    table = Table(START, HOUR, {USE: np.full(70 * 24, kwh)})
    assert_allclose(forecast(fit_light(history_of(table, "UTC")), table).expected, kwh, atol=1e-6)


def steady_totals(now, zone="Europe/Berlin", **columns):
    rows = 120 * 24
    constant = {name: np.resize(np.array(value, float), rows) for name, value in columns.items()}
    table = Table(int(now // DAY - 60) * DAY, HOUR, {USE: np.ones(rows), **constant})
    table = until(now // HOUR * HOUR, table, table.columns)
    return totals_of(fit_light(history_of(table, zone)), table, now, zone, trained=False)


@pytest.mark.parametrize(
    ("zone", "day", "tomorrow", "month"),
    [
        ("Europe/Berlin", (3, 27), 23, 743),
        ("Europe/Berlin", (10, 30), 25, 745),
        ("Asia/Kolkata", (12, 31), 24, 744),
    ],
)
def test_days_and_months_have_their_true_hours(zone, day, tomorrow, month):
    now = datetime(2027, *day, 12, 40, tzinfo=ZoneInfo(zone)).timestamp()
    totals, hours = steady_totals(now, zone)
    found = totals.today.value, totals.tomorrow.value, totals.month.value
    assert found == pytest.approx((24, tomorrow, month))
    assert totals.month_cost is None
    assert (hours.start, len(hours)) == (now // HOUR * HOUR, 12 + tomorrow)


def test_the_repeated_hour_of_a_clock_change_is_averaged():
    start = int(datetime(2027, 10, 31, tzinfo=ZoneInfo("Europe/Berlin")).timestamp())
    table = Table(start, HOUR, {USE: np.arange(25.0)})
    assert Days.of(table, "Europe/Berlin").fold(table[USE])[0, :4].tolist() == [0, 1, 2.5, 4]


def test_the_cost_is_what_is_bought_less_what_is_sold():
    now = datetime(2027, 6, 10, 12, tzinfo=ZoneInfo("UTC")).timestamp()
    supply, price = [0] * 10 + [3] * 4 + [0] * 10, [0.2] * 10 + [0.4] * 14
    totals, _ = steady_totals(now, "UTC", import_price=price, export_price=0.05, **{SUPPLY: supply})
    cost = totals.month_cost
    assert cost.value == pytest.approx(30 * (10 * 0.2 + 10 * 0.4 - 4 * 2 * 0.05))
    assert cost.low < cost.value < cost.high


def test_the_range_of_today_closes_as_the_day_passes(model):
    def width(hour):
        now = START + 450 * DAY + hour * HOUR
        today = totals_of(model, until(now), now, "UTC", trained=True)[0].today
        return today.high - today.low

    assert width(0) > width(19) > width(23) > 0


def test_a_stored_model_gives_the_same_forecast(model):
    stored = json.loads(json.dumps(to_document(model, arrays_as_lists=True)))
    table = TABLE.tail(500)
    again = from_document(EnergyModel, stored)
    assert_allclose(forecast(again, table).expected, forecast(model, table).expected)


def test_a_damaged_model_is_refused(model):
    term = model.hours[0]
    unknown = Term(("moon", *term.inputs[1:]), term.model)
    for damage in ({"hours": ()}, {"hours": (unknown,)}, {"day": term}, {"time_zone": "Mars/Base"}):
        with pytest.raises(InputError):
            replace(model, **damage)
    with pytest.raises(InputError, match="usual weather"):
        replace(model.climate, usual=model.climate.usual[:3])
