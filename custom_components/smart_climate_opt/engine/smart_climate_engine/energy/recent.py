"""What the errors of the days before say about a day's hours.

An hour that was not metered counts as no news, so every input fades as the last reading ages and
the same arithmetic serves tomorrow and the end of the month.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats, fill
from ..models import Linear
from .days import HOURS, ratio
from .features import DEGREES, Features

MEMORY_DAYS = 84
CORRECTION_INPUTS = 29
_AGE = np.arange(MEMORY_DAYS)[::-1]  # of the days in a window; yesterday is last, and 0
_NEIGHBOURS = np.exp(-0.5 * ((np.arange(HOURS)[:, None] - np.arange(HOURS)) / 1.5) ** 2)
_NEIGHBOURS /= _NEIGHBOURS.sum(0)
_PRIOR_DAYS = 20.0


def earlier(values: Floats) -> Floats:
    """For each day, the values of the `MEMORY_DAYS` before it, along a new last axis."""
    padded = np.concatenate([np.zeros((MEMORY_DAYS, *values.shape[1:])), values[:-1]])
    return sliding_window_view(padded, MEMORY_DAYS, axis=0)


def fading(half_life: float) -> Floats:
    """Weights for the last axis of `earlier`, with a sum of 1."""
    weights: Floats = 0.5 ** (_AGE / half_life)
    return weights / float(weights.sum())


_SLOW = fading(10.0)
_YESTERDAY = (_AGE == 0) * 1.0


@dataclass(frozen=True, eq=False)
class Recent:
    settled: Floats  # (days, 24): the base plus its lasting error, which is always followed
    inputs: Floats  # (days, 24, CORRECTION_INPUTS), in kWh

    def corrected(self, correction: Linear) -> Floats:
        change = correction.predict(self.inputs.reshape(-1, CORRECTION_INPUTS))
        return np.maximum(self.settled + change.reshape(-1, HOURS), self.settled / 10)


def recent_of(use: Floats, base: Floats, features: Features) -> Recent:
    """The inputs for each day, from the `use` of earlier days only. Both are (days, 24)."""
    metered = ~np.isnan(use) * 1.0
    seen, errors = earlier(metered), earlier(fill(use - base, 0.0))
    # An old or short record counts for less, and so the forecast returns to the base.
    lasting = errors @ _SLOW * 1.05 / (seen @ _SLOW + 0.05)

    def news(weights: Floats) -> Floats:
        column = np.broadcast_to(weights, (len(use), MEMORY_DAYS))[..., None]
        return (errors @ column)[..., 0] - lasting * (seen @ column)[..., 0]

    inputs = []
    for weights in _kinds_of_days(base, features):
        hours = news(weights)
        inputs += [_daily(hours), hours @ _NEIGHBOURS, hours]
    inputs += _evening(news(_YESTERDAY))
    bases = earlier(base * metered)
    for weights in (fading(1.0), _SLOW):
        # A home that has lately used more than the base also follows the weather more strongly.
        moved = base * (seen @ weights) - bases @ weights
        excess = _daily(errors @ weights) / np.maximum(_daily(bases @ weights), _daily(base) / 2)
        inputs += [moved - _daily(moved), np.clip(excess, -1, 1) * moved]
    inputs += [_daily(base) / 100 * swing for swing in _swings(features, metered)]
    stacked = np.stack([np.broadcast_to(each, base.shape) for each in inputs], axis=2)
    return Recent(np.maximum(base + lasting, base / 10), stacked)


def _daily(hours: Floats) -> Floats:
    means: Floats = hours.mean(1, keepdims=True)
    return means


def _swings(features: Features, metered: Floats) -> list[Floats]:
    """Hours that are unusually warm or cold for their day, while the building heats or cools."""
    swing = features.swing * (earlier(metered) @ _SLOW) - earlier(features.swing * metered) @ _SLOW
    degrees = [features.daily.get(name, np.zeros(len(features))) for name in DEGREES]
    return [swing * np.minimum(each, 3)[:, None] for each in degrees]


def _kinds_of_days(base: Floats, features: Features) -> list[Floats]:
    """Weights for: yesterday, the last days, and those like this one in three ways."""

    def among(alike: Floats, half_life: float) -> Floats:
        weights = alike * fading(half_life)
        return ratio(weights, weights.sum(1, keepdims=True) + 0.02)

    def same(name: str) -> Floats:
        return np.where(earlier(features.daily[name]) == features.daily[name][:, None], 1.0, 0.0)

    totals = base.mean(1)
    as_much = np.exp(-0.5 * ((earlier(totals) / totals[:, None] - 1) / 0.1) ** 2)
    return [
        _YESTERDAY,
        fading(2.0),
        among(same("day_off"), 4.0),
        among(same("weekday"), 21.0),
        among(as_much, 14.0),
    ]


def _evening(yesterday: Floats) -> list[Floats]:
    """Last night's errors, each carried into the day at several speeds."""
    hours = np.arange(HOURS)
    last = [yesterday[:, -count:].mean(1, keepdims=True) for count in (1, 6)]
    return [error * np.exp(-hours / span) for error in last for span in (1.0, 4.0, 12.0, np.inf)]


def fit_correction(recent: Recent, use: Floats) -> Linear:
    """Ridge regression on the hours of `use` that are not missing, drawn to plain persistence."""
    known = ~np.isnan(use)
    inputs, errors = recent.inputs[known], (use - recent.settled)[known]
    prior = np.zeros(CORRECTION_INPUTS)
    prior[[0, 3]] = 0.25  # of yesterday's mean error, and of the last days'
    # Huber's weights, so that a party or a power cut does not set the coefficients.
    weights = np.minimum(1, 4 * np.mean(np.abs(errors)) / np.maximum(np.abs(errors), 1e-12))
    penalty = _PRIOR_DAYS * HOURS * np.mean(weights * errors**2) + 1e-12
    weighted = inputs.T * weights
    gram = weighted @ inputs + penalty * np.eye(CORRECTION_INPUTS)
    change = np.linalg.solve(gram, weighted @ (errors - inputs @ prior))
    return Linear(weights=prior + change, bias=np.zeros(1))
