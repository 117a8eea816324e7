"""A virtual sensor's value at this moment, by the same steps as for a table."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..table import Table
from .channels import FLAGS, Channel
from .estimate import LOOKBACK_HOURS, estimate, leading_inputs
from .history import hourly
from .model import SensorModel


@dataclass(frozen=True)
class LiveEstimate:
    value: float
    band: float
    inputs: tuple[Channel, ...]  # those alive now, the weightiest first


def estimate_now(
    model: SensorModel,
    logs: Mapping[str, Table],
    present: Mapping[str, float | None],
    now: float,
    time_zone: str,
) -> LiveEstimate | None:
    """None with no input alive. `present` holds, by column, values newer than the logs' last."""
    past, name = hourly(logs, now, LOOKBACK_HOURS), model.target.column
    columns = {}
    for column, value in {**present, name: None}.items():
        values = past.columns.get(column, np.full(LOOKBACK_HOURS, np.nan))
        columns[column] = np.r_[values[:-1], np.nan if value is None else value]
    table = past.with_columns(columns)
    channels = dict(zip(model.inputs.names, model.inputs.channels, strict=True))
    alive = [channels[each] for each in leading_inputs(model) if np.isfinite(table[each][-1])]
    # Flags alone carry a model only if it never had more.
    had_readings = any(channel.quantity not in FLAGS for channel in channels.values())
    if not any(channel.quantity not in FLAGS or not had_readings for channel in alive):
        return None
    found = estimate(model, table, name, time_zone)
    value, band = float(found.values[-1]), float(found.bands[-1])
    return LiveEstimate(value, band, tuple(alive)) if np.isfinite(value) else None
