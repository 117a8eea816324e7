import numpy as np
import pytest

from smart_climate_engine.home.spans import layered, mean_per_step, span_lengths, sum_per_step
from smart_climate_engine.home.weather import between_extremes, between_points
from smart_climate_engine.table import Table


@pytest.mark.parametrize(
    ("starts", "lengths"),
    [
        ([0], [60]),
        ([0, 30], [30, 30]),
        ([0, 15, 30, 120, 135], [15, 15, 15, 15, 15]),
        ([0, 60, 120, 135, 150, 165], [60, 60, 15, 15, 15, 15]),
        ([0, 180, 360], [180, 180, 180]),
        ([47, 60, 120, 180, 1400], [13, 60, 60, 60, 60]),
    ],
)
def test_a_row_lasts_one_slot_and_never_spans_a_gap(starts, lengths):
    assert (span_lengths(np.array(starts) * 60.0) / 60).tolist() == lengths


@pytest.mark.parametrize("seed", range(10))
def test_resampling_agrees_with_counting_minute_by_minute(seed):
    random = np.random.default_rng(seed)
    edges = np.sort(random.choice(900, 30, replace=False)).reshape(-1, 2)
    values = random.normal(size=len(edges))
    level, flow = np.ma.masked_all(900), np.zeros(900)
    for (first, last), value in zip(edges, values, strict=True):
        level[first:last], flow[first:last] = value, value / (last - first)
    spans = (*(edges.T * 60.0), values, 150 * 60, 40)

    means = level[150:750].reshape(40, 15).mean(axis=1).filled(np.nan)
    np.testing.assert_allclose(mean_per_step(*spans), means)
    np.testing.assert_allclose(sum_per_step(*spans), flow[150:750].reshape(40, 15).sum(axis=1))


def test_the_first_table_with_a_value_wins():
    upper = Table(900, 900, {"a": np.array([1.0, np.nan])})
    lower = Table(0, 900, {"a": np.array([7.0, 8.0, 9.0])})

    np.testing.assert_equal(layered(10, 4, upper, lower)["a"], [7, 1, 9, np.nan])


def test_too_few_forecast_points_invent_no_curve():
    time, targets = np.array([0.0]), np.array([0.0, 7200.0])

    assert np.isnan(between_points(time, np.array([np.nan]), targets)).all()
    np.testing.assert_equal(between_extremes(time, np.array([4.0]), targets), [4, np.nan])
