"""The PV power to expect, and how much of it is left for each room."""

import numpy as np

from ..arrays import Floats, fill
from ..clock import HOUR, STEP, STEPS_PER_DAY, floor_step
from ..table import Table
from .spans import column, span_lengths, sum_per_step

PV_POWER = "pv_power"
_CLOUD_SECONDS = 1.5 * HOUR  # how long the present sky says more than the forecast
_PLAN_LIFETIME = 2 * HOUR


def forecast_power(
    times: Floats, energy_wh: Floats, start: int, rows: int, *, keyed_by_end: bool
) -> Floats:
    """Mean W by quarter hour from Wh per period, at rising times; NaN outside the forecast.

    Providers leave out the night, so a gap inside the forecast is 0.
    """
    if keyed_by_end:
        starts, ends = times - span_lengths(-times[::-1])[::-1], times
    else:
        starts, ends = times, times + span_lengths(times)
    power = sum_per_step(starts, ends, np.maximum(energy_wh, 0), start, rows) * HOUR / STEP
    edges = start + STEP * np.arange(rows)
    return np.where((edges + STEP > starts[0]) & (edges < ends[-1]), power, np.nan)


def usual_day(produced: Table, start: float, rows: int) -> Floats:
    """The mean of earlier days at the same time; NaN for a time of day never seen.

    Days are counted in UTC, as the sun does not follow a clock change.
    """
    power = produced[PV_POWER]
    seen = ~np.isnan(power)
    quarter = (produced.times[seen] // STEP % STEPS_PER_DAY).astype(np.int64)
    counts = np.bincount(quarter, minlength=STEPS_PER_DAY)
    day = np.bincount(quarter, power[seen], STEPS_PER_DAY) / np.where(counts, counts, np.nan)
    usual: Floats = day[(floor_step(start) // STEP + np.arange(rows)) % STEPS_PER_DAY]
    return usual


def with_live_power(expected: Floats, live: float) -> Floats:
    """Begin at the measured power, and return to what was expected over the next hours."""
    known = fill(expected, 0.0)
    # Near dawn the ratio of two small numbers says nothing about the day.
    floor = 0.1 * max(known.max(), live, 1.0)
    scaled = np.minimum(known * (live + floor) / (known[0] + floor), max(known.max(), live))
    persisting = np.where(np.isnan(expected), live, scaled)
    trust = np.exp(-STEP * np.arange(len(known)) / _CLOUD_SECONDS)
    power: Floats = trust * persisting + (1 - trust) * known
    power[0] = live
    return power


class SpareShares:
    """Which room counts on which spare watt. Rooms take turns: `offer`, plan, then `claim`."""

    def __init__(self) -> None:
        self._claims: dict[str, Table] = {}

    def offer(self, room: str, start: float, spare: Floats) -> Floats:
        """The home's spare power less what other rooms count on."""
        left = spare
        for other, claim in self._claims.items():
            # A room that has stopped planning gives its share back.
            if other != room and start - claim.start <= _PLAN_LIFETIME:
                left = left - fill(column(claim, PV_POWER, start, len(spare)), 0.0)
        return np.maximum(left, 0.0)

    def claim(self, room: str, plan: Table) -> None:
        """Reserve the part of the offer that a room's plan uses."""
        used = fill(np.minimum(plan["hvac_power"], plan["spare_pv"]), 0.0)
        self._claims.pop(room, None)
        if (used > 0).any():
            self._claims[room] = Table(plan.start, plan.step, {PV_POWER: np.maximum(used, 0.0)})
