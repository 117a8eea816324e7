"""Fitting the light model, which needs numpy alone. The trainer builds on the same steps."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, fill
from ..errors import InputError
from ..table import Table
from .days import HOURS, YEAR, Days, known_mean, ratio
from .features import Features, features_of
from .meter import Meter, learn_meter
from .model import USE, EnergyModel, Spread, hours_of
from .process import Process
from .recent import fit_correction, recent_of
from .weather import Climate, fit_climate

MAX_DAYS = 5 * 366  # older days are left out: they say little, and the fit's time is cubic
SIMPLE_BELOW_DAYS = 14
MONTH_DAYS = 30
NO_HOLIDAYS = np.zeros(0, np.int64)
_HOURS_FOR_A_DAY = 12
# The errors that are assumed of a home until it shows its own, and how many days they are worth.
_TYPICAL_HOUR, _TYPICAL_DAY, _TYPICAL_DAYS = 0.45, 0.2, 4.0
_MONTH_PER_DAY = 1.3  # a month errs more than a day, because its season and habits may be new


@dataclass(frozen=True, eq=False)
class History:
    """An hourly table, laid out by day."""

    time_zone: str
    holidays: Ints
    meter: Meter
    days: Days
    use: Floats  # (days, 24), missing where it was not metered
    rows: Ints  # the days that were metered well enough to learn from
    whole_days: Floats  # (rows, 24), with their few gaps filled
    climate: Climate
    features: Features
    usual_features: Features  # had the weather been the season's usual


def has_a_day(table: Table, time_zone: str) -> bool:
    """Whether there is enough in the `USE` column to fit."""
    use = learn_meter(table[USE]).clean(table[USE])
    return bool(len(table) and len(_metered_days(Days.of(table, time_zone).fold(use))))


def history_of(table: Table, time_zone: str, holidays: Ints = NO_HOLIDAYS) -> History:
    """From kWh per hour in the `USE` column. Every other column is weather."""
    table = table.tail(MAX_DAYS * HOURS)
    if not has_a_day(table, time_zone):
        raise InputError(
            f"the meter has no day with {_HOURS_FOR_A_DAY} hours of readings; "
            "give at least a day of readings that are an hour apart or less"
        )
    meter, days = learn_meter(table[USE]), Days.of(table, time_zone)
    use = days.fold(meter.clean(table[USE]))
    rows = _metered_days(use)
    climate = fit_climate(table, days, sorted(table.columns.keys() - {USE}), rows)
    no_weather = Table(table.start, table.step, {USE: table[USE]})
    features, usual = (features_of(each, days, climate, holidays) for each in (table, no_weather))
    whole = _whole_days(use[rows])
    return History(time_zone, holidays, meter, days, use, rows, whole, climate, features, usual)


def _metered_days(use: Floats) -> Ints:
    return np.flatnonzero(~np.isnan(known_mean(use, 1, _HOURS_FOR_A_DAY)))


def _whole_days(use: Floats) -> Floats:
    """Fill each day's gaps with the usual day, scaled to the hours that it has."""
    usual, hours = known_mean(use, 0), np.arange(HOURS)
    known = ~np.isnan(usual)
    usual = np.interp(hours, hours[known], usual[known], period=HOURS)
    size = fill(ratio(np.nansum(use, 1), ~np.isnan(use) @ usual), 1.0)
    return fill(use, size[:, None] * usual)


def fit_light(history: History, process: Process | None = None) -> EnergyModel:
    process = process or Process(history.features, history.rows, history.whole_days)
    terms = process.fit(np.arange(len(history.rows))).terms
    base = hours_of(terms, history.features)
    recent = recent_of(history.use, base, history.features)
    usual = hours_of(terms, history.usual_features)
    # The first day has nothing to be forecast from.
    hour, day = daily_spread(process.day_ahead_errors()[1:], history.whole_days[1:])
    month = _month_spread(history, usual, recent.settled - base, _MONTH_PER_DAY * day)
    return EnergyModel(
        time_zone=history.time_zone,
        meter=history.meter,
        holidays=history.holidays,
        climate=history.climate,
        hours=terms,
        correction=fit_correction(recent, history.use),
        spread=Spread(hour=hour, day=day, month=month),
        days_of_data=float((~np.isnan(history.use)).sum() / HOURS),
        last_day=int(history.days.numbers[history.rows[-1]]),
    )


def daily_spread(errors: Floats, use: Floats) -> tuple[float, float]:
    """`Spread.hour` and `Spread.day` from the errors of whole days, the latest counting most."""
    weights = 0.5 ** (np.arange(len(use))[::-1] / 60)
    mean_use = max(float(weights @ use.mean(1)) / max(weights.sum(), 1), 1e-9)

    def share(absolute: Floats, typical: float) -> float:
        found = weights @ absolute / mean_use + _TYPICAL_DAYS * typical
        return float(found / (weights.sum() + _TYPICAL_DAYS))

    hours, days = np.abs(errors).mean(1), np.abs(errors.mean(1))
    return share(hours, _TYPICAL_HOUR), share(days, _TYPICAL_DAY)


def _month_spread(history: History, usual: Floats, lasting: Floats, assumed: float) -> float:
    """The error of 30 days' total, knowing the level at their start but not their weather."""
    if len(history.rows) <= 2 * MONTH_DAYS:
        return assumed

    def months(daily: Floats) -> Floats:
        return ratio(np.convolve(daily, np.ones(MONTH_DAYS), "valid"), MONTH_DAYS)

    use, level = history.whole_days.mean(1), lasting[history.rows].mean(1)
    errors = months(use - usual[history.rows].mean(1)) - level[: 1 - MONTH_DAYS]
    measured = np.abs(errors).mean() / max(use.mean(), 1e-9)
    # Within a single year the usual weather is simply the weather that there was.
    trust = len(use) ** 2 / (len(use) ** 2 + YEAR**2)
    return float(trust * measured + (1 - trust) * assumed)
