"""Meters as they are, turned into kWh per hour."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from smart_climate_engine.energy.counters import Counter, household, trusted_changes
from smart_climate_engine.energy.meter import Meter, MeterKind, learn_meter
from smart_climate_engine.table import Table

NAN = np.nan
COUNTER, POWER = Meter(kind=MeterKind.COUNTER), Meter(kind=MeterKind.POWER, scale=0.001)


def hourly(meter, values, *, step=3600, hours=None, times=None):
    times = step * np.arange(len(values)) if times is None else np.array(times)
    rows = Table(0, 3600, {"x": np.zeros(hours or int(times[-1] // 3600))})
    return meter.hourly((times.astype(float), np.array(values, float)), rows)


@pytest.mark.parametrize(
    ("readings", "use"),
    [
        ([10, 11, 13, 13.5], [1, 2, 0.5]),
        ([397, 398, 0, 0, 402, 403], [1, NAN, NAN, NAN, 1]),
        ([397, 398, 0, 1, 3], [1, NAN, 1, 2]),
        ([397, 398, 0.5, 1.5], [1, NAN, 1]),
        ([10, 11, NAN, NAN, 17, 18], [1, NAN, NAN, NAN, 1]),
    ],
    ids=["plain", "blink", "reset to zero", "reset between readings", "gap"],
)
def test_a_counter_gives_only_what_it_counted(readings, use):
    assert_allclose(hourly(COUNTER, readings), use)


def test_a_short_blink_costs_no_hour():
    readings = 500 + np.arange(25) / 12
    readings[5] = 0
    assert_allclose(hourly(COUNTER, readings, step=300), [1, 1])


def test_a_counter_that_reports_only_changes_stands_still_in_between():
    times = [0, 500, 2000, 15_000, 17_000, 18_100]
    assert_allclose(hourly(COUNTER, [1, 2, 3, 4, 5, 6], times=times), [2, 0, 0, 0, 2])


def test_power_is_weighted_by_how_long_it_lasts():
    times = [0, 900, 9000, 10_800]
    assert_allclose(hourly(POWER, [2000, 400, NAN, 0], times=times, hours=3), [0.8, 0.4, 0.4])


def test_missing_rows_of_an_even_record_are_a_gap():
    times = 900 * np.r_[0:12, 20:32]
    found = hourly(POWER, np.full(24, 500), times=times, hours=8)
    assert_allclose(found, [0.5] * 3 + [NAN] * 2 + [0.5] * 3)


def test_use_per_row_follows_a_change_of_spacing():
    times = np.r_[3600 * np.arange(8), 8 * 3600 + 900 * np.arange(32)]
    assert_allclose(hourly(Meter(), [2] * 8 + [0.5] * 32, times=times, hours=16), 2)


def test_a_single_reading_gives_no_use():
    assert np.isnan(hourly(COUNTER, [5], hours=2)).all()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("meter", [COUNTER, POWER])
def test_no_hour_depends_on_later_readings(meter, seed):
    rng = np.random.default_rng(seed)
    values = rng.choice([1, 0, NAN], 200, p=[0.9, 0.05, 0.05]) * np.cumsum(rng.random(200))
    changed = np.r_[values[:101], rng.random(99)]
    assert_allclose(*(hourly(meter, each, step=900)[:25] for each in (values, changed)))


def test_a_stuck_meter_and_its_catching_up_are_dropped_but_a_charging_car_is_not():
    use = np.full(96, 0.5)
    use[20:32], use[32], use[50], use[70] = 0, 6.5, 11, 413
    dropped = np.flatnonzero(np.isnan(learn_meter(use).clean(use)))
    assert dropped.tolist() == [*range(20, 33), 70]


def test_zeros_are_kept_where_they_are_a_habit():
    use = np.tile([0.0] * 20 + [1.0] * 4, 10)
    assert_allclose(learn_meter(use).clean(use), use)


def counter(changes, start=500.0):
    changes = np.array(changes, float)
    return Counter(changes, start + np.nancumsum(changes) + 0 * changes)


@pytest.mark.parametrize("standing", [15.0, 400.0])
def test_statistics_lose_a_blink_of_any_length(standing):
    change = np.full(60, 0.5)
    reading = standing + np.cumsum(change)
    change[2] = reading[2]  # over within the hour
    change[20:32], change[32], reading[20:32] = 0, reading[32], 0
    change[57:], reading[57:] = 0, 0  # still going on
    dropped = np.flatnonzero(np.isnan(trusted_changes(Counter(change, reading))))
    assert dropped.tolist() == [0, 2, *range(20, 33), 57, 58, 59]


def test_a_solar_counter_that_is_reset_every_night_is_trusted():
    day = np.array([0.0] * 8 + [1.0] * 8 + [0.0] * 8)
    change, reading = np.tile(day, 10), np.tile(np.cumsum(day), 10)
    assert_allclose(trusted_changes(Counter(change, reading))[1:], change[1:])


def test_use_is_import_less_export_plus_solar_and_battery():
    def steady(kwh):
        return counter([kwh] * 3)

    use, supply = household(
        [steady(1), steady(2)],
        [steady(0.5)],
        [steady(4), steady(1)],
        [steady(3)],
        np.zeros(3, bool),
    )
    assert_allclose(use[1:], 4.5)
    assert_allclose(supply[1:], 2)


def test_an_inverter_may_sleep_at_night_but_its_silence_by_day_is_a_gap():
    solar = counter([1, 1, NAN, NAN, 1, NAN, 2, 1])
    dark = np.array([0, 0, 1, 1, 0, 0, 0, 0], bool)
    use, _ = household([counter([1] * 8)], [], [solar], [], dark)
    assert_allclose(use, [NAN, 2, 1, 1, 2, NAN, NAN, 2])


def test_a_replaced_meter_and_its_successor_make_one_history():
    old, new = counter([1] * 100 + [NAN] * 200), counter([NAN] * 100 + [1] * 200, start=0)
    unknown = counter([NAN] * 300)
    use, _ = household([old, new], [unknown], [], [], np.zeros(300, bool))
    assert_allclose(np.delete(use, [0, 100]), 1)
