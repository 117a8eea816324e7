"""The household's use from the hourly statistics of its grid, solar and battery counters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, fill, hold_last
from .meter import RESET_SHARE, learn_meter, often_zero

_RETIRED_HOURS = 7 * 24
_ROUNDING_KWH = 0.2  # counters report at different moments, so their balance can dip below zero


@dataclass(frozen=True, eq=False)
class Counter:
    """Hourly rows; both are missing in an hour without statistics."""

    change: Floats  # kWh, as booked
    reading: Floats  # at the end of the hour


def trusted_changes(counter: Counter) -> Floats:
    """The booked kWh, without what a blink to zero or a gap has made of them."""
    change, reading = counter.change, counter.reading
    ceiling = learn_meter(change).ceiling
    standing = np.r_[np.nan, hold_last(np.where(reading > 0, reading, np.nan))[:-1]]
    # After a blink the whole reading is booked as use. A counter that is reset every hour or
    # every day does that too, but it never stands far above an hour's use.
    typical = np.quantile(change[change > 0], 0.9, method="lower") if (change > 0).any() else 0
    spike = (change > ceiling) | ((change >= RESET_SHARE * standing) & (standing > 3 * typical))
    wrong = spike | _before(spike, change == 0) | (change < 0)
    if not often_zero(reading):
        wrong |= (reading == 0) & (standing > 0)
    # The hour after a gap holds all that was used during it.
    wrong |= np.r_[True, np.isnan(change[:-1])]
    return np.where(wrong, np.nan, change)


def household(
    imports: Sequence[Counter],
    exports: Sequence[Counter],
    supplies: Sequence[Counter],
    charges: Sequence[Counter],
    dark: Bools,
) -> tuple[Floats, Floats]:
    """The use, and the part of it that PV and batteries supply. `dark` hours have no sun."""

    def total(counters: Sequence[Counter], idle: Bools) -> Floats:
        return sum((_with_idle_hours(each, idle) for each in counters), np.zeros(len(dark)))

    never = np.zeros(len(dark), bool)
    supply = total(supplies, dark) - total(charges, never)
    use = total(imports, never) - total(exports, dark) + supply
    metered = np.any([~np.isnan(each.change) for each in imports], axis=0)
    known = np.where(metered & (use > -_ROUNDING_KWH), 1.0, np.nan)
    return known * np.maximum(use, 0), known * supply


def _with_idle_hours(counter: Counter, idle: Bools) -> Floats:
    """Silence means nothing flowed before a counter existed, after it retired, or when `idle`."""
    silent = np.isnan(counter.change)
    heard = np.flatnonzero(~silent)
    if not len(heard):
        return np.zeros(len(silent))
    hours = np.arange(len(silent))
    retired = (hours > heard[-1]) & (len(silent) - heard[-1] > _RETIRED_HOURS)
    # A counter that comes back unmoved shows that its silence was rest.
    rested = _before(counter.change == 0, silent)
    nothing = silent & (idle | retired | rested) & (hours > heard[0])
    change = trusted_changes(Counter(np.where(nothing, 0, counter.change), counter.reading))
    return np.where(nothing | (hours < heard[0]), fill(change, 0.0), change)


def _before(event: Bools, run: Bools) -> Bools:
    """The stretches of `run` that end in an `event`."""
    following = hold_last(np.where(run, np.nan, event * 1.0)[::-1])[::-1]
    return np.where(run, following == 1, False)
