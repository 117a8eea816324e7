"""A home's forecasts from its record: the totals for its people, the other load for its planner."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, fill
from ..clock import DAY, HOUR, STEP, floor_step
from ..table import Table
from .days import HOURS
from .fit import fit_light, has_a_day, history_of
from .model import USE, EnergyModel
from .other_load import Rooms, other_use
from .predict import forecast
from .record import KEPT_DAYS, NO_HOURS, WEATHER, only, trimmed
from .totals import Totals, totals_of

TYPICAL_OTHER_LOAD_W = 300.0
_OTHER_DAYS = 42
_OTHER_DAYS_AHEAD = 3
_STALE_DAYS = 14  # a meter that has been silent for longer gives no totals


@dataclass(frozen=True, eq=False)
class LightModels:
    use: EnergyModel | None = None
    other: EnergyModel | None = None


@dataclass(frozen=True, eq=False)
class HomeForecast:
    totals: Totals | None = None
    hours: Table | None = None
    other: Table = NO_HOURS  # `USE`

    def other_load(self, start: float, rows: int) -> Floats:
        """W in each quarter hour from the one that holds `start`."""
        hour = (floor_step(start) + STEP * np.arange(rows)) // HOUR
        hours = self.other.window(start, rows + 1)
        kwh = hours[USE][(hour - hour[:1]).astype(int)] if len(hours) else np.full(rows, np.nan)
        return fill(1000 * kwh, TYPICAL_OTHER_LOAD_W)


def fit_home(known: Table, rooms: Rooms, now: float, time_zone: str) -> LightModels:
    """Fit what there is a day of readings for."""

    def fitted(table: Table) -> EnergyModel | None:
        table = trimmed(table)
        return fit_light(history_of(table, time_zone)) if has_a_day(table, time_zone) else None

    return LightModels(fitted(_past(known, now, KEPT_DAYS)), fitted(_other(known, rooms, now)))


def forecast_home(
    light: LightModels,
    trained: EnergyModel | None,
    known: Table,
    rooms: Rooms,
    now: float,
    time_zone: str,
) -> HomeForecast:
    """`known` is the hourly record, continued by the weather forecast and the coming prices."""
    past = _other(known, rooms, now)
    table = only(known, WEATHER).window(past.start, len(past) + _OTHER_DAYS_AHEAD * HOURS)
    readings = past.window(past.start, len(table))[USE]
    if light.other:
        expected = forecast(light.other, table.with_columns({USE: readings})).expected
    else:
        seen = readings[~np.isnan(readings)]
        expected = np.full(len(table), np.median(seen) if len(seen) else np.nan)
    other = Table(table.start, HOUR, {USE: expected})
    model = _better(light.use, trained)
    if model is None or np.isnan(_past(known, now, _STALE_DAYS)[USE]).all():
        return HomeForecast(other=other)
    totals, hours = totals_of(model, known, now, time_zone, trained=model is trained)
    return HomeForecast(totals, hours, other)


def _better(light: EnergyModel | None, trained: EnergyModel | None) -> EnergyModel | None:
    """The trained model, until the light one has seen much more of the year."""
    if light and trained and light.days_of_data > 1.5 * trained.days_of_data + 7:
        return light
    return trained or light


def _past(known: Table, now: float, days: int) -> Table:
    return only(known, (USE, *WEATHER)).window(now - days * DAY, days * HOURS)


def _other(known: Table, rooms: Rooms, now: float) -> Table:
    past = _past(known, now, _OTHER_DAYS)
    # Never exactly zero, which would be read as a stuck meter.
    return past.with_columns({USE: np.maximum(other_use(past, rooms), 1e-4)})
