"""Choosing the model under time-ordered validation: every day is forecast from earlier ones."""

from dataclasses import dataclass, replace

import numpy as np
from xgboost import XGBRegressor

from smart_climate_engine.arrays import Floats, Ints
from smart_climate_engine.clock import DAY
from smart_climate_engine.energy.fit import History, daily_spread, fit_light
from smart_climate_engine.energy.model import EnergyModel, Term, blend, hours_of
from smart_climate_engine.energy.predict import RANGE_FACTOR
from smart_climate_engine.energy.process import Process
from smart_climate_engine.energy.recent import fit_correction, recent_of
from smart_climate_engine.table import Table

from ..exporting import export

VALIDATE_FROM_DAYS = 56
_BLOCKS = 6
_VALIDATED_SHARE = 0.6
_BOOSTING_SHARES = (0.0, 0.25, 0.5)
_FORGETTING_DAYS = 700.0


@dataclass(frozen=True, eq=False)
class Selection:
    model: EnergyModel
    errors: dict[str, float]  # CV(RMSE)
    validation: Table  # by day, in kWh: actual, forecast, low, high


def select(history: History, seed: int) -> Selection:
    """The light model; with enough days, blended with boosted trees as far as that wins."""
    process = Process(history.features, history.rows, history.whole_days)
    light, count = fit_light(history, process), len(history.rows)
    if count < VALIDATE_FROM_DAYS:
        return Selection(light, {}, Table(0, DAY))
    cuts = np.linspace((1 - _VALIDATED_SHARE) * count, count, _BLOCKS + 1).astype(int)[:-1]
    hours, boosted = _forward(history, process, cuts, seed)
    rows, actual = history.rows[cuts[0] :], history.whole_days[cuts[0] :]
    share = min(
        _BOOSTING_SHARES,
        key=lambda each: cv_rmse(blend(hours, boosted, each)[rows].mean(1), actual.mean(1)),
    )
    base = blend(hours, boosted, share)
    recent = recent_of(history.use, base, history.features)
    day = np.arange(len(base))[:, None]
    unseen = np.where(day >= rows[0], history.use, np.nan)
    ahead = base
    for start in history.rows[cuts]:
        correction = fit_correction(recent, np.where(day < start, history.use, np.nan))
        ahead = np.where(day >= start, recent.corrected(correction), ahead)
    hour_spread, day_spread = daily_spread(ahead[rows] - actual, actual)
    model = replace(
        light,
        day=_boost(history, process, count, seed)[1] if share else None,
        day_share=share,
        correction=fit_correction(recent, unseen),
        spread=replace(light.spread, hour=hour_spread, day=day_spread),
    )
    errors = {
        "day, from weather and calendar": cv_rmse(base[rows].mean(1), actual.mean(1)),
        "day, a day ahead": cv_rmse(ahead[rows].mean(1), actual.mean(1)),
        "hour, a day ahead": cv_rmse(ahead[rows], actual),
        "hour, same as yesterday": cv_rmse(history.whole_days[cuts[0] - 1 : -1], actual),
    }
    return Selection(model, errors, _chart(history, ahead, rows, day_spread))


def cv_rmse(estimate: Floats, actual: Floats) -> float:
    return float(np.sqrt(np.mean((estimate - actual) ** 2)) / max(actual.mean(), 1e-9))


def _forward(history: History, process: Process, cuts: Ints, seed: int) -> tuple[Floats, Floats]:
    """Both models' forecasts for each block of days, fitted on the days before the block."""
    hours, boosted = np.empty(history.use.shape), np.empty(len(history.use))
    for cut in cuts:
        terms, trees = _boost(history, process, cut, seed)
        start = history.rows[cut] if cut > cuts[0] else 0
        hours[start:] = hours_of(terms, history.features)[start:]
        boosted[start:] = trees.predict(history.features)[start:]
    return hours, boosted


def _boost(
    history: History, process: Process, count: int, seed: int
) -> tuple[tuple[Term, ...], Term]:
    """Fit the first `count` days. Trees cannot follow a drift, so they learn without it."""
    fit, rows = process.fit(np.arange(count)), history.rows[:count]
    names = tuple(history.features.daily)
    trees = XGBRegressor(
        n_estimators=200,
        max_depth=4,
        learning_rate=0.04,
        subsample=0.7,
        colsample_bytree=0.5,
        min_child_weight=3,
        max_bin=64,
        n_jobs=1,
        random_state=seed,
    ).fit(
        history.features.matrix(names)[rows],
        history.whole_days[:count].mean(1) - fit.drift,
        sample_weight=np.exp((rows - rows[-1]) / _FORGETTING_DAYS),
    )
    return fit.terms, Term(names, export(trees))


def _chart(history: History, ahead: Floats, rows: Ints, spread: float) -> Table:
    actual = np.full(len(ahead), np.nan)
    actual[rows] = history.whole_days[-len(rows) :].sum(1)
    expected, margin = ahead.sum(1), RANGE_FACTOR * spread
    low, high = expected * max(1 - margin, 0), expected * (1 + margin)
    columns = {"actual": actual, "forecast": expected, "low": low, "high": high}
    start = int(history.days.numbers[0]) * DAY
    return Table(start, DAY, columns).tail(len(ahead) - int(rows[0]))
