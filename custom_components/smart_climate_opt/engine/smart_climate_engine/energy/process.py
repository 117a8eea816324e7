"""A day's hours from its weather and calendar, as a Gaussian process with a drifting level.

The covariance of two days is a weighted sum of likenesses. Five of them are the model: straight
lines in the weather and in the calendar, a smooth surface over the weather, and the time of year
by months and by weeks. Three must not be mistaken for it: a drifting level, spells, and noise.
Each meter gets its own weights, by maximum likelihood.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..clock import WEEKDAYS
from ..models import Kernel, Linear
from .days import CALENDAR
from .features import DEGREES, LAGGED, Features
from .model import Term
from .weather import TEMPERATURE

# Standard deviations as shares of the mean use, in the order of `Process._likenesses`.
_PRIOR: Floats = np.array([0.05, 0.07, 0.15, 0.05, 0.08, 0.1, 0.08, 0.1]) ** 2
_LEVEL = 5
_LEVEL_DAYS, _SPELL_DAYS = 300.0, 5.0
_PROJECTED_DAYS = 240.0  # the level goes on as its mean over about this much of the past
_ROUNDS = 4
_TEMPERATURE_SCALE = 7.0  # K; fixed, because a short history has seen too little of its range


@dataclass(frozen=True, eq=False)
class _Part:
    """Features, each divided by the distance over which it matters."""

    names: tuple[str, ...]
    centre: Floats
    scale: Floats
    scaled: Floats
    curved: bool

    def likeness(self) -> Floats:
        products = self.scaled @ self.scaled.T
        if not self.curved:
            return products
        lengths = np.diag(products)
        return np.exp(products - lengths / 2 - lengths[:, None] / 2)

    def term(self, rows: Ints, duals: Floats, bias: Floats) -> Term:
        if self.curved:
            linear = Linear(weights=duals, bias=bias)
            centre, scale, vectors = self.centre, self.scale, self.scaled[rows]
            return Term(
                self.names,
                Kernel(centre=centre, scale=scale, vectors=vectors, gamma=0.5, linear=linear),
            )
        weights = self.scaled[rows].T @ duals / self.scale[:, None]
        return Term(self.names, Linear(weights=weights, bias=bias - self.centre @ weights))


@dataclass(frozen=True, eq=False)
class ProcessFit:
    terms: tuple[Term, ...]
    drift: Floats  # of each fitted day's mean hour, from the level that the terms hold


class Process:
    """Fits any subset of some days. `rows` are their places in `features`, `use` their hours."""

    def __init__(self, features: Features, rows: Ints, use: Floats) -> None:
        self._rows = rows
        self._unit = max(float(use.mean()), 1e-9)
        self._parts = _parts(features, rows)
        apart = np.abs(rows[:, None] - rows)
        self._likenesses = [part.likeness() for part in self._parts]
        self._likenesses += [np.exp(-apart / _LEVEL_DAYS), np.exp(-apart / _SPELL_DAYS), apart == 0]
        # A day's total and its shape have weights of their own: the shape is far noisier.
        means = use.mean(1, keepdims=True) / self._unit
        self._targets = (means - 1, use / self._unit - means)
        self._weights = [self._likeliest_weights(target) for target in self._targets]

    def fit(self, chosen: Ints) -> ProcessFit:
        """Fit the days with these positions in `rows`."""
        among, times = np.ix_(chosen, chosen), self._rows[chosen]
        recency = np.exp((times - times[-1]) / _PROJECTED_DAYS)
        bias, duals, drifts = np.ones(1), [], []
        for target, weights in zip(self._targets, self._weights, strict=True):
            dual = np.linalg.solve(self._covariance(weights)[among], target[chosen])
            level = weights[_LEVEL] * self._likenesses[_LEVEL][among] @ dual
            projected = recency @ level / recency.sum()
            bias = bias + dual.sum(0) + projected
            duals.append(self._unit * weights[:_LEVEL, None, None] * dual)
            drifts.append(self._unit * (level - projected))
        terms = (
            part.term(chosen, dual, self._unit * bias / len(self._parts))
            for part, dual in zip(self._parts, duals[0] + duals[1], strict=True)
        )
        return ProcessFit(tuple(terms), drifts[0][:, 0])

    def day_ahead_errors(self) -> Floats:
        """The error of each day's hours, had they been forecast from the days before it alone."""
        errors = np.zeros(1)
        for target, weights in zip(self._targets, self._weights, strict=True):
            factor = np.linalg.cholesky(self._covariance(weights))
            errors = errors + np.linalg.solve(factor, target) * np.diag(factor)[:, None]
        return self._unit * errors

    def _covariance(self, weights: Floats) -> Floats:
        total = np.ones(self._likenesses[0].shape)
        for weight, likeness in zip(weights, self._likenesses, strict=True):
            total += weight * likeness
        return total

    def _likeliest_weights(self, target: Floats) -> Floats:
        """MacKay's fixed-point updates, with the prior counting as one observation."""
        weights = _PRIOR
        for _ in range(_ROUNDS):
            inverse = np.linalg.inv(self._covariance(weights))
            dual = inverse @ target
            outer = dual @ dual.T / target.shape[1]
            size = np.array([np.vdot(outer, likeness) for likeness in self._likenesses])
            freedom = np.array([np.vdot(inverse, likeness) for likeness in self._likenesses])
            weights = (weights**2 * size + _PRIOR) / (weights * freedom + 1)
        return weights


def _parts(features: Features, rows: Ints) -> list[_Part]:
    def part(scales: dict[str, float], *, curved: bool) -> _Part:
        given, scale = features.matrix(tuple(scales))[rows], np.array(list(scales.values()))
        return _Part(tuple(scales), given.mean(0), scale, (given - given.mean(0)) / scale, curved)

    warmth = [name for name in (TEMPERATURE, *LAGGED, *DEGREES) if name in features.daily]
    weather = [name for name in features.daily if name not in (*warmth, *CALENDAR, *WEEKDAYS)]
    # The more aggregates there are, the less each may count.
    spreads = {
        name: float(np.std(features.daily[name]) + 1e-9) * len(weather) ** 0.5 for name in weather
    }
    season, day_off = ("season_x", "season_y"), {"day_off": 3.0}
    lines = dict.fromkeys(warmth, _TEMPERATURE_SCALE) | {k: v / 2 for k, v in spreads.items()}
    surface = dict.fromkeys(warmth[:2], 2 * _TEMPERATURE_SCALE) | dict.fromkeys(season, 2.5)
    return [
        part(lines | dict.fromkeys(season, 2.0), curved=False),
        part(dict.fromkeys((*WEEKDAYS, "day_off", "holiday", "near_holiday"), 1.0), curved=False),
        part(surface | {k: 3.5 * v for k, v in spreads.items()} | day_off, curved=True),
        part(dict.fromkeys(season, 0.6), curved=True),
        part(dict.fromkeys(season, 0.13) | day_off, curved=True),
    ]
