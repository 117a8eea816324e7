"""The hourly record that a running home keeps for its forecast, and how it is put together."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..clock import HOUR, STEP, STEPS_PER_DAY
from ..errors import InputError
from ..home.spans import layered
from ..table import Table
from .days import HOURS, known_mean
from .model import USE
from .totals import SUPPLY

WEATHER = ("outdoor_temperature", "outdoor_humidity", "cloud_coverage")
PRICES = ("import_price", "export_price")
KEPT_DAYS = 400  # a year, and the weeks to compare it with
NO_HOURS = Table(0, HOUR)
_BILLED_DAYS = 45


@dataclass(frozen=True, kw_only=True, eq=False)
class Record:
    history: Table = NO_HOURS  # `USE` and `WEATHER`
    billing: Table = NO_HOURS  # `PRICES` and `SUPPLY`

    def __post_init__(self) -> None:
        if any(table.step != HOUR or table.start % HOUR for table in (self.history, self.billing)):
            raise InputError("the record of the home's use is not in whole hours")

    def table(self) -> Table:
        return overlaid(self.history, self.billing)

    def updated(
        self, outlook: Table, logs: Iterable[Table], live: Table, statistics: Table
    ) -> Table:
        """One hourly table of the record, the latest news and what lies ahead."""
        seen = (_seen_by_room(log.tail(_BILLED_DAYS * STEPS_PER_DAY)) for log in logs)
        known = overlaid(self.table(), _expected_in(outlook), *seen, live)
        # Statistics have the last word, also when they now reject an hour that they once gave.
        span = trimmed(only(statistics, [USE]))
        superseded = (known.times >= span.start) & (known.times < span.end)
        known = known.with_columns({USE: np.where(superseded, np.nan, known[USE])})
        return overlaid(known, statistics)

    @classmethod
    def of(cls, table: Table, now: float) -> "Record":
        """What is worth keeping of an hourly table, up to the hour that holds `now`."""

        def kept(names: tuple[str, ...], days: int) -> Table:
            recent = only(table, names).window(now - (days * HOURS - 1) * HOUR, days * HOURS)
            rounded = {name: values.round(5) for name, values in recent.columns.items()}
            return trimmed(recent.with_columns(rounded))

        return cls(
            history=kept((USE, *WEATHER), KEPT_DAYS), billing=kept((*PRICES, SUPPLY), _BILLED_DAYS)
        )


def only(table: Table, names: Iterable[str]) -> Table:
    return Table(table.start, table.step, {name: table[name] for name in names})


def trimmed(table: Table) -> Table:
    """Without the empty rows at both ends."""
    known = np.flatnonzero(np.any([~np.isnan(each) for each in table.columns.values()], axis=0))
    if not len(known):
        return NO_HOURS
    return table.window(table.times[known[0]], int(known[-1] - known[0]) + 1)


def overlaid(*tables: Table) -> Table:
    """Hourly tables as one. Where several have a value, the last one's counts."""
    given = [table for table in tables if len(table)]
    start = min((table.start for table in given), default=0)
    rows = (max((table.end for table in given), default=0) - start) // HOUR
    return Table(start, HOUR, layered(start, rows, *reversed(given)).columns)


def by_hour(table: Table) -> Table:
    """The means of rows that each hold the period that begins at their time."""
    start, per_hour = table.start // HOUR * HOUR, HOUR // table.step
    rows = -((start - table.end) // HOUR)
    columns = table.window(start, rows * per_hour).columns
    means = {
        name: known_mean(values.reshape(rows, per_hour), 1) for name, values in columns.items()
    }
    return Table(start, HOUR, means)


def _seen_by_room(log: Table) -> Table:
    """The home's weather, prices and PV by hour, as a room's log has them."""
    columns = {name: log[name] for name in (*WEATHER, *PRICES)} | {SUPPLY: log["pv_power"] / 1000}
    return by_hour(Table(log.start - STEP, STEP, columns))


def _expected_in(outlook: Table) -> Table:
    """The weather and prices of an outlook by hour. Prices that are all guesses are left out."""
    priced = (outlook["price_estimated"] != 1).any()
    return by_hour(only(outlook, (*WEATHER, *PRICES) if priced else WEATHER))
