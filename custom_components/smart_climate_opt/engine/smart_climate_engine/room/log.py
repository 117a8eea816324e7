"""The room's 15-minute log, made from readings.

The row at time t holds the `INSTANT` columns as they were at t, and every other column as its
mean over the quarter hour before t, so flags become shares.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from ..clock import STEP
from ..table import Table
from .reading import Reading
from .spec import HeatSource, SourceKind

INSTANT = (
    "temperature",
    "humidity",
    "co2",
    "voc",
    "illuminance",
    "device_temperature",
    "hall_temperature",
    "outdoor_temperature",
    "outdoor_humidity",
    "cloud_coverage",
)
_MEAN_FIELDS = (
    "occupied",
    "scheduled",
    "anyone_home",
    "away",
    "window_open",
    "door_open",
    "hvac_power",
    "import_price",
    "export_price",
    "pv_power",
    "spare_pv",
)
# For each kind of source: mode and action are 1 for heating and -1 for cooling.
SOURCE_COLUMNS = tuple(
    f"{kind}_{part}" for kind in SourceKind for part in ("mode", "setpoint", "action")
)
COLUMNS = (*INSTANT, *_MEAN_FIELDS, "lamp", "blind", *SOURCE_COLUMNS)


def values_of(reading: Reading, sources: Sequence[HeatSource]) -> dict[str, float]:
    """The columns that a reading really measured."""
    found = {
        name: getattr(reading, name)
        for name in (*INSTANT, *_MEAN_FIELDS)
        if name not in reading.estimated
    }
    found |= {"lamp": reading.lamp and reading.lamp.level}
    found |= {"blind": reading.blind and reading.blind.level}
    for kind in SourceKind:
        states = [
            reading.thermostats[source.id]
            for source in sources
            if source.kind is kind and source.id in reading.thermostats
        ]
        if states:
            # The one that works hardest speaks for its kind.
            lead = max(
                states, key=lambda s: (bool(s.action), abs(s.mode), s.mode * (s.setpoint or 0))
            )
            found[f"{kind}_mode"], found[f"{kind}_setpoint"] = lead.mode, lead.setpoint
            found[f"{kind}_action"] = lead.action
    return {name: float(value) for name, value in found.items() if value is not None}


def log_of(readings: Iterable[Reading], sources: Sequence[HeatSource]) -> Table:
    """A row for each quarter hour that ends after the first reading and no later than the last.

    The readings are in order of time, and each holds until the next. A gap needs a reading with
    nothing in it but the time at which it begins.
    """
    rows = [(reading.time, values_of(reading, sources)) for reading in readings]
    times = np.array([time for time, _ in rows])
    if not rows or times[0] // STEP == times[-1] // STEP:
        return Table(int(times[0] // STEP + 1) * STEP if rows else 0, STEP)
    edges = STEP * np.arange(times[0] // STEP, times[-1] // STEP + 1)
    latest = np.searchsorted(times, edges[1:], side="right") - 1

    def per_step(values: np.ndarray) -> np.ndarray:
        return np.diff(np.interp(edges, times, np.r_[0, np.cumsum(values[:-1] * np.diff(times))]))

    columns = {}
    for name in COLUMNS:
        values = np.array([found.get(name, np.nan) for _, found in rows])
        if name in INSTANT:
            columns[name] = values[latest]
            continue
        seconds = per_step(~np.isnan(values))
        mean = per_step(np.nan_to_num(values)) / np.maximum(seconds, 1)
        columns[name] = np.where(seconds >= STEP / 2, mean.round(6), np.nan)
    return Table(int(edges[1]), STEP, columns)
