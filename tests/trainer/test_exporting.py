"""The contract: an exported model gives its library's own predictions."""

import json

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import Lars, LinearRegression, PoissonRegressor, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, RobustScaler, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from xgboost import XGBClassifier, XGBRegressor

from smart_climate_engine.documents import from_document, to_document
from smart_climate_engine.models import Trees
from smart_climate_trainer.exporting import export

RANDOM = np.random.default_rng(0)
X = RANDOM.normal([0, 20, 400, 0], [1, 3, 200, 0.01], (200, 4))
UNSEEN = RANDOM.normal([0, 20, 400, 0], [2, 6, 400, 0.02], (100, 4))
ONE = X[:, 0] * X[:, 1] + X[:, 2] / 50 + RANDOM.normal(size=200)
TWO = np.column_stack([ONE, np.sin(X[:, 1])])
BINARY, THREE = (ONE > 8).astype(int), np.digitize(ONE, [0, 15])
MIXED = np.column_stack([BINARY, 50 * THREE, np.full(200, 7)])
FEW = {"n_estimators": 6, "random_state": 0}
XGB = FEW | {"n_jobs": 1}

CASES = {
    "linear": (LinearRegression(), ONE),
    "no intercept": (LinearRegression(fit_intercept=False), TWO),
    "lars": (Lars(), ONE),
    "scaled ridge": (make_pipeline(StandardScaler(), Ridge()), TWO),
    "half scaled": (make_pipeline(StandardScaler(with_mean=False), Ridge()), ONE),
    "cubic": (make_pipeline(StandardScaler(), PolynomialFeatures(3), Ridge()), ONE),
    "scaled terms": (
        make_pipeline(MinMaxScaler(), PolynomialFeatures(2), StandardScaler(), Ridge()),
        TWO,
    ),
    "svr": (make_pipeline(StandardScaler(), SVR(C=10)), ONE),
    "svr without vectors": (SVR(epsilon=1000), ONE),
    "linear svr": (make_pipeline(StandardScaler(), SVR(kernel="linear")), ONE),
    "tree": (DecisionTreeRegressor(random_state=0), ONE),
    "only a root": (DecisionTreeRegressor(), np.ones(200)),
    "forest": (RandomForestRegressor(**FEW), TWO),
    "scaled forest": (make_pipeline(StandardScaler(), RandomForestRegressor(**FEW)), ONE),
    "extra trees": (ExtraTreesRegressor(**FEW), ONE),
    "boosting": (GradientBoostingRegressor(**FEW), ONE),
    "huber boosting": (GradientBoostingRegressor(loss="huber", **FEW), ONE),
    "tree classes": (DecisionTreeClassifier(max_depth=4, random_state=0), MIXED),
    "forest classes": (RandomForestClassifier(min_samples_leaf=5, **FEW), MIXED),
    "extra tree classes": (ExtraTreesClassifier(min_samples_leaf=5, **FEW), THREE),
    "xgboost": (XGBRegressor(**XGB), ONE),
    "pruned xgboost": (XGBRegressor(tree_method="exact", gamma=300, **XGB), ONE),
    "xgboost outputs": (XGBRegressor(**XGB), TWO),
    "xgboost binary": (XGBClassifier(**XGB), BINARY),
    "xgboost labels": (XGBClassifier(**XGB), np.column_stack([BINARY, X[:, 1] > 22])),
    "xgboost classes": (XGBClassifier(**XGB), THREE),
}


def library_answer(estimator, x):
    if not is_classifier(estimator):
        return estimator.predict(x)
    shares = estimator.predict_proba(x)
    if isinstance(shares, list):
        return np.hstack(shares)
    if estimator.predict(x).ndim == 2:  # XGBoost gives only each label's share of "yes"
        return np.stack([1 - shares, shares], axis=2).reshape(len(x), -1)
    return shares


def at_the_thresholds(model):
    """Rows on, and a rounding error to either side of, the first thresholds."""
    rows = []
    for feature, low in zip(model.split_features[:40], model.thresholds, strict=False):
        high = float(np.nextafter(low, np.float32(np.inf)))
        for value in np.linspace(float(low), high, 5):
            block = X[:8].copy()
            block[:, feature] = value * model.scale[feature] + model.centre[feature]
            rows.append(block)
    return rows


@pytest.mark.parametrize(("estimator", "y"), CASES.values(), ids=CASES)
def test_a_stored_model_predicts_as_its_library_does(estimator, y):
    estimator = clone(estimator).fit(X, y)
    model = export(estimator)
    if len(getattr(model, "vectors", X)):  # JSON cannot keep the shape of an empty array
        document = json.loads(json.dumps(to_document(model, arrays_as_lists=True)))
        model = from_document(type(model), document)
    x = np.vstack([X, UNSEEN, *(at_the_thresholds(model) if isinstance(model, Trees) else [])])
    expected = library_answer(estimator, x)

    assert model.predict(x).shape == expected.shape
    np.testing.assert_allclose(model.predict(x), expected, rtol=1e-5, atol=2e-5)
    np.testing.assert_allclose(model.predict(x[:1]), expected[:1], rtol=1e-5, atol=2e-5)
    assert model.predict(x[:0]).shape == expected[:0].shape
    if is_classifier(estimator):
        np.testing.assert_array_equal(model.classify(x), estimator.predict(x).reshape(len(x), -1))


@pytest.mark.parametrize("estimator", [RandomForestRegressor(**FEW), XGBRegressor(**XGB)])
@pytest.mark.parametrize("seen_in_training", [False, True])
def test_missing_inputs_take_the_librarys_branch(estimator, seen_in_training):
    holed = np.where(np.random.default_rng(1).random(X.shape) < 0.2, np.nan, X)
    estimator = clone(estimator).fit(holed if seen_in_training else X, ONE)
    np.testing.assert_allclose(
        export(estimator).predict(holed), estimator.predict(holed), atol=2e-5
    )


def test_xgboost_stops_at_its_best_round():
    estimator = XGBRegressor(n_estimators=30, early_stopping_rounds=3, n_jobs=1)
    estimator.fit(X, ONE, eval_set=[(X, ONE[::-1])], verbose=False)
    assert export(estimator).trees == estimator.best_iteration + 1 < 30
    np.testing.assert_allclose(export(estimator).predict(X), estimator.predict(X), atol=2e-5)


@pytest.mark.parametrize(
    "estimator",
    [
        PoissonRegressor(tol=1e9),
        SVR(kernel="sigmoid"),
        make_pipeline(RobustScaler(), Ridge()),
        make_pipeline(PolynomialFeatures(), DecisionTreeRegressor()),
        XGBRegressor(objective="count:poisson", **XGB),
        XGBRegressor(missing=0, **XGB),
    ],
)
def test_what_would_predict_differently_is_not_exported(estimator):
    with pytest.raises(TypeError, match="cannot export"):
        export(estimator.fit(X, np.abs(ONE)))
