"""One column of a file, or one entity of a History download, as text and as numbers."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

import numpy as np

from smart_climate_engine.arrays import Floats, Ints, hold_last
from smart_climate_engine.clock import HOUR
from smart_climate_engine.errors import InputError

from ..names import key_of, quoted
from .numbers import Number, is_missing, number_of
from .series import Series, ends_of_samples
from .units import Unit

_WORDS = {
    1.0: "on true yes open opening home detected occupied heat heating preheating defrosting",
    0.0: "off false no closed closing not_home away clear idle fan fan_only dry drying",
    -1.0: "cool cooling",
    np.nan: "auto heat_cool",  # says nothing of the direction
}
STATES = {word: value for value, words in _WORDS.items() for word in words.split()}


class Timing(Enum):
    SAMPLES = auto()  # rows at even intervals; a blank is a gap
    EVENTS = auto()  # a row whenever any column changes; a blank is no news
    HISTORY = auto()  # a row whenever this entity changes
    STATISTICS = auto()  # the same, after hourly rows that are stamped with the end of their hour


@dataclass(frozen=True, kw_only=True, eq=False)
class Column:
    """Its rows are in order of time, and may repeat one."""

    path: Path
    name: str
    times: Floats
    cells: Sequence[str]
    lines: Ints
    unit: Unit | None = None
    timing: Timing
    interval: float  # between samples
    end: float  # of the file
    file_mark: Callable[[], str]  # the decimal mark of the file as a whole, or ""

    @cached_property
    def numbers(self) -> dict[str, Number]:
        return {cell: number for cell in set(self.cells) if (number := number_of(cell))}

    @property
    def is_text(self) -> bool:
        """Remarks and the like, rather than numbers or states with the odd mistake among them."""
        words = {c for c in set(self.cells) - self.numbers.keys() if not is_missing(c)}
        counts = Counter(self.cells)
        unknown = sum(counts[word] for word in words if key_of(word) not in STATES)
        return 2 * unknown > sum(counts[cell] for cell in (*words, *self.numbers))

    def series(self, states: Mapping[str, float] = STATES) -> Series:
        """The values as they are written, in the unit that the file states, if it does."""
        unit, values = self._values(states)
        times, values = self._one_row_a_time(values)
        if self.timing is Timing.SAMPLES:
            ends = ends_of_samples(times, self.interval)
            return Series(starts=times, ends=ends, values=values, unit=unit, sampled=True)
        series = Series(starts=times, ends=np.r_[times[1:], self.end], values=values, unit=unit)
        return _with_hourly_statistics(series) if self.timing is Timing.STATISTICS else series

    def _values(self, states: Mapping[str, float]) -> tuple[Unit | None, Floats]:
        unit, mark, known = self.unit, self._decimal_mark(), {}
        for cell in dict.fromkeys(self.cells):
            if number := self.numbers.get(cell):
                unit = unit or number.unit
                if unit and number.unit not in (unit, None):
                    raise self._error(cell, f"is not in {unit.name} like the rest; use one unit")
                known[cell] = (
                    number.with_comma if (number.mark or mark) == "," else number.with_point
                )
            elif key_of(cell) in states or is_missing(cell):
                known[cell] = states.get(key_of(cell), np.nan)
            else:
                raise self._error(cell, "is not a number or a known state; correct or clear it")
        values = np.array([known[cell] for cell in self.cells], dtype=float)
        values[np.abs(values) > 1e15] = np.nan  # a sensor's way to say "no value"
        if self.timing is Timing.EVENTS:
            news = np.where([bool(cell) for cell in self.cells], np.arange(len(values)), np.nan)
            values = values[np.nan_to_num(hold_last(news)).astype(int)]
        return unit, values

    def _decimal_mark(self) -> str:
        """For cells like 1,234: the column's other cells decide, else the file's."""
        doubtful = {cell for cell, number in self.numbers.items() if number.ambiguous}
        marks = {number.mark for number in self.numbers.values()} - {""}
        if not doubtful or len(marks) == 1:
            return "".join(marks)
        first, mark = (
            next(c for c in self.cells if c in doubtful),
            "" if marks else self.file_mark(),
        )
        # Only whole numbers beside them make it believable that the mark is one of thousands.
        if mark and (mark in first or len(doubtful) < len(self.numbers)):
            return mark
        raise self._error(
            first, "is ambiguous: the mark may be for decimals or thousands; write 1234 or 1.2340"
        )

    def _one_row_a_time(self, values: Floats) -> tuple[Floats, Floats]:
        times, group = np.unique(self.times, return_inverse=True)
        kept = np.full(len(times), np.nan)
        rows = np.flatnonzero(~np.isnan(values) | (self.timing is not Timing.SAMPLES))
        last = rows[np.diff(group[rows], append=-1) != 0]
        kept[group[last]] = values[last]
        clashes = rows[values[rows] != kept[group[rows]]]
        if self.timing is Timing.SAMPLES and len(clashes):
            other = last[np.searchsorted(last, clashes[0])]
            raise InputError(
                f"{self.path}: lines {self.lines[clashes[0]]} and {self.lines[other]} give "
                f"{quoted(self.name)} two values at one time; delete one, or check the time zone "
                "and that the time's column has the time of day"
            )
        return times, kept

    def _error(self, cell: str, problem: str) -> InputError:
        line = self.lines[self.cells.index(cell)]
        where = f"{self.path}: line {line}, column {quoted(self.name)}"
        return InputError(f"{where}: {quoted(cell)} {problem}")


def whole_hours(times: Floats) -> int:
    """How many of the first rows are on the hour exactly."""
    return int(np.argmax(np.r_[times % HOUR != 0, True]))


def _with_hourly_statistics(series: Series) -> Series:
    count = whole_hours(series.starts)
    if count < 2:  # the first raw row is at the start of the period, often a whole hour
        return series
    starts, ends = series.starts.copy(), series.ends.copy()
    if series.counts_up:  # a reading is right where it is stamped
        ends[:count] = np.minimum(ends[:count], starts[:count] + HOUR)
    else:
        ends[:count] = starts[:count]
        starts[:count] -= HOUR
    return Series(starts=starts, ends=ends, values=series.values, unit=series.unit)
