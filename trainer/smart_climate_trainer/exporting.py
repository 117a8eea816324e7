"""Fitted scikit-learn and XGBoost estimators as the engine's models."""

import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import ensemble, linear_model, tree
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.svm import SVR
from xgboost import XGBModel

from smart_climate_engine.arrays import Bools, Floats, Ints
from smart_climate_engine.models import Kernel, Linear, Model, Polynomial, Trees

_LINEAR = (
    linear_model.LinearRegression,
    linear_model.Ridge,
    linear_model.RidgeCV,
    linear_model.ElasticNet,
    linear_model.Lars,
    linear_model.HuberRegressor,
)
_SINGLE_TREES = (tree.DecisionTreeRegressor, tree.DecisionTreeClassifier)
_FORESTS = (
    ensemble.RandomForestRegressor,
    ensemble.RandomForestClassifier,
    ensemble.ExtraTreesRegressor,
    ensemble.ExtraTreesClassifier,
)
_XGBOOST_OBJECTIVES = (
    "reg:squarederror",
    "reg:absoluteerror",
    "reg:pseudohubererror",
    "binary:logistic",
    "multi:softprob",
)


@dataclass(frozen=True)
class _Tree:
    """One tree as the libraries hold it: arrays by node, the root first, -1 for no child."""

    left: Ints
    right: Ints
    feature: Ints
    threshold: NDArray[np.float32]
    missing_goes_right: Bools
    value: Floats


def export(estimator: Any) -> Model:
    """The model that predicts what `estimator` does; for a classifier, its `predict_proba`.

    A pipeline may scale, then add polynomial terms, then scale those.
    """
    steps = (
        [step for _, step in estimator.steps] if isinstance(estimator, Pipeline) else [estimator]
    )
    centre, scale = _take_scaling(steps, estimator.n_features_in_)
    if isinstance(steps[0], PolynomialFeatures):
        factors = _factors(steps.pop(0).powers_)
        linear = _linear(steps, *_take_scaling(steps, len(factors)))
        return Polynomial(centre=centre, scale=scale, factors=factors, linear=linear)
    match steps:
        case [SVR(kernel="rbf") as svr]:
            linear = Linear(weights=svr.dual_coef_[0], bias=svr.intercept_)
            vectors, gamma = svr.support_vectors_, float(svr._gamma)
            return Kernel(centre=centre, scale=scale, vectors=vectors, gamma=gamma, linear=linear)
        case [XGBModel() as boosted]:
            return replace(_xgboost(boosted), centre=centre, scale=scale)
        case [ensemble.GradientBoostingRegressor(init=None) as boosted]:
            return replace(_gradient_boosting(boosted), centre=centre, scale=scale)
        case [forest] if isinstance(forest, _SINGLE_TREES + _FORESTS):
            return replace(_forest(forest), centre=centre, scale=scale)
    return _linear(steps, centre, scale)


def _take_scaling(steps: list[Any], features: int) -> tuple[Floats, Floats]:
    """Remove a leading scaler from `steps`, and give its centre and scale."""
    centre, scale = np.zeros(features), np.ones(features)
    if isinstance(steps[0], StandardScaler):
        scaler = steps.pop(0)
        return (
            scaler.mean_ if scaler.with_mean else centre,
            scaler.scale_ if scaler.with_std else scale,
        )
    if isinstance(steps[0], MinMaxScaler) and not steps[0].clip:
        scaler = steps.pop(0)
        return -scaler.min_ / scaler.scale_, 1 / scaler.scale_
    return centre, scale


def _linear(steps: list[Any], centre: Floats, scale: Floats) -> Linear:
    first = steps[0]
    if not (isinstance(first, _LINEAR) or (isinstance(first, SVR) and first.kernel == "linear")):
        raise TypeError(f"cannot export {first!r}")
    coefficients = first.coef_[0] if isinstance(first, SVR) else first.coef_
    weights = (coefficients / scale).T
    return Linear(weights=weights, bias=np.atleast_1d(first.intercept_ - centre @ weights))


def _factors(powers: Ints) -> NDArray[np.int16]:
    factors = np.full((len(powers), powers.sum(axis=1).max()), -1, dtype=np.int16)
    for term, counts in zip(factors, powers, strict=True):
        term[: counts.sum()] = np.repeat(np.arange(len(counts)), counts)
    return factors


def _forest(forest: Any) -> Trees:
    members = [member.tree_ for member in getattr(forest, "estimators_", [forest])]
    classes = _classes(forest.classes_, forest.n_outputs_) if is_classifier(forest) else ()

    def values(member: Any) -> Floats:
        if classes:  # each target's shares are padded to the largest number of classes
            return np.hstack([member.value[:, i, : len(each)] for i, each in enumerate(classes)])
        found: Floats = member.value[:, :, 0] if forest.n_outputs_ > 1 else member.value[:, 0, 0]
        return found

    trees = [_sklearn_tree(member, values(member) / len(members)) for member in members]
    return replace(_packed(trees, forest.n_features_in_), classes=classes)


def _classes(labels: Any, targets: int) -> tuple[tuple[float, ...], ...]:
    return tuple(tuple(map(float, each)) for each in (labels if targets > 1 else [labels]))


def _gradient_boosting(boosted: Any) -> Trees:
    members = [member.tree_ for member in boosted.estimators_[:, 0]]
    trees = [_sklearn_tree(each, each.value[:, 0, 0] * boosted.learning_rate) for each in members]
    bias = boosted.init_.constant_.ravel().astype(float)
    return replace(_packed(trees, boosted.n_features_in_), bias=bias)


def _sklearn_tree(member: Any, value: Floats) -> _Tree:
    # It compares float32 inputs with a float64 threshold: round that down, never to the nearest.
    nearest = member.threshold.astype(np.float32)
    threshold = np.where(nearest > member.threshold, _just_below(nearest), nearest)
    missing_goes_right = member.missing_go_to_left == 0
    left, right = member.children_left, member.children_right
    return _Tree(left, right, member.feature, threshold, missing_goes_right, value)


def _xgboost(boosted: Any) -> Trees:
    booster = boosted.get_booster()
    if hasattr(boosted, "best_iteration"):
        booster = booster[: boosted.best_iteration + 1]
    learner = json.loads(booster.save_raw("json"))["learner"]
    if (
        learner["objective"]["name"] not in _XGBOOST_OBJECTIVES
        or learner["gradient_booster"]["name"] != "gbtree"
        or boosted.multi_strategy == "multi_output_tree"
        or not np.isnan(boosted.missing)
    ):
        raise TypeError(f"cannot export {boosted!r}")
    probe = np.zeros((1, boosted.n_features_in_))
    margin = boosted.predict(probe, output_margin=True, validate_features=False)[0]
    columns = np.eye(margin.size) if margin.ndim else np.ones(1)  # what each output adds to
    classes: tuple[tuple[float, ...], ...] = ()
    if learner["objective"]["name"] == "binary:logistic":  # a softmax of 0 and the margin
        columns, classes = np.eye(2 * margin.size)[1::2], ((0.0, 1.0),) * margin.size
    elif is_classifier(boosted):
        classes = _classes(boosted.classes_, 1)
    stored = learner["gradient_booster"]["model"]
    outputs = zip(stored["trees"], stored["tree_info"], strict=True)
    model = _packed([_xgboost_tree(each, columns[i]) for each, i in outputs], probe.size)
    # How the intercept is stored differs between versions and objectives, so it is measured.
    bias = np.atleast_1d(np.atleast_1d(margin) @ columns - model.predict(probe)[0])
    return replace(model, bias=bias, classes=classes, softmax=bool(classes))


def _xgboost_tree(stored: dict[str, Any], columns: Floats) -> _Tree:
    if any(stored["split_type"]):
        raise TypeError("cannot export categorical splits")
    conditions = np.array(stored["split_conditions"], dtype=np.float32)  # a leaf's is its value
    return _Tree(
        left=np.array(stored["left_children"]),
        right=np.array(stored["right_children"]),
        feature=np.array(stored["split_indices"]),
        threshold=_just_below(conditions),  # it goes right at the threshold itself
        missing_goes_right=np.array(stored["default_left"]) == 0,
        value=np.multiply.outer(conditions, columns),
    )


def _just_below(values: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.nextafter(values, np.float32(-np.inf))


def _packed(trees: list[_Tree], features: int) -> Trees:
    """List the nodes level by level, and each distinct leaf once."""

    def joined(name: str) -> NDArray[Any]:
        return np.concatenate([getattr(each, name) for each in trees])

    sizes = [len(each.left) for each in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    has_children = joined("left") >= 0
    children = np.column_stack([joined("left"), joined("right")]) + np.repeat(roots, sizes)[:, None]
    levels = [roots]
    while len(level := levels[-1]):
        levels.append(children[level[has_children[level]]].ravel())
    order = np.concatenate(levels)
    is_split = has_children[order]
    splits, leaves = order[is_split], joined("value")[order[~is_split]].astype(np.float32)
    values, leaf_rows = np.unique(leaves, axis=0, return_inverse=True)
    return Trees(
        centre=np.zeros(features),
        scale=np.ones(features),
        is_split=is_split,
        split_features=joined("feature")[splits].astype(np.int16),
        thresholds=joined("threshold")[splits],
        missing_goes_right=joined("missing_goes_right")[splits],
        leaf_rows=leaf_rows.ravel().astype(np.int32),
        values=values,
        bias=np.zeros(values.shape[1:] or 1),
    )
