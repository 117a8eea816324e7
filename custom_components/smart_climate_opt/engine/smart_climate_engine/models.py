"""Fitted models as plain arrays, so that they run wherever numpy does.

`predict` takes (rows, features) and gives (rows,) for one target or (rows, outputs) for several.
Models come from files, so each checks itself when it is built.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats
from .errors import InputError

MAX_DEGREE = 8
MAX_DEPTH = 256
MAX_TREES = 20_000
MAX_OUTPUTS = 256
_LARGEST_NUMBER = 1e30
_CELLS_AT_ONCE = 1 << 18  # keeps the working arrays of a long table in the processor's cache


@dataclass(frozen=True, kw_only=True, eq=False)
class Linear:
    """`x @ weights + bias`."""

    type: ClassVar[str] = "linear"
    weights: Floats  # (features,) or (features, outputs)
    bias: Floats  # (outputs,), also for one

    def __post_init__(self) -> None:
        _check_outputs(self.weights, self.bias)

    @property
    def features(self) -> int:
        return len(self.weights)

    def predict(self, x: Floats) -> Floats:
        return _rows(x, self.features) @ self.weights + self.bias


@dataclass(frozen=True, kw_only=True, eq=False)
class _Scaled:
    """A model that works on `(x - centre) / scale`."""

    centre: Floats
    scale: Floats

    def __post_init__(self) -> None:
        _require(self.centre.ndim == 1 and self.scale.shape == self.centre.shape, "its scaling")
        _require(_finite(self.centre, self.scale) and np.all(self.scale > 0), "its scaling")

    @property
    def features(self) -> int:
        return len(self.centre)

    def _in_blocks(self, x: Floats, cells_a_row: int, block: Callable[[Floats], Floats]) -> Floats:
        scaled = (_rows(x, self.features) - self.centre) / self.scale
        size = max(_CELLS_AT_ONCE // max(cells_a_row, 1), 1)
        return np.concatenate([block(scaled[i : i + size]) for i in range(0, len(x) or 1, size)])


@dataclass(frozen=True, kw_only=True, eq=False)
class Polynomial(_Scaled):
    """A linear model of products of the scaled features."""

    type: ClassVar[str] = "polynomial"
    factors: NDArray[np.int16]  # (terms, degree): the features that a term multiplies; -1 is none
    linear: Linear

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self.factors.ndim == 2 and self.factors.shape[1] <= MAX_DEGREE, "its degree")
        _require(len(self.factors) == self.linear.features, "its number of terms")
        _require(_within(self.factors, -1, self.features), "the features that it names")

    @property
    def degree(self) -> int:
        return int(self.factors.shape[1])

    def predict(self, x: Floats) -> Floats:
        def block(scaled: Floats) -> Floats:
            with_one = np.column_stack([scaled, np.ones(len(scaled))])
            return self.linear.predict(with_one[:, self.factors].prod(axis=2))

        return self._in_blocks(x, self.factors.size, block)


@dataclass(frozen=True, kw_only=True, eq=False)
class Kernel(_Scaled):
    """A linear model of `exp(-gamma * distance²)` to each support vector."""

    type: ClassVar[str] = "kernel"
    vectors: Floats  # (vectors, features), already scaled
    gamma: float
    linear: Linear

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self.vectors.shape == (self.linear.features, self.features), "its vectors' shape")
        _require(_finite(self.vectors) and 0 <= self.gamma < _LARGEST_NUMBER, "its numbers")

    def predict(self, x: Floats) -> Floats:
        lengths = (self.vectors**2).sum(axis=1)

        def block(scaled: Floats) -> Floats:
            squared = (scaled**2).sum(axis=1)[:, None] - 2 * scaled @ self.vectors.T + lengths
            return self.linear.predict(np.exp(-self.gamma * np.maximum(squared, 0)))

        return self._in_blocks(x, len(self.vectors), block)


@dataclass(frozen=True, kw_only=True, eq=False)
class Trees(_Scaled):
    """`bias` plus one leaf from each tree: a single tree, a forest or boosting.

    The nodes of all trees are listed level by level, roots first, so the children of the k-th
    split are nodes `trees + 2k` and `trees + 2k + 1` and no links are stored. A row goes right
    if its feature, rounded to float32 as the libraries do, is above the threshold.

    A classifier has `classes`, the sorted labels of each of its targets. `predict` gives their
    shares side by side: with classes ((0, 1), (0, 50, 100)), columns 0-1 belong to the first
    target and 2-4 to the second. A label that training never saw has no column.
    """

    type: ClassVar[str] = "trees"
    is_split: Bools  # for each node
    split_features: NDArray[np.int16]  # for each split
    thresholds: NDArray[np.float32]
    missing_goes_right: Bools
    leaf_rows: NDArray[np.int32]  # for each leaf, its row of `values`
    values: NDArray[np.float32]  # (distinct leaves,) or (distinct leaves, outputs)
    bias: Floats
    classes: tuple[tuple[float, ...], ...] = ()
    softmax: bool = False  # the sums are log odds, not shares

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_outputs(self.values, self.bias)
        splits = int(self.is_split.sum())
        per_split = (self.split_features, self.thresholds, self.missing_goes_right)
        _require(self.is_split.ndim == 1 and 0 < self.trees <= MAX_TREES, "its number of trees")
        _require(all(each.shape == (splits,) for each in per_split), "its number of splits")
        _require(self.leaf_rows.shape == (self.trees + splits,), "its number of leaves")
        _require(_within(self.split_features, 0, self.features), "the features that it names")
        _require(_within(self.leaf_rows, 0, len(self.values)), "the leaves that it names")
        _require(not np.isnan(self.thresholds).any(), "its thresholds")
        _require(self._is_shallow_and_connected(), "the shape or depth of its trees")
        if self.classes or self.softmax:
            columns = sum(map(len, self.classes))
            _require(all(self.classes) and self.values.shape[1:] == (columns,), "its classes")

    @cached_property
    def trees(self) -> int:
        return self.is_split.size - 2 * int(self.is_split.sum())

    def predict(self, x: Floats) -> Floats:
        sums = self._in_blocks(x, self.trees * len(self.bias), self._sum_of_leaves) + self.bias
        if not self.softmax:
            return sums
        odds = [np.exp(part - part.max(axis=1, keepdims=True)) for part in self._by_target(sums)]
        return np.hstack([part / part.sum(axis=1, keepdims=True) for part in odds])

    def classify(self, x: Floats) -> Floats:
        """A classifier's likeliest label for each target, as (rows, targets)."""
        shares = zip(self.classes, self._by_target(self.predict(x)), strict=True)
        return np.column_stack([np.take(labels, part.argmax(axis=1)) for labels, part in shares])

    def _by_target(self, columns: Floats) -> list[Floats]:
        return np.split(
            columns, np.cumsum([len(labels) for labels in self.classes[:-1]], dtype=int), axis=1
        )

    def _is_shallow_and_connected(self) -> bool:
        first, end = 0, self.trees
        for _ in range(MAX_DEPTH + 1):
            first, end = end, end + 2 * int(self.is_split[first:end].sum())
        return first == len(self.is_split)

    @cached_property
    def _codes(self) -> NDArray[np.int32]:
        """For each node: the number of its split, or `~row` of a leaf's values."""
        codes = np.cumsum(self.is_split, dtype=np.int32) - 1
        codes[~self.is_split] = ~self.leaf_rows
        return codes

    def _sum_of_leaves(self, scaled: Floats) -> Floats:
        with np.errstate(over="ignore"):
            cells = scaled.astype(np.float32).ravel()
        any_missing = np.isnan(cells).any()
        children = self._codes[self.trees :]
        reached = np.tile(self._codes[: self.trees], len(scaled))
        walking = np.flatnonzero(reached >= 0)
        split, row_start = reached[walking], walking // self.trees * self.features
        while len(walking):
            value = cells.take(row_start + self.split_features.take(split))
            right = value > self.thresholds.take(split)
            if any_missing:
                right |= np.isnan(value) & self.missing_goes_right.take(split)
            reached[walking] = split = children.take(split + split + right)
            goes_on = split >= 0
            walking, split, row_start = walking[goes_on], split[goes_on], row_start[goes_on]
        leaves = self.values.take(~reached.reshape(len(scaled), self.trees), axis=0)
        sums: Floats = leaves.sum(axis=1, dtype=np.float64)
        return sums


Model = Linear | Polynomial | Kernel | Trees


def _rows(x: Floats, features: int) -> Floats:
    if x.ndim != 2 or x.shape[1] != features:
        raise InputError(f"a model of {features} features got shape {x.shape}; train it again")
    return x


def _check_outputs(values: NDArray[Any], bias: Floats) -> None:
    _require(values.ndim in (1, 2) and bias.shape == (values.shape[1:] or (1,)), "its shape")
    _require(0 < len(bias) <= MAX_OUTPUTS, "its number of outputs")
    _require(_finite(values, bias), "its numbers")


def _finite(*arrays: NDArray[Any]) -> bool:
    return all(np.all(np.abs(array) < _LARGEST_NUMBER) for array in arrays)


def _within(indices: NDArray[Any], low: int, end: int) -> bool:
    return not indices.size or low <= int(indices.min()) <= int(indices.max()) < end


def _require(condition: bool | np.bool_, subject: str) -> None:
    if not condition:
        raise InputError(f"a model is not valid in {subject}")
