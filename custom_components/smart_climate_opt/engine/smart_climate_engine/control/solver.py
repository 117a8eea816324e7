"""A convex problem with piecewise-linear costs, solved by ADMM."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats

_RELAXATION = 1.7
_COLD_ITERATIONS, _WARM_ITERATIONS = 400, 60


class Costs(NamedTuple):
    """For each variable (a column): where its range starts, then each segment's width and slope."""

    lowest: Floats
    widths: Floats
    slopes: Floats  # rising down each column


class Solver:
    """Minimises the costs of inputs `x` and of outputs `free + response @ x`.

    The variables are blocks of one value a step: each input's, then the outputs'. A solve starts
    from the last one's answer.
    """

    def __init__(self, response: Floats, stiffness: Floats) -> None:
        self._steps = len(response)
        self._stiffness = np.repeat(stiffness, self._steps)
        self._balance = np.hstack([response, -np.eye(self._steps)])
        eased = self._balance / self._stiffness
        self._correction = np.linalg.solve(eased @ self._balance.T, eased).T.copy()
        self._last: tuple[int, Floats, Floats] | None = None

    def solve(self, step: int, free: Floats, costs: list[Costs]) -> tuple[Floats, Floats]:
        """The variables and the slopes of their costs there, one row a block."""
        segments = max(len(block.widths) for block in costs)
        lowest = np.concatenate([block.lowest for block in costs])
        widths, slopes = np.zeros((2, segments, len(lowest)))
        for i, block in enumerate(costs):
            place = np.s_[: len(block.widths), i * self._steps : (i + 1) * self._steps]
            widths[place], slopes[place] = block.widths, block.slopes
        thresholds = lowest + widths.cumsum(axis=0) - widths + slopes / self._stiffness
        values, dual, iterations = self._start(step, free)
        for _ in range(iterations):
            aim = values - dual
            balanced = aim - self._correction @ (self._balance @ aim + free)
            pushed = values + _RELAXATION * (balanced - values) + dual
            values = lowest + np.minimum(np.maximum(pushed - thresholds, 0), widths).sum(axis=0)
            dual = pushed - values
        self._last = step, values, dual
        return values.reshape(-1, self._steps), (self._stiffness * dual).reshape(-1, self._steps)

    def _start(self, step: int, free: Floats) -> tuple[Floats, Floats, int]:
        size = len(self._stiffness)
        if self._last is None or not 0 <= step - self._last[0] <= 4:
            return np.r_[np.zeros(size - len(free)), free], np.zeros(size), _COLD_ITERATIONS
        then, values, dual = self._last
        later = np.minimum(np.arange(self._steps) + step - then, self._steps - 1)
        rows = (np.arange(0, size, self._steps)[:, None] + later).ravel()
        return values[rows], dual[rows], _WARM_ITERATIONS
