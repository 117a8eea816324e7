"""Hourly rows folded into local days of 24 clock hours, and what the calendar says of each."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..clock import DAY, day_number, hour_of_day, local_seconds, weekday
from ..table import Table

HOURS = 24
YEAR = 365.2425
CALENDAR = ("weekday", "day_off", "holiday", "near_holiday", "season_x", "season_y")


@dataclass(frozen=True, eq=False)
class Days:
    """Where each row of an hourly table falls. A clock change skips or repeats a cell."""

    numbers: Ints  # each day, counted from 1 January 1970
    cells: Ints  # for each row: 24 × the index of its day + its clock hour

    @classmethod
    def of(cls, table: Table, time_zone: str) -> "Days":
        local = local_seconds(table.times, time_zone)
        day = day_number(local)
        cells = (day - day[0]) * HOURS + hour_of_day(local).astype(np.int64)
        return cls(np.arange(day[0], day[-1] + 1), cells)

    def fold(self, values: Floats) -> Floats:
        """A value for each row, as (days, 24)."""
        known, size = ~np.isnan(values), len(self.numbers) * HOURS
        total = np.bincount(self.cells[known], values[known], size)
        return ratio(total, np.bincount(self.cells[known], minlength=size)).reshape(-1, HOURS)

    def unfold(self, grid: Floats) -> Floats:
        """A (days, 24) grid, as a value for each row."""
        return grid.ravel()[self.cells]

    @property
    def of_row(self) -> Ints:
        """For each row, the index of its day."""
        return self.cells // HOURS


def ratio(above: ArrayLike, below: ArrayLike) -> Floats:
    """The quotient, missing where there is nothing to divide by."""
    quotient: Floats = np.divide(above, np.where(np.greater(below, 0), below, np.nan))
    return quotient


def known_mean(values: Floats, axis: int, at_least: int = 1) -> Floats:
    """The mean of the values that are there, missing if they are too few."""
    count = (~np.isnan(values)).sum(axis)
    return ratio(np.nansum(values, axis), np.where(count >= at_least, count, 0))


def calendar(numbers: Ints, holidays: Ints) -> dict[str, Floats]:
    """The `CALENDAR` features of each day."""
    day_of_week = weekday((DAY * numbers).astype(np.float64))
    holiday = np.isin(numbers, holidays)
    # People bridge the days between a holiday and a weekend, or between two holidays.
    near = sum(np.isin(numbers + shift, holidays) / abs(shift) for shift in (-3, -2, -1, 1, 2, 3))
    angle = 2 * np.pi * numbers / YEAR
    values = (
        day_of_week,
        holiday | (day_of_week >= 5),
        holiday,
        near,
        np.cos(angle),
        np.sin(angle),
    )
    return {name: np.asarray(value, float) for name, value in zip(CALENDAR, values, strict=True)}
