"""Prices for the hours that nobody has published, and the price that the home is used to."""

import numpy as np

from ..arrays import Floats, Ints, fill
from ..clock import DAY, HOUR, STEP, STEPS_PER_DAY, day_number, floor_step, local_seconds, weekday
from ..table import Table
from .spans import column

PRICE = "price"
# Stands in while no price is known. A flat price's size changes no decision about electricity.
FLAT_PRICE = 0.25
_FADE_PER_DAY = 0.95
_SAME_WEEKDAY, _SAME_KIND_OF_DAY, _OTHER_DAY = 2.5, 1.0, 0.05
_LEVEL_SECONDS = 2 * DAY
_SURPRISE_SECONDS = 3 * HOUR


def estimate_prices(known: Table, start: float, rows: int, time_zone: str) -> Floats:
    """Known prices, with each gap filled from the same local time on similar days.

    The last known day's distance from that pattern carries on and fades, and so does, faster, the
    last known price's. A tariff that repeats comes back exactly. All NaN if nothing is known.
    """
    wanted = column(known, PRICE, start, rows)
    present = ~np.isnan(known[PRICE])
    if not present.any():
        return wanted
    times, prices = known.times[present], known[PRICE][present]
    local = local_seconds(times, time_zone)
    week = _usual_week(local, prices)
    residual = prices - week[weekday(local), _quarter(local)]
    level = np.median(residual[-STEPS_PER_DAY:])

    targets = floor_step(start) + STEP * np.arange(rows, dtype=np.float64)
    local_targets = local_seconds(targets, time_zone)
    distance = np.abs(targets - times[-1])
    estimate = (
        week[weekday(local_targets), _quarter(local_targets)]
        + level * np.exp(-distance / _LEVEL_SECONDS)
        + (residual[-1] - level) * np.exp(-distance / _SURPRISE_SECONDS)
    )
    return fill(wanted, estimate)


def usual_price(prices: Floats) -> float:
    """The size of a usual price: above 0, in the prices' currency, and unmoved by spikes."""
    sizes = np.abs(prices[~np.isnan(prices)])
    if not sizes.any():
        return FLAT_PRICE
    return float(np.clip(sizes, *np.percentile(sizes, [10, 90])).mean() or sizes.mean())


def hourly_means(times: Floats, prices: Floats, time_zone: str) -> Floats:
    """Each price replaced by the mean of its local hour. The hour that repeats counts as two."""
    _, hour = np.unique(times - local_seconds(times, time_zone) % HOUR, return_inverse=True)
    means: Floats = (np.bincount(hour, prices) / np.bincount(hour))[hour]
    return means


def _quarter(local: Floats) -> Ints:
    return (local % DAY // STEP).astype(np.int64)


def _usual_week(local: Floats, prices: Floats) -> Floats:
    """(weekday, quarter hour) prices: medians in which recent and similar days count most."""
    days, day = np.unique(day_number(local), return_inverse=True)
    grid = np.full((len(days), STEPS_PER_DAY), np.nan)
    grid[day, _quarter(local)] = prices

    source, target = weekday(days.astype(np.float64) * DAY), np.arange(7)[:, None]
    alike = np.where((source >= 5) == (target >= 5), _SAME_KIND_OF_DAY, _OTHER_DAY)
    weights = np.where(source == target, _SAME_WEEKDAY, alike) * _FADE_PER_DAY ** (days[-1] - days)

    order = np.argsort(grid, axis=0)
    ranked = np.take_along_axis(grid, order, axis=0)
    cumulative = np.cumsum(weights[:, order] * ~np.isnan(ranked), axis=1)
    middle = np.argmax(cumulative >= cumulative[:, -1:] / 2, axis=1)
    return fill(ranked[middle, np.arange(STEPS_PER_DAY)], float(np.median(prices)))
