"""Running virtual sensors on an hourly table. No row's result depends on a later row."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..clock import local_seconds
from ..table import Table
from .carry import MEMORY_HOURS, REACH_HOURS, carried
from .features import clock_features, lagged_features, linear_features, mixing
from .inputs import latest_row
from .model import SensorModel, SensorModels
from .scales import from_scale, to_scale

LOOKBACK_HOURS = REACH_HOURS + MEMORY_HOURS + 7 * 24  # rows before these change nothing
BLIND_HOURS = 48  # with no input for longer, there is no estimate
_NORMAL_90 = 1.645


@dataclass(frozen=True)
class Estimate:
    """For each row the reading if there is one, else the estimate, else NaN."""

    values: Floats
    bands: Floats  # the truth is within this of the value nine times in ten; 0 for a reading


def estimate(model: SensorModel, table: Table, name: str, time_zone: str) -> Estimate:
    """Fill the gaps in the column `name`."""
    if not len(table):
        return Estimate(np.empty(0), np.empty(0))
    quantity, values = model.target.quantity, model.inputs.read(table)
    measured, missing = to_scale(table[name], quantity), np.isnan(values)
    expected = modelled(model, model.inputs.filled(values), local_seconds(table.times, time_zone))
    correction, remaining = carried(measured - expected, model.persistence)
    centre = expected + correction
    doubt = _NORMAL_90**2 * model.inputs.doubt(missing, gains(model))
    reach = np.sqrt((model.band**2 + doubt) * remaining)
    bands = (from_scale(centre + reach, quantity) - from_scale(centre - reach, quantity)) / 2
    last_input = latest_row(missing.sum(axis=1) < len(model.inputs.names))
    blind = (last_input < 0) | (np.arange(len(table)) - last_input > BLIND_HOURS)
    unknown = np.where(blind, np.nan, 1.0)
    gap = np.isnan(measured)
    return Estimate(
        np.where(gap, from_scale(centre, quantity) * unknown, table[name]),
        np.where(gap, bands * unknown, 0.0),
    )


def predict_sensors(models: SensorModels, table: Table) -> Table:
    """A column for each target: its readings, and estimates where it has none."""
    columns = {
        name: estimate(model, table, name, models.time_zone).values
        for name, model in models.models.items()
    }
    return Table(table.start, table.step, columns)


def modelled(model: SensorModel, filled: Floats, local: Floats) -> Floats:
    """What the inputs alone say, on the target's scale."""
    booster, result = model.booster, np.zeros(len(filled))
    if booster is not None:
        result += booster.model.predict(lagged_features(filled[:, booster.picked], local)).ravel()
    if booster is None or not booster.alone:
        calm = model.inputs.calmed(filled, model.target)
        features = linear_features(model.inputs, calm, clock_features(local))
        result += calm @ model.inputs.baseline(model.target)
        result += model.linear.predict(np.clip(features, model.lowest, model.highest))
    return result


def gains(model: SensorModel) -> Floats:
    """How far the linear estimate moves when each input moves by one and stays there."""
    signals = mixing(model.inputs)
    return model.inputs.baseline(model.target) + signals @ model.linear.weights[: signals.shape[1]]


def leading_inputs(model: SensorModel) -> list[str]:
    """The inputs' names, those that move the estimate most first."""
    names = model.inputs.names
    if model.booster is not None and model.booster.alone:
        return [names[place] for place in model.booster.picked]
    return [names[place] for place in np.argsort(-np.abs(gains(model)) * model.inputs.swings)]
