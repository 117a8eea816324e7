"""The totals that users see: today, tomorrow and the month, each with its range."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, fill
from ..clock import DAY, HOUR, day_number, local_seconds
from ..table import Table
from .days import HOURS, Days, known_mean
from .fit import MONTH_DAYS, SIMPLE_BELOW_DAYS
from .model import USE, EnergyModel
from .predict import RANGE_FACTOR, Forecast, forecast
from .recent import MEMORY_DAYS

SUPPLY = "own_supply_kwh"  # from PV and battery, so the grid gives `USE` less this
_USUAL_DAYS = 14
_SECOND_DAY = 0.2  # how much more a day's forecast errs when the day before it is unknown too


@dataclass(frozen=True)
class Estimate:
    """A forecast and the range that holds the outcome four times in five."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Totals:
    today: Estimate  # kWh
    tomorrow: Estimate
    month: Estimate
    month_cost: Estimate | None  # money; None without a price
    days_of_data: float
    method: str  # "simple", "light" or "trained"


def horizon(known: Table, now: float) -> Table:
    """The rows that a forecast made at `now` needs: the last weeks, and past the month's end."""
    return known.window(now - (MEMORY_DAYS + 1) * DAY, (MEMORY_DAYS + MONTH_DAYS + 4) * HOURS)


def totals_of(
    model: EnergyModel, known: Table, now: float, time_zone: str, *, trained: bool
) -> tuple[Totals, Table]:
    """The totals, and the hours from `now` to the end of tomorrow with their ranges.

    `known` is hourly, with `USE`, the weather, `SUPPLY` and the prices as far as each is known.
    """
    table = horizon(known, now)
    found, days = forecast(model, table), Days.of(table, time_zone)
    day, today = days.numbers[days.of_row], day_number(local_seconds(now, time_zone))[0]
    months = day.astype("datetime64[D]").astype("datetime64[M]")
    month = months == months[day == today][0]
    unknown_today = float(np.isnan(found.metered[day == today]).mean())
    tomorrow = replace(found, day_spread=found.day_spread * (1 + _SECOND_DAY * unknown_today))
    month_use = _total(model, found, month)
    fitted = "trained" if trained else "light"
    totals = Totals(
        today=_total(model, found, day == today),
        tomorrow=_total(model, tomorrow, day == today + 1),
        month=month_use,
        month_cost=_cost(table, days, found, month, month_use, now),
        days_of_data=round(model.days_of_data, 1),
        method="simple" if model.days_of_data < SIMPLE_BELOW_DAYS else fitted,
    )
    ahead = (table.times > now - HOUR) & (day <= today + 1)
    hours = _hours(found, days)
    start = int(table.times[ahead][0])
    return totals, Table(start, HOUR, {name: values[ahead] for name, values in hours.items()})


def _total(model: EnergyModel, found: Forecast, period: Bools) -> Estimate:
    """Only the hours without a reading are uncertain, and errors cancel as they get more."""
    unknown = period & np.isnan(found.metered)
    value, expected = float(found.best[period].sum()), float(found.expected[unknown].sum())
    hour, day = found.hour_spread[period][-1], found.day_spread[period][-1]
    month = model.spread.month * (day / model.spread.day) ** 0.5
    spans = np.log([1, HOURS, HOURS * MONTH_DAYS])
    spread = np.exp(np.interp(np.log(max(unknown.sum(), 1)), spans, np.log([hour, day, month])))
    margin = RANGE_FACTOR * float(spread) * expected
    return Estimate(value, value - min(margin, expected), value + margin)


def _hours(found: Forecast, days: Days) -> dict[str, Floats]:
    # Busy hours err more than quiet ones, though less than in proportion.
    typical = np.sqrt(found.expected * known_mean(days.fold(found.expected), 1)[days.of_row])
    margin = RANGE_FACTOR * found.hour_spread * typical
    low, high = np.maximum(found.expected - margin, 0), found.expected + margin
    return {USE: found.expected, "low": low, "high": high}


def _cost(
    table: Table, days: Days, found: Forecast, month: Bools, use: Estimate, now: float
) -> Estimate | None:
    """What is bought, less what is sold. Unknown prices and supply are the last weeks' usual."""
    lately = table.times > now - _USUAL_DAYS * DAY

    def completed(name: str) -> Floats:
        usual = known_mean(days.fold(np.where(lately, table[name], np.nan)), 0)
        usual = fill(usual, known_mean(usual[None], 1))
        return fill(table[name], usual[days.cells % HOURS])[month]

    buying, selling = completed("import_price"), fill(completed("export_price"), 0.0)
    if np.isnan(buying).any():
        return None
    supply = fill(completed(SUPPLY), 0.0)
    unknown = np.where(np.isnan(found.metered), found.expected, 0)[month]

    def cost(total: float) -> float:
        extra = (total - use.value) * unknown / max(unknown.sum(), 1e-9)
        grid = found.best[month] + extra - supply
        return float(grid @ np.where(grid > 0, buying, selling))

    costs = [cost(total) for total in (use.value, use.low, use.high)]
    return Estimate(costs[0], min(costs), max(costs))
