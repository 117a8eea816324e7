"""A meter's readings as kWh per hour. An hour that cannot be trusted is missing, never zero.

No hour depends on a reading taken after its end, so a forecast made from them cannot see ahead.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats, hold_last
from ..clock import DAY, HOUR
from ..table import Table
from .days import ratio

RESET_SHARE = 0.9  # as in Home Assistant, a counter that falls below this share has been reset
_HOME_PEAK_KWH = 25.0  # a car on a three-phase charger is rare in the history, yet real
_LARGEST_READING = 1e11

Samples = tuple[Floats, Floats]  # times in order, and the reading at each


class MeterKind(StrEnum):
    COUNTER = "counter"  # the running total
    INTERVAL = "interval"  # what was used from each reading until the next
    POWER = "power"


@dataclass(frozen=True, kw_only=True)
class Meter:
    kind: MeterKind = MeterKind.INTERVAL
    scale: float = 1.0  # to kWh or kW
    ceiling: float = 1e12  # kWh in an hour; more than this is a glitch
    rests_at_zero: bool = True  # otherwise an hour of exactly nothing is a stuck meter

    def hourly(self, samples: Samples, rows: Table) -> Floats:
        """The kWh in each of the hourly `rows`."""
        times, values = samples
        if len(times) < 2:
            return np.full(len(rows), np.nan)
        values = np.where(np.abs(values) < _LARGEST_READING, values, np.nan)
        gaps = np.diff(times)
        spacing = np.median(sliding_window_view(np.pad(gaps, (3, 4), "reflect"), 7), axis=1)
        # Evenly spaced rows are a record of periods, where a missing row is a gap. Uneven ones
        # are written when the value changes.
        even = gaps @ (np.abs(gaps / np.maximum(spacing[:-1], 1e-3) - 1) < 0.05) > gaps.sum() / 3
        if self.kind is MeterKind.COUNTER:
            readings = (times, values) if even else _repeated_hourly(times, values, rows)
            return self.clean(self.scale * counted(*readings, rows))
        if self.kind is MeterKind.INTERVAL:
            values, even = ratio(values * HOUR, spacing), True
        return self.clean(self.scale * mean_power(times, values, rows, spacing if even else DAY))

    def clean(self, use: Floats) -> Floats:
        """Hourly kWh without glitches, stuck hours and the catching up that follows those."""
        wrong = (use < 0) | (use > self.ceiling)
        if not self.rests_at_zero:
            wrong |= (use == 0) | np.r_[False, use[:-1] == 0]
        return np.where(wrong, np.nan, use)


def learn_meter(use: Floats, kind: MeterKind = MeterKind.INTERVAL, scale: float = 1.0) -> Meter:
    """What is normal for a meter, from its hourly kWh."""
    used = use[use > 0]
    high = float(np.quantile(used, 0.95, method="lower")) if len(used) else 0.0
    ceiling = max(10 * high, _HOME_PEAK_KWH)
    return Meter(kind=kind, scale=scale, ceiling=ceiling, rests_at_zero=often_zero(use))


def often_zero(hourly: Floats) -> bool:
    """Whether a series comes back to zero as a habit, or stays there most of the time."""
    known = hourly[~np.isnan(hourly)]
    zero = known == 0
    returns = int((zero[1:] & ~zero[:-1]).sum())
    days = len(known) * HOUR / DAY
    return returns >= max(days / 4, 3) or (days > 7 and 2 * int(zero.sum()) > len(known))


def counter_steps(readings: Floats) -> Floats:
    """The rise from each reading to the next; missing across a gap, a reset or a blink to zero."""
    before, after = readings[:-1], readings[1:]
    last_positive = hold_last(np.where(readings > 0, readings, np.nan))[:-1]
    blink_ends = (before == 0) & (after >= RESET_SHARE * last_positive)
    return np.where(
        (after < RESET_SHARE * before) | (after == 0) | blink_ends, np.nan, after - before
    )


def _repeated_hourly(times: Floats, values: Floats, rows: Table) -> Samples:
    """Add the reading in force at each full hour, unless it is over a day old."""
    hours = np.r_[rows.times, rows.end]
    hours = hours[(hours > times[0]) & (hours < times[-1])]
    latest = np.searchsorted(times, hours, side="right") - 1
    held = np.where(hours - times[latest] <= DAY, values[latest], np.nan)
    return np.insert(times, latest + 1, hours), np.insert(values, latest + 1, held)


def counted(times: Floats, readings: Floats, rows: Table) -> Floats:
    """A counter's rise in each of the hourly `rows`, booked when it is reported."""
    # A moment without a reading loses nothing, because the next reading includes it.
    known = ~np.isnan(readings)
    stamps, steps = times[known], counter_steps(readings[known])
    spans = np.diff(stamps)
    steps[spans > 1.5 * HOUR] = np.nan
    hour = np.searchsorted(np.r_[rows.times, rows.end], stamps[1:]) - 1
    usable = ~np.isnan(steps) & (hour >= 0) & (hour < len(rows))
    total = np.bincount(hour[usable], steps[usable], len(rows))
    seconds = np.bincount(hour[usable], spans[usable], len(rows))
    return ratio(total * HOUR, np.where(seconds >= HOUR / 2, seconds, 0))


def mean_power(times: Floats, power: Floats, rows: Table, hold: Floats | float) -> Floats:
    """The mean in each of the hourly `rows`. A reading lasts until the next, `hold` s at most."""
    edges = np.r_[rows.times, rows.end]
    holds = np.minimum(np.diff(times, append=np.inf), hold) * ~np.isnan(power)
    latest = np.maximum(np.searchsorted(times, edges, side="right") - 1, 0)
    into = np.clip(edges - times[latest], 0, holds[latest])

    def per_hour(rate: Floats) -> Floats:
        so_far = np.r_[0, np.cumsum(rate * holds)]
        return np.diff(so_far[latest] + rate[latest] * into)

    seconds = per_hour(np.ones(len(times)))
    return ratio(per_hour(np.nan_to_num(power)), np.where(seconds >= HOUR / 2, seconds, 0))
