"""Carrying a model's last errors into a gap, so that an estimate starts where the sensor stopped.

Errors are taken as a sum of parts that fade at different speeds, one of which recurs daily. The
error in a gap is then its expected value given the days before (kriging).
"""

import numpy as np

from ..arrays import Floats

MEMORY_HOURS = 96  # errors before a gap that are looked at
REACH_HOURS = 24 * 24  # by then under 2 % of the slowest part is left
_FITTED_LAGS = 73
_LAG = np.arange(MEMORY_HOURS + REACH_HOURS + 1)
_CORRELATIONS = np.array(
    [
        *(np.exp(-_LAG / hours) for hours in (0.3, 2, 8, 30, 144)),
        np.exp(-_LAG / 96 - 8 * np.sin(np.pi * _LAG / 24) ** 2),
    ]
)
_USUAL_SHARES = np.array([0.01, 0.1, 0.25, 0.25, 0.34, 0.05])
_USUAL_WEIGHT = 0.15
SHAPES = len(_USUAL_SHARES)


def fit_persistence(errors: Floats) -> Floats:
    """The share of each part, from how much errors differ as they lie further apart."""
    present = ~np.isnan(errors)
    values, counted = np.where(present, errors, 0), present.astype(float)

    def paired(first: Floats, second: Floats) -> Floats:
        return np.correlate(np.r_[first, np.zeros(_FITTED_LAGS - 1)], second)[1:].astype(float)

    pairs = paired(counted, counted)
    squares = paired(values**2, counted) + paired(counted, values**2) - 2 * paired(values, values)
    lags = np.flatnonzero((pairs >= 10) & (squares > 1e-9)) + 1
    if len(lags) < SHAPES:
        return _USUAL_SHARES
    # Relative misfit counts, and the first hours count most.
    emphasis = lags**-0.25
    design = (1 - _CORRELATIONS[:, lags]) * emphasis * (pairs / np.maximum(squares, 1e-9))[lags - 1]
    gram, wanted = design @ design.T, design @ emphasis
    shares = _USUAL_SHARES.copy()
    for _ in range(100):  # least squares that stays positive
        shares *= wanted / (gram @ shares)
    return np.asarray((1 - _USUAL_WEIGHT) * shares / shares.sum() + _USUAL_WEIGHT * _USUAL_SHARES)


def carried(errors: Floats, persistence: Floats) -> tuple[Floats, Floats]:
    """The error to expect where it is unknown, and the share of its variance that remains."""
    correlation = persistence @ _CORRELATIONS / persistence.sum()
    missing = np.isnan(errors)
    expected, remaining = np.zeros(len(errors)), missing.astype(float)
    edges = np.flatnonzero(np.diff(np.r_[False, missing, False]))
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        first = max(start - MEMORY_HOURS, 0)
        known = first + np.flatnonzero(~missing[first:start])
        gap = np.arange(start, min(end, start + REACH_HOURS))
        across = correlation[gap - known[:, None]]
        among = correlation[np.abs(known - known[:, None])] + 1e-6 * np.eye(len(known))
        weights = np.linalg.solve(among, across)
        expected[gap] = errors[known] @ weights
        remaining[gap] = np.maximum(1 - (weights * across).sum(axis=0), 0)
    return expected, remaining
