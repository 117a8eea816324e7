"""The paper's method: splines over short gaps, inputs by correlation, lags, and XGBoost."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import CubicSpline
from sklearn.model_selection import TimeSeriesSplit
from xgboost import XGBRegressor

from smart_climate_engine.arrays import Floats
from smart_climate_engine.clock import local_seconds
from smart_climate_engine.sensors.choice import pearson
from smart_climate_engine.sensors.estimate import modelled
from smart_climate_engine.sensors.features import lagged_features
from smart_climate_engine.sensors.model import Booster, SensorModel
from smart_climate_engine.sensors.scales import to_scale
from smart_climate_engine.table import Table

from ..exporting import export

_DEPTHS, _TREES = (2, 3, 4), (50, 200, 400)  # the grid: the values in its Table 1
_LEARNING_RATE = 0.3
_RESIDUAL_LEARNING_RATE = 0.03  # what the linear model leaves is mostly noise
_PICKED = 4
_SHORT_GAP_HOURS = 3
_MAX_HOURS = 122 * 24  # the paper's four months


@dataclass(frozen=True)
class Examples:
    """What the trees learn: the target `alone`, or else what the linear `model` leaves of it."""

    model: SensorModel
    alone: bool
    picked: tuple[int, ...]
    features: Floats
    wanted: Floats

    def search(self, seed: int) -> dict[str, int]:
        """The grid's best settings, on blocks of time that follow the ones learnt from."""
        errors = np.zeros((len(_DEPTHS), len(_TREES)))
        for past, future in TimeSeriesSplit(3).split(self.features):
            for row, depth in enumerate(_DEPTHS):
                # A small ensemble is the start of a large one, so one fit serves every size.
                trees = self._trees(seed).set_params(max_depth=depth, n_estimators=max(_TREES))
                trees.fit(self.features[past], self.wanted[past])
                for column, count in enumerate(_TREES):
                    found = trees.predict(self.features[future], iteration_range=(0, count))
                    errors[row, column] += np.sqrt(np.mean((found - self.wanted[future]) ** 2))
        row, column = divmod(int(errors.argmin()), len(_TREES))
        return {"max_depth": _DEPTHS[row], "n_estimators": _TREES[column]}

    def boosted(self, settings: dict[str, int], seed: int) -> SensorModel:
        """The model with trees added, or put in its place."""
        trees = self._trees(seed).set_params(**settings).fit(self.features, self.wanted)
        booster = Booster(picked=self.picked, model=export(trees), alone=self.alone)
        return replace(self.model, booster=booster)

    def _trees(self, seed: int) -> XGBRegressor:
        rate = _LEARNING_RATE if self.alone else _RESIDUAL_LEARNING_RATE
        return XGBRegressor(learning_rate=rate, max_bin=64, n_jobs=1, random_state=seed)


def examples(model: SensorModel, table: Table, name: str, zone: str, *, alone: bool) -> Examples:
    """The training rows of `table` for the column `name`, with inputs from among the model's."""
    values = np.apply_along_axis(spline_filled, 0, model.inputs.read(table))
    wanted = spline_filled(to_scale(table[name], model.target.quantity))
    rows = np.flatnonzero(np.isfinite(wanted) & np.isfinite(values).any(axis=1))[-_MAX_HOURS:]
    filled, local = model.inputs.filled(values), local_seconds(table.times, zone)
    strength = [abs(pearson(column, wanted[rows])) for column in filled[rows].T]
    picked = tuple(np.argsort(strength)[::-1][:_PICKED].tolist())
    if not alone:
        wanted = wanted - modelled(model, filled, local)
    features = lagged_features(filled[:, picked], local)
    return Examples(model, alone, picked, features[rows], wanted[rows])


def spline_filled(values: Floats) -> Floats:
    """Bridge short gaps. This looks ahead, so it is for training data only."""
    known = np.flatnonzero(np.isfinite(values))
    gaps = np.flatnonzero(np.isnan(values))
    lengths = np.r_[np.inf, np.diff(known) - 1, np.inf][np.searchsorted(known, gaps)]
    short = gaps[lengths <= _SHORT_GAP_HOURS]
    result = values.copy()
    if len(short):
        bridge = CubicSpline(known, values[known])(short)
        result[short] = np.clip(bridge, values[known].min(), values[known].max())
    return result
