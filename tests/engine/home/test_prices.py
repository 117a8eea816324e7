from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from smart_climate_engine.clock import DAY, STEP, hour_of_day, local_seconds, weekday
from smart_climate_engine.home.prices import PRICE, estimate_prices, hourly_means, usual_price
from smart_climate_engine.table import Table

ZONE = "Europe/Berlin"
START = int(datetime(2026, 10, 5, tzinfo=ZoneInfo(ZONE)).timestamp())  # 20 days before a change


def known(prices):
    return Table(START, STEP, {PRICE: prices})


def spot_prices(seed, days):
    random = np.random.default_rng(seed)
    hours = np.arange(days * 96) / 4
    return 0.1 + 0.08 * np.sin(hours * np.pi / 12) + random.normal(0, 0.03, len(hours))


@pytest.mark.parametrize("days", range(14, 22))
def test_a_weekly_tariff_comes_back_exactly_even_across_a_clock_change(days):
    local = local_seconds(START + STEP * np.arange(30 * 96), ZONE)
    by_day = np.array([0.4, 0.4, 0.4, 0.4, 0.4, 0.3, 0.2])[weekday(local)]
    tariff = np.where(hour_of_day(local) < 7, 0.1, by_day)

    estimate = estimate_prices(known(tariff[: days * 96]), START + days * DAY, 3 * 96, ZONE)

    np.testing.assert_allclose(estimate, tariff[days * 96 : (days + 3) * 96])


@pytest.mark.parametrize("seed", range(5))
def test_estimates_keep_what_is_known_and_scale_with_the_currency(seed):
    prices = spot_prices(seed, 9)
    prices[np.random.default_rng(seed).random(len(prices)) < 0.3] = np.nan

    estimate = estimate_prices(known(prices), START, 11 * 96, ZONE)

    seen = ~np.isnan(prices)
    assert np.isfinite(estimate).all()
    np.testing.assert_equal(estimate[: len(prices)][seen], prices[seen])
    np.testing.assert_allclose(
        estimate_prices(known(prices * 100), START, 11 * 96, ZONE), estimate * 100
    )
    assert usual_price(prices * 100) == pytest.approx(usual_price(prices) * 100)


def test_a_dear_day_carries_over_and_one_spike_does_not_come_back():
    prices = np.full(8 * 96, 0.2)
    prices[-96:] = 0.3
    prices[-50] = 5.0

    estimate = estimate_prices(known(prices), START + 8 * DAY, 96, ZONE)

    assert 0.25 < estimate.min() < estimate.max() <= 0.3


def test_nothing_known_gives_no_estimate():
    assert np.isnan(estimate_prices(Table(0, STEP), START, 4, ZONE)).all()


def test_the_usual_price_hardly_notices_a_day_of_spikes():
    prices = spot_prices(0, 28)
    calm = usual_price(prices)
    prices[-96:] = 4.0

    assert usual_price(prices) == pytest.approx(calm, rel=0.06)


@pytest.mark.parametrize("prices", [[0.0], [-0.1, -0.2], [0.0] * 99 + [0.1], [-0.1, 0.1]])
def test_the_usual_price_is_above_zero(prices):
    assert usual_price(np.array(prices)) > 0


def test_hourly_billing_follows_local_hours():
    times = STEP * np.arange(8.0)

    assert hourly_means(times, np.arange(8.0), "Asia/Kolkata").tolist()[2:6] == [3.5] * 4
