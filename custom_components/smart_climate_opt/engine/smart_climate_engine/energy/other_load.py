"""The home's use without the heating and lamps of the rooms, which the planner counts itself."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, fill
from ..clock import HOUR, STEP, STEPS_PER_HOUR
from ..room.plant import plants_of
from ..room.spec import RoomSpec
from ..table import Table
from .days import HOURS, known_mean
from .model import USE

Rooms = Sequence[tuple[RoomSpec, Table]]  # each with its log

_USUAL_LOAD = 0.7  # of the rated power, while equipment without a meter runs
_USUAL_LOAD_KWH2 = 2.0  # how much evidence that guess is worth


def other_use(history: Table, rooms: Rooms) -> Floats:
    """kWh in each of the hourly rows of `history`; missing where a room's part is unknown."""
    rows = len(history) * STEPS_PER_HOUR
    # A log's row holds the means over the quarter hour before it.
    logs = ((spec, log.window(history.start + STEP, rows)) for spec, log in rooms if len(log))
    measured, rated = np.zeros(rows), np.zeros(rows)
    logged = np.ones(rows, bool)
    meters: list[Floats] = []
    thermostats: set[str] = set()
    for spec, log in logs:
        power = log["hvac_power"]
        # Rooms may share a meter or a thermostat, whose use must count once.
        if not any(_same_meter(power, other) for other in meters):
            measured += fill(power, 0.0)
        rated += np.where(np.isnan(power), _rated_power(spec, log, thermostats), 0.0)
        measured += fill(log["lamp"], 0.0) / 100 * (spec.lamp.power_w if spec.lamp else 0)
        logged &= np.any([~np.isnan(column) for column in log.columns.values()], axis=0)
        meters.append(power)
        thermostats |= {source.id for source in spec.sources}
    rest, running = history[USE] - _kwh(measured), _kwh(rated)
    known = logged.reshape(-1, STEPS_PER_HOUR).any(1)
    if (known & ~np.isnan(rest)).sum() >= HOURS:
        rest = np.where(known, rest, np.nan)
    return np.maximum(rest - _load_share(rest, running) * running, 0)


def _kwh(watts: Floats) -> Floats:
    energy: Floats = watts.reshape(-1, STEPS_PER_HOUR).sum(1) * STEP / HOUR / 1000
    return energy


def _same_meter(first: Floats, second: Floats) -> bool:
    """Two logs of one meter differ only by when each room read it."""
    return bool(np.nansum(np.abs(first - second)) < 0.02 * np.nansum(first + second))


def _rated_power(spec: RoomSpec, log: Table, counted: set[str]) -> Floats:
    """W, if the electric equipment ran at full load whenever it ran."""
    total = np.zeros(len(log))
    for plant in plants_of(spec, None):
        kind = plant.kind
        if plant.is_electric and not counted.issuperset(s.id for s in plant.sources):
            wanted = log[f"{kind}_mode"] * (log[f"{kind}_setpoint"] - log["temperature"]) > 0
            total += plant.rated_w * fill(np.abs(log[f"{kind}_action"]), np.where(wanted, 1.0, 0.0))
    return total


def _load_share(use: Floats, running: Floats) -> float:
    """How much of the rated use shows on the home's meter, comparing like hours of the day."""

    def unusual(values: Floats) -> Floats:
        days = np.where(np.isnan(use), np.nan, values)[len(use) % HOURS :].reshape(-1, HOURS)
        return fill(days - known_mean(days, 0), 0.0).ravel()

    seen, expected = unusual(use), unusual(running)
    found = (seen @ expected + _USUAL_LOAD_KWH2 * _USUAL_LOAD) / (
        expected @ expected + _USUAL_LOAD_KWH2
    )
    return float(np.clip(found, 0, 1.5))
