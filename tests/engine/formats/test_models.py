"""A model from a file either checks out or is refused; the trainer's tests hold the contract."""

from dataclasses import replace

import numpy as np
import pytest

from smart_climate_engine.errors import InputError
from smart_climate_engine.models import MAX_DEPTH, Kernel, Linear, Polynomial, Trees

UNSCALED = {"centre": np.zeros(2), "scale": np.ones(2)}
LINEAR = Linear(weights=np.array([2.0, -1.0]), bias=np.array([0.5]))
POLYNOMIAL = Polynomial(**UNSCALED, factors=np.array([[0, 1], [1, -1]]), linear=LINEAR)
KERNEL = Kernel(**UNSCALED, vectors=np.eye(2), gamma=0.5, linear=LINEAR)


def trees(is_split, **changes):
    splits, leaves = sum(is_split), len(is_split) - sum(is_split)
    fields = {
        "is_split": np.array(is_split, dtype=bool),
        "split_features": np.arange(splits, dtype=np.int16) % 2,
        "thresholds": np.ones(splits, dtype=np.float32),
        "missing_goes_right": np.ones(splits, dtype=bool),
        "leaf_rows": np.arange(leaves, dtype=np.int32),
        "values": 10 * np.arange(leaves, dtype=np.float32),
        "bias": np.ones(1),
    }
    return Trees(**UNSCALED, **fields | changes)


TREES = trees([1, 0, 1, 0, 0])


@pytest.mark.parametrize(
    ("model", "row", "expected"),
    [
        (LINEAR, [3, 4], 2.5),
        (POLYNOMIAL, [3, 4], 20.5),
        (replace(POLYNOMIAL, centre=np.ones(2), scale=np.full(2, 2.0)), [7, 9], 20.5),
        (KERNEL, [1, 0], 2.5 - np.exp(-1)),
        (TREES, [1, 5], 1),
        (TREES, [2, 1], 11),
        (TREES, [1e200, np.nan], 21),
    ],
)
def test_known_values(model, row, expected):
    assert model.predict(np.array([row], dtype=float)) == pytest.approx([expected])


def test_each_target_of_a_classifier_has_its_own_shares():
    odds = np.array([[1, 3, 6, 1, 1], [4, 1, 1, 1, 2]], dtype=np.float32)
    classes = ((0.0, 1.0), (0.0, 50.0, 100.0))
    model = trees([1, 0, 0], values=np.log(odds), bias=np.zeros(5), classes=classes, softmax=True)
    rows = np.array([[0.0, 0], [2, 0]])
    np.testing.assert_allclose(model.predict(rows), odds / [[4, 4, 8, 8, 8], [5, 5, 4, 4, 4]], 1e-6)
    assert model.classify(rows).tolist() == [[1, 0], [0, 100]]


def test_a_long_table_is_worked_through_in_blocks():
    rows = np.random.default_rng(0).normal(size=(70_000, 2))
    expected = 2 * rows[:, 0] * rows[:, 1] - rows[:, 1] + 0.5
    np.testing.assert_allclose(POLYNOMIAL.predict(rows), expected, atol=1e-12)


@pytest.mark.parametrize("model", [LINEAR, POLYNOMIAL, KERNEL, TREES])
def test_other_features_are_refused(model):
    with pytest.raises(InputError, match="2 features"):
        model.predict(np.zeros((1, 3)))


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        (LINEAR, {"weights": np.array([np.nan, 1])}),
        (LINEAR, {"bias": np.zeros(2)}),
        (LINEAR, {"weights": np.zeros((2, 1000)), "bias": np.zeros(1000)}),
        (POLYNOMIAL, {"factors": np.zeros((2, 1000), dtype=int)}),
        (POLYNOMIAL, {"factors": np.array([[0], [2]])}),
        (POLYNOMIAL, {"factors": np.zeros((3, 2), dtype=int)}),
        (POLYNOMIAL, {"scale": np.zeros(2)}),
        (POLYNOMIAL, {"scale": np.ones(3)}),
        (KERNEL, {"vectors": np.ones((2, 3))}),
        (KERNEL, {"gamma": -1.0}),
        (TREES, {"split_features": np.array([0, 2])}),
        (TREES, {"split_features": np.array([0, -1])}),
        (TREES, {"leaf_rows": np.array([0, 1, 3])}),
        (TREES, {"leaf_rows": np.array([0, 1])}),
        (TREES, {"thresholds": np.array([1, np.nan])}),
        (TREES, {"thresholds": np.ones(1)}),
        (TREES, {"values": np.array([0, 1, np.inf])}),
        (TREES, {"is_split": np.array([0, 1, 1, 0, 0], dtype=bool)}),  # a split is its own child
        (TREES, {"is_split": np.ones(5, dtype=bool)}),
        (TREES, {"classes": ((0.0, 1.0),)}),
        (TREES, {"softmax": True}),
    ],
)
def test_a_crafted_model_is_refused(model, changes):
    with pytest.raises(InputError, match="not valid"):
        replace(model, **changes)


def test_depth_is_limited():
    assert trees([1, 0] * MAX_DEPTH + [0]).trees == 1
    with pytest.raises(InputError, match="depth"):
        trees([1, 0] * (MAX_DEPTH + 1) + [0])
