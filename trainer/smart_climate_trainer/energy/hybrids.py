"""The paper's nine hybrids: three ways to rank the weather's aggregates, times three learners.

The learners' settings are the paper's. It fits monthly totals, of which a home has too few, so
these fit days. It also picks the number of variables on its test set; here a validation set does.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from boruta import BorutaPy
from sklearn import metrics
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression, lars_path
from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, scale
from sklearn.svm import SVR

from smart_climate_engine.arrays import Floats
from smart_climate_engine.energy.fit import History
from smart_climate_engine.energy.model import Term
from smart_climate_engine.errors import InputError
from smart_climate_engine.models import Kernel, Linear, Trees

from ..exporting import export

MIN_DAYS = 60
TRAINING_SHARE = 0.83
_MOST_VARIABLES = 12
_BORUTA_ROUNDS = 30

LEARNERS: dict[str, Callable[[int], Any]] = {
    "rf": lambda seed: RandomForestRegressor(10, max_depth=7, random_state=seed),
    "gbr": lambda seed: GradientBoostingRegressor(
        n_estimators=40, max_depth=7, learning_rate=0.19, random_state=seed
    ),
    "svr": lambda _: SVR(C=150, epsilon=0.08, gamma=0.1),
}


def _stepwise(x: Floats, y: Floats, _: int) -> list[int]:
    """Forward selection for as long as it helps; the strongest of the chosen comes first."""
    selector = SequentialFeatureSelector(
        LinearRegression(), tol=1e-5, cv=TimeSeriesSplit(3), scoring="neg_mean_squared_error"
    )
    chosen = selector.fit(x, y).get_support(indices=True)
    strength = np.abs(LinearRegression().fit(x[:, chosen], y).coef_)
    return list(chosen[np.argsort(-strength)])


def _lars(x: Floats, y: Floats, _: int) -> list[int]:
    """The order in which the variables enter."""
    # It warns when it skips a variable that the earlier ones already explain.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return list(lars_path(x, y - y.mean(), max_iter=_MOST_VARIABLES)[1])


def _boruta(x: Floats, y: Floats, seed: int) -> list[int]:
    """Those that Boruta does not reject, by their mean importance."""
    forest = RandomForestRegressor(max_depth=7, max_features="sqrt", random_state=seed)
    boruta = BorutaPy(forest, n_estimators=40, max_iter=_BORUTA_ROUNDS, random_state=seed).fit(x, y)
    order = np.argsort(-np.nan_to_num(boruta.importance_history_).mean(0))
    return [index for index in order if boruta.ranking_[index] <= 2]


SELECTORS = {"stepwise": _stepwise, "lars": _lars, "boruta": _boruta}
HYBRIDS = tuple(f"{learner}-{selector}" for selector in SELECTORS for learner in LEARNERS)


@dataclass(frozen=True)
class HybridScore:
    """The paper's measures on held-out days, in kWh a day."""

    name: str
    variables: tuple[str, ...]
    mae: float
    mse: float
    rmse: float
    r2: float

    @classmethod
    def of(
        cls, name: str, variables: Sequence[str], actual: Floats, found: Floats
    ) -> "HybridScore":
        mse = metrics.mean_squared_error(actual, found)
        mae, r2 = metrics.mean_absolute_error(actual, found), metrics.r2_score(actual, found)
        return cls(name, tuple(variables), mae, mse, mse**0.5, r2)


def fit_hybrids(history: History, names: Sequence[str], count: int, seed: int) -> dict[str, Term]:
    """Each named hybrid as a model of a day's mean hour, fitted on the first `count` days."""
    weather = history.climate.names
    if len(history.rows) < MIN_DAYS or len(weather) < 2:
        raise InputError(
            f"the hybrids need {MIN_DAYS} days with weather columns; this table has "
            f"{len(history.rows)} days and {len(weather)} aggregates of the weather"
        )
    x = history.features.matrix(weather)[history.rows[:count]]
    use = history.whole_days[:count].mean(1)
    low, span = float(use.min()), float(np.ptp(use)) or 1.0
    y = (use - low) / span
    wanted = {name.partition("-")[2] for name in names}
    rankings = {each: SELECTORS[each](scale(x), y, seed) or [0] for each in sorted(wanted)}
    found = {}
    for name in names:
        learner, _, selector = name.partition("-")
        estimator = make_pipeline(MinMaxScaler(), LEARNERS[learner](seed))
        chosen = _best_subset(estimator, x, y, rankings[selector][:_MOST_VARIABLES])
        model = export(estimator.fit(x[:, chosen], y))
        found[name] = Term(tuple(weather[index] for index in chosen), _rescaled(model, span, low))
    return found


def _best_subset(estimator: Any, x: Floats, y: Floats, ranking: list[int]) -> list[int]:
    cut = int(TRAINING_SHARE * len(y))

    def error(chosen: list[int]) -> float:
        found = estimator.fit(x[:cut, chosen], y[:cut]).predict(x[cut:, chosen])
        return float(metrics.mean_squared_error(y[cut:], found))

    return min((ranking[: size + 1] for size in range(len(ranking))), key=error)


def _rescaled(model: Any, factor: float, offset: float) -> Kernel | Trees:
    """Undo the paper's scaling of the target."""
    if isinstance(model, Trees):
        values = (model.values * factor).astype(np.float32)
        return replace(model, values=values, bias=model.bias * factor + offset)
    linear = Linear(weights=model.linear.weights * factor, bias=model.linear.bias * factor + offset)
    kernel: Kernel = replace(model, linear=linear)
    return kernel
