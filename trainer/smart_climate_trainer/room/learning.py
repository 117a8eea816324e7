"""Models that learn the genetic algorithm's answers, and their scores on held-out scenarios."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.model_selection import GridSearchCV, GroupShuffleSplit, RandomizedSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBRegressor

from smart_climate_engine.arrays import Bools, Floats, Ints
from smart_climate_engine.control import policy as engine
from smart_climate_engine.control.choices import allowed
from smart_climate_engine.control.objective import Action, cost, setpoint_for
from smart_climate_engine.control.policy import Policy
from smart_climate_engine.control.prices import CLEARLY
from smart_climate_engine.models import Polynomial, Trees

from ..exporting import export
from .scenarios import Scenarios

_HELD_OUT = 0.2
_SEARCH_ROWS = 5000  # the search for settings needs fewer rows than the fit
_FOREST_SETTINGS = {
    "max_depth": [10, 14, 18],
    "min_samples_leaf": [2, 5],
    "max_features": [0.2, 0.35, 0.5],
}
_DEGREES = [1, 2, 3, 4, 5]
_FOLDS = 5
_FEWEST_ROWS = 20


class ClassifierScore(NamedTuple):
    name: str
    exact_match: float  # all five choices right
    money_lost: float  # mean for a decision, in kWh at the usual price
    kept: float  # the share of its proposals that the check would keep


class RegressionScore(NamedTuple):
    name: str
    degree: int
    rows: int
    mae: float
    rmse: float
    r2: float
    adjusted_r2: float


@dataclass(frozen=True)
class Learnt:
    policy: Policy
    classifiers: list[ClassifierScore]  # the one that is shipped first
    commonest_match: float  # of always guessing the commonest choices
    regressions: list[RegressionScore]  # without those that this room has no use for


def learn(scenarios: Scenarios, best: Action, seed: int) -> Learnt:
    """Scenarios drawn around the same step are never on both sides of the split."""
    s, limits, origin = scenarios
    features, labels = engine.choice_features(s, limits), engine.classes_of(s, limits, best)
    split = GroupShuffleSplit(1, test_size=_HELD_OUT, random_state=seed)
    train, test = next(split.split(features, groups=origin))
    held_out = np.isin(np.arange(len(origin)), test)

    aim, sets = setpoint_for(s, s.planned_w), np.isin(labels[:, 0], (engine.HEAT, engine.COOL))
    inputs, beyond = engine.setpoint_features(s, best.mode), best.mode * (best.setpoint - aim)
    setpoint = _polynomial(inputs, beyond, sets & ~held_out)
    estimate = aim + best.mode * setpoint.predict(inputs).ravel()
    inputs, dims = engine.lamp_features(s, best.blind), labels[:, 1] == engine.LAMP_SET
    # Once the day's commands are spent a dimmer only switches, which says nothing about its level.
    dims &= limits.lamp_step == limits.lamp_step.min()
    lamp = _polynomial(inputs, best.lamp, dims & ~held_out)
    # Scored as they would be sent: like the labels, on the device's steps and within its range.
    sent = allowed(s, limits, best._replace(setpoint=estimate, lamp=lamp.predict(inputs).ravel()))
    regressions = _scored("setpoint", setpoint, best.setpoint, sent.setpoint, sets & held_out)
    regressions += _scored("lamp", lamp, best.lamp, sent.lamp, dims & held_out)

    unseen, lowest = scenarios.take(test), cost(s, best)[test]
    ranked = []
    for name, trees in _classifiers(features[train], labels[train], seed).items():
        policy = Policy(choices=trees, setpoint=setpoint, lamp=lamp)
        lost = cost(unseen.scenario, policy.propose(unseen.scenario, unseen.limits)) - lowest
        match = (trees.classify(features[test]) == labels[test]).all(axis=1).mean()
        score = ClassifierScore(
            name, float(match), float(lost.mean()), float((lost <= CLEARLY).mean())
        )
        ranked.append((score, policy))
    ranked.sort(key=lambda entry: entry[0].money_lost)
    kinds, counts = np.unique(labels[train], axis=0, return_counts=True)
    commonest = float((labels[test] == kinds[counts.argmax()]).all(axis=1).mean())
    return Learnt(ranked[0][1], [score for score, _ in ranked], commonest, regressions)


def _classifiers(features: Floats, labels: Ints, seed: int) -> dict[str, Trees]:
    def exact_match(model: Any, x: Floats, y: Ints) -> float:
        return float((model.predict(x) == y).all(axis=1).mean())

    forest = RandomForestClassifier(n_estimators=8, random_state=seed)
    search = RandomizedSearchCV(
        forest,
        _FOREST_SETTINGS,
        n_iter=5,
        cv=2,
        scoring=exact_match,
        refit=False,
        random_state=seed,
    ).fit(features[:_SEARCH_ROWS], labels[:_SEARCH_ROWS])
    forest.set_params(n_estimators=24, max_samples=0.6, **search.best_params_)
    tree = DecisionTreeClassifier(max_depth=16, min_samples_leaf=4, random_state=seed)
    return {
        "random forest": _exported(Trees, forest.fit(features, labels)),
        "decision tree": _exported(Trees, tree.fit(features, labels)),
        "XGBoost": _boosted(features, labels, seed),
    }


def _boosted(features: Floats, labels: Ints, seed: int) -> Trees:
    """XGBoost classifies one target at a time, so it learns each class's share instead."""
    classes = [np.unique(column) for column in labels.T]
    shares = np.hstack(
        [column[:, None] == own for column, own in zip(labels.T, classes, strict=True)]
    )
    boosted = XGBRegressor(
        n_estimators=15, max_depth=6, learning_rate=0.4, n_jobs=1, random_state=seed
    )
    trees: Trees = _exported(Trees, boosted.fit(features, shares))
    return replace(trees, classes=tuple(tuple(own.astype(float).tolist()) for own in classes))


def _polynomial(inputs: Floats, target: Floats, rows: Bools) -> Polynomial:
    pipeline = make_pipeline(MinMaxScaler(), PolynomialFeatures(1), Ridge(1e-3))
    if rows.sum() < _FEWEST_ROWS:  # the room has no such device, or hardly ever sets it
        fitted = pipeline.fit(inputs, target)
    else:
        grid = {"polynomialfeatures__degree": _DEGREES}
        search = GridSearchCV(
            pipeline, grid, cv=_FOLDS, scoring="neg_root_mean_squared_error", refit=_lowest_degree
        )
        fitted = search.fit(inputs[rows], target[rows]).best_estimator_
    model: Polynomial = _exported(Polynomial, fitted)
    return model


def _lowest_degree(results: dict[str, Any]) -> int:
    """Within a standard error of the best, as a high degree goes astray beyond what it has seen."""
    scores, best = results["mean_test_score"], results["mean_test_score"].argmax()
    return int(np.argmax(scores >= scores[best] - results["std_test_score"][best] / _FOLDS**0.5))


def _exported(kind: type, estimator: Any) -> Any:
    model = export(estimator)
    assert isinstance(model, kind)
    return model


def _scored(
    name: str, model: Polynomial, true: Floats, estimate: Floats, rows: Bools
) -> list[RegressionScore]:
    count = int(rows.sum())
    if count < _FEWEST_ROWS:
        return []
    pair = true[rows], estimate[rows]
    r2 = float(r2_score(*pair))
    adjusted = 1 - (1 - r2) * (count - 1) / (count - model.features - 1)
    errors = float(mean_absolute_error(*pair)), float(root_mean_squared_error(*pair))
    return [RegressionScore(name, model.degree, count, *errors, r2, adjusted)]
