"""What the report shows of the virtual sensors."""

from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from smart_climate_engine.clock import local_seconds
from smart_climate_engine.sensors.choice import MAX_HOURS
from smart_climate_engine.sensors.model import SensorHistory
from smart_climate_engine.sensors.scales import plausible
from smart_climate_engine.table import Table

from ..sensors.results import SensorScore, SensorTraining
from . import charts

_SHOWN_HOURS = 7 * 24


class SensorsView(NamedTuple):
    training: SensorTraining
    used: Table
    older_hours: int
    readings: int
    implausible: int
    charts: list[Markup]  # one for each score


def sensors_view(history: SensorHistory, training: SensorTraining) -> SensorsView:
    used = history.table.tail(MAX_HOURS)
    given = sum(int(np.isfinite(used[name]).sum()) for name in history.channels)
    kept = sum(
        int(np.isfinite(plausible(used[name], channel.quantity)).sum())
        for name, channel in history.channels.items()
    )
    drawn = [_chart(score, history.time_zone) for score in training.scores]
    return SensorsView(training, used, len(history.table) - len(used), kept, given - kept, drawn)


def _chart(score: SensorScore, time_zone: str) -> Markup:
    """The last hours, when the sensor has been gone longest."""
    shown = score.held_out.tail(_SHOWN_HOURS)
    estimated, band = shown["estimated"], shown["band"]
    return charts.over_time(
        local_seconds(shown.times, time_zone),
        shown["measured"],
        estimated,
        unit=score.unit,
        label="Estimated",
        band=(estimated - band, estimated + band),
    )
