"""Least squares for a few bounded physical parameters, each held near a prior."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats

Parameters = Mapping[str, Any]  # floats, or columns of them while several sets are tried at once
_NUDGE = 1e-4
_DAMPINGS = np.array([0.01, 0.1, 1.0, 10.0, 100.0])


class Prior(NamedTuple):
    """A typical value, its limits, and its spread: a factor's log if `low` is positive."""

    typical: float
    low: float
    high: float
    spread: float

    def scaled(self, factor: float) -> "Prior":
        spread = self.spread if self.low > 0 else self.spread * factor
        return Prior(self.typical * factor, self.low * factor, self.high * factor, spread)

    def score(self, value: float) -> float:
        """How many spreads a value lies from the typical one."""
        if self.low > 0:
            return float(np.log(value / self.typical)) / self.spread
        return (value - self.typical) / self.spread

    def value(self, score: Any) -> Any:
        if self.low > 0:
            return self.typical * np.exp(score * self.spread)
        return self.typical + score * self.spread


def within(priors: Mapping[str, Prior], values: Mapping[str, float]) -> dict[str, float]:
    """A value for each prior: the given one inside its limits, else the typical one."""
    return {
        name: min(max(values.get(name, prior.typical), prior.low), prior.high)
        for name, prior in priors.items()
    }


def soften(errors: Floats, scale: float) -> Floats:
    """Errors whose squares grow only linearly past `scale`, so that a glitch cannot rule a fit."""
    return np.asarray(errors / (1 + (errors / scale) ** 2) ** 0.25)


def fit(
    errors: Callable[[Parameters], Floats],
    priors: Mapping[str, Prior],
    start: Mapping[str, float],
    rounds: int = 20,
) -> dict[str, float]:
    """Levenberg-Marquardt on the parameters in `priors`; the rest of `start` stays.

    `errors` gives one row for each set of parameters, in standard deviations.
    """
    fixed = {**start, **within(priors, start)}
    low, high, scores = np.array(
        [[p.score(v) for v in (p.low, p.high, fixed[name])] for name, p in priors.items()]
    ).T

    def named(sets: Floats) -> dict[str, Any]:
        return {name: p.value(sets[:, i, None]) for i, (name, p) in enumerate(priors.items())}

    def residuals(sets: Floats) -> Floats:
        found = errors(fixed | named(sets))  # one row only, if no parameter has any effect
        return np.hstack([np.broadcast_to(found, (len(sets), found.shape[1])), sets])

    damping, identity = 1.0, np.eye(len(scores))
    for _ in range(rounds):
        found = residuals(np.vstack([scores, scores + _NUDGE * identity]))
        slopes = (found[1:] - found[0]) / _NUDGE
        gradient = slopes @ found[0]
        movable = ~((scores <= low) & (gradient > 0) | (scores >= high) & (gradient < 0))
        curvature = slopes @ slopes.T * np.outer(movable, movable)
        steps = [
            np.linalg.solve(curvature + tried * identity, gradient * movable)
            for tried in damping * _DAMPINGS
        ]
        trials = np.clip(scores - np.array(steps), low, high)
        gains = found[0] @ found[0] - (residuals(trials) ** 2).sum(axis=1)
        best = int(np.nan_to_num(gains, nan=-np.inf).argmax())
        if not gains[best] > 0:
            damping *= _DAMPINGS[-1] * 10
            continue
        scores, damping = trials[best], max(damping * _DAMPINGS[best], 0.1)
        if gains[best] < 0.1:
            break
    return fixed | {name: value.item() for name, value in named(scores[None]).items()}
