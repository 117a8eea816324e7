"""Learning a virtual sensor: the room's difference from the rooms that follow it most closely.

The difference is the mean of several ridge regressions. Half of them see the data with its slow
drift taken out, so that a season is not mistaken for a cause.
"""

from collections.abc import Collection, Mapping

import numpy as np

from ..arrays import Floats, Ints
from ..models import Linear
from .carry import fit_persistence
from .choice import Building
from .features import exponential_mean, linear_features, prior_sizes
from .model import SensorHistory, SensorModel
from .scales import resolution

MIN_HOURS = 72
ENOUGH_HOURS = 14 * 24
_PENALTIES = np.array([0.01, 0.1, 1.0])  # for two weeks of data; more data needs less
_FOLDS = 4
_DRIFT_HOURS = 24.0
_HALF_LIFE_HOURS = 1000.0
_LEVEL_HOURS = 200.0  # half of the room's level comes from about this many last hours
_MARGIN = 0.25  # how far beyond its range in training a feature may go
# Errors after the sensor has gone exceed those between its measured days, the more so the fewer
# those were. Both figures come from forward validation.
_BAND_GROWTH, _BAND_GROWTH_HOURS = 1.15, 100.0


def fit_history(
    history: SensorHistory, earlier: Mapping[str, SensorModel] | None = None
) -> dict[str, SensorModel]:
    """A model for each target that has one to give. An earlier one stays while it knows more."""
    building, models = Building(history), dict(earlier or {})
    for name in history.targets:
        new, old = fit_sensor(building, name, history.retired), models.get(name)
        if new is not None and (old is None or _supersedes(new, old)):
            models[name] = new
    return models


def _supersedes(new: SensorModel, old: SensorModel) -> bool:
    """A lent sensor's hours leave the log one by one; its model must not wither with them."""
    return new.hours >= old.hours or (new.until > old.until and new.hours >= ENOUGH_HOURS / 2)


def fit_sensor(building: Building, name: str, retired: Collection[str]) -> SensorModel | None:
    """None if the column has too few hours, or nothing was measured beside it."""
    place = building.names.index(name)
    if building.present[:, place].sum() < MIN_HOURS:
        return None
    target, rows = building.channels[place], building.training_rows(place)
    measured = building.values[rows, place]
    age = np.arange(len(measured), dtype=float)[::-1]
    recency = np.isfinite(measured) * 0.5 ** (age / max(_HALF_LIFE_HOURS, len(age) / 4))
    if (choice := building.choose(place, rows, recency, retired)) is None:
        return None
    inputs, values = choice
    baseline, filled = inputs.baseline(target), inputs.calmed(inputs.filled(values), target)
    seen = np.isfinite(values) @ (baseline if baseline.any() else inputs.weights)
    weights = recency * seen
    if (hours := int(np.count_nonzero(weights))) < MIN_HOURS:
        return None
    features = linear_features(inputs, filled, building.clock[rows])
    sizes = prior_sizes(target, inputs, features)
    difference = np.where(weights > 0, measured - filled @ baseline, np.nan)
    tamed = _tamed(difference)
    slopes, unseen = _ridges(features * sizes, tamed, weights)
    left = tamed - features @ (slopes * sizes)
    recent = weights * np.exp(-age / _LEVEL_HOURS) + 1e-300
    level = (np.average(left, weights=weights) + np.average(left, weights=recent)) / 2
    errors = unseen + difference - tamed
    low, high = features.min(axis=0), features.max(axis=0)
    return SensorModel(
        target=target,
        inputs=inputs,
        linear=Linear(weights=slopes * sizes, bias=np.array([level])),
        lowest=low - _MARGIN * (high - low),
        highest=high + _MARGIN * (high - low),
        band=max(_band(errors), resolution(target.quantity)),
        persistence=fit_persistence(errors),
        hours=hours,
        until=float(building.times[rows][-1]),
    )


def _tamed(difference: Floats) -> Floats:
    """Without gaps, and with the rare extremes (a shower, a glitch) cut down."""
    known = np.flatnonzero(np.isfinite(difference))
    middle, reach = np.median(difference[known]), 3 * difference[known].std()
    cut = np.clip(difference[known], middle - reach, middle + reach)
    return np.asarray(np.interp(np.arange(len(difference)), known, cut))


def _band(errors: Floats) -> float:
    sizes = np.abs(errors[np.isfinite(errors)])
    return float(np.quantile(sizes, 0.9) * (_BAND_GROWTH + _BAND_GROWTH_HOURS / len(sizes)))


def _ridges(features: Floats, wanted: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The mean slopes, and each row's error when its block of time is left out."""
    data = np.column_stack([features, wanted])
    data -= np.average(data, axis=0, weights=weights)
    counted = np.cumsum(weights > 0)
    edges = np.r_[
        0, np.searchsorted(counted, counted[-1] * np.arange(1, _FOLDS) / _FOLDS), len(data)
    ]
    penalties = _PENALTIES * np.sqrt(ENOUGH_HOURS / counted[-1]) / data[:, :-1].var(axis=0).sum()
    quick = data - exponential_mean(data, _DRIFT_HOURS)
    slopes = np.concatenate([_solved(each, weights, edges, penalties) for each in (data, quick)])
    errors = np.empty((len(slopes), len(data)))
    for fold in range(_FOLDS):
        inside = slice(edges[fold], edges[fold + 1])
        outside = weights.copy()
        outside[inside] = 0
        centred = data[inside] - outside @ data / outside.sum()
        errors[:, inside] = centred[:, -1] - slopes[:, fold] @ centred[:, :-1].T
    # Picking the best member does worse than averaging, so validation only drops the clearly bad.
    scores = errors**2 @ weights
    kept = scores <= 3 * scores.min()
    return slopes[kept, -1].mean(axis=0), errors[kept].mean(axis=0)


def _solved(data: Floats, weights: Floats, edges: Ints, penalties: Floats) -> Floats:
    """(penalties, folds + 1, features): slopes without each block, and last with all of them."""
    blocks = np.split(data * np.sqrt(weights)[:, None], edges[1:-1])
    grams = np.array([block.T @ block for block in blocks])
    whole = grams.sum(axis=0)
    grams = np.concatenate([whole - grams, whole[None]])
    ridges = (penalties * np.trace(whole[:-1, :-1]) + 1e-9)[:, None, None, None]
    systems = grams[:, :-1, :-1] + ridges * np.eye(len(whole) - 1)
    return np.linalg.solve(systems, grams[None, :, :-1, -1:])[..., 0]
