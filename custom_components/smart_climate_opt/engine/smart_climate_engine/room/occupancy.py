"""When people are in: a two-state Markov chain whose rates follow the time of the week."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints
from ..clock import DAY, STEP, STEPS_PER_DAY, local_seconds, weekday
from ..errors import InputError
from ..table import Table

_WEEK = 7 * STEPS_PER_DAY
_MEMORY_DAYS = 28  # older habits count less
_SETTLE_STEPS = 6  # how soon an unusual state gives way to the usual one
_JITTER_STEPS = 1.0  # people are not punctual
_SAME_KIND_OF_DAY, _OTHER_KIND_OF_DAY = 0.6, 0.002  # weights beside the same weekday's 1
_UNKNOWN_PRESENCE, _UNKNOWN_WEIGHT = 0.5, 0.02
_DAY_OFF, _DAY_OFF_STEPS = 0.08, 48
_ABSENCE_TELLS_STEPS = 32  # yesterday's day off says little about today
_RATE_WEIGHT = 0.15


def _unknown_rate() -> Floats:
    return np.full(_WEEK, _UNKNOWN_PRESENCE / _SETTLE_STEPS)


@dataclass(frozen=True, eq=False)
class Habits:
    """For each quarter hour of the week, the chance that its start brings a change."""

    arriving: Floats = field(default_factory=_unknown_rate)
    leaving: Floats = field(default_factory=_unknown_rate)

    def __post_init__(self) -> None:
        for rates in (self.arriving, self.leaving):
            if rates.shape != (_WEEK,) or not ((rates >= 0) & (rates <= 1)).all():
                raise InputError("habits need a chance for each quarter hour of the week")

    def chances(self, local: Floats, occupied_now: bool, empty_steps: int = 0) -> Floats:
        """The chance of someone being in during each step, of which the first is the present."""
        slots, chances = _slots(local[1:]), [float(occupied_now)]
        rates = zip(self.arriving[slots].tolist(), self.leaving[slots].tolist(), strict=True)
        for arriving, leaving in rates:
            chances.append(chances[-1] * (1 - leaving) + (1 - chances[-1]) * arriving)
        # The longer people stay away against their habit, the likelier that this is a day off.
        since = _slots(local[0] - STEP * np.arange(empty_steps * (not occupied_now)))
        recency = np.exp(-np.arange(len(since)) / _ABSENCE_TELLS_STEPS)
        merely_late = np.prod((1 - self.arriving[since]) ** recency)
        day_off = _DAY_OFF / (_DAY_OFF + (1 - _DAY_OFF) * merely_late)
        lasting = np.exp(-np.arange(len(local)) / _DAY_OFF_STEPS)
        return np.asarray(np.array(chances) * (1 - max(day_off - _DAY_OFF, 0) * lasting))


def presence(log: Table) -> Floats:
    """The share of each step with someone in, from the best source that the log has."""
    for name in ("occupied", "scheduled", "anyone_home"):
        if not np.isnan(log[name]).all():
            return log[name]
    return np.full(len(log), np.nan)


def empty_steps(log: Table) -> int:
    """For how many steps of the last day nobody is known to have been in."""
    empty = presence(log.tail(STEPS_PER_DAY))[::-1] == 0
    return int(np.r_[empty, False].argmin())


def fit_habits(log: Table, time_zone: str) -> Habits:
    share = np.where(log["away"] > 0, np.nan, presence(log))
    known = ~np.isnan(share[1:] + share[:-1])
    if not known.any():
        return Habits()
    starts = log.times[1:][known] - STEP
    before, after = share[:-1][known] > 0.25, share[1:][known] > 0.25
    slots = _slots(local_seconds(starts, time_zone))
    recency = np.exp((starts - starts[-1]) / (_MEMORY_DAYS * DAY))

    def count(rows: np.ndarray) -> Floats:
        return _pooled(np.bincount(slots, recency * rows, _WEEK))

    usual = (count(after) + _UNKNOWN_WEIGHT * _UNKNOWN_PRESENCE) / (
        count(after | ~after) + _UNKNOWN_WEIGHT
    )

    def rate(changed: np.ndarray, could: np.ndarray, drawn_to: Floats) -> Floats:
        expected = _RATE_WEIGHT * drawn_to / _SETTLE_STEPS
        return np.minimum((count(changed) + expected) / (count(could) + _RATE_WEIGHT), 1)

    return Habits(rate(~before & after, ~before, usual), rate(before & ~after, before, 1 - usual))


def _slots(local: Floats) -> Ints:
    return weekday(local) * STEPS_PER_DAY + (local % DAY // STEP).astype(np.int64)


def _pooled(counts: np.ndarray) -> Floats:
    """Let each quarter hour borrow from its neighbours and from the same time on like days."""
    weekend = np.arange(7) >= 5
    likeness = np.where(weekend[:, None] == weekend, _SAME_KIND_OF_DAY, _OTHER_KIND_OF_DAY)
    np.fill_diagonal(likeness, 1)
    week = (likeness @ counts.reshape(7, -1)).ravel()
    shifts = np.arange(-3, 4)
    kernel = np.exp(-((shifts / _JITTER_STEPS) ** 2) / 2)
    return np.asarray(kernel @ [np.roll(week, shift) for shift in shifts] / kernel.sum())
