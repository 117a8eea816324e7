"""Providers' rows, of any length and with gaps, on the grid of quarter hours."""

import numpy as np

from ..arrays import Floats, Ints, fill
from ..clock import HOUR, STEP, floor_step
from ..table import Table

NO_ROWS = Table(0, STEP)


def span_lengths(starts: Floats) -> Floats:
    """How long each row lasts, from rising start times alone.

    A spacing that repeats is a slot length, even where it changes halfway through the list. Any
    other is cut to the usual one, so that a row does not stretch over missing ones.
    """
    gaps = np.diff(starts)
    sizes, counts = np.unique(gaps[gaps <= HOUR], return_counts=True)
    usual = sizes[counts == counts.max()][-1] if len(sizes) else float(HOUR)
    same = gaps[1:] == gaps[:-1]
    repeats = (np.r_[False, same] | np.r_[same, False])[: len(gaps)]
    lengths = np.where(repeats, gaps, np.minimum(gaps, usual))
    last = gaps[-1] if repeats[-1:].any() else usual
    return np.append(lengths, last)[: len(starts)]


def mean_per_step(starts: Floats, ends: Floats, values: Floats, start: int, rows: int) -> Floats:
    """Each quarter hour's mean over the time that the spans cover; NaN where they cover none."""
    span, row, seconds = _pieces(starts, np.where(np.isnan(values), starts, ends), start, rows)
    covered = np.bincount(row, seconds, rows)
    mean = np.bincount(row, seconds / covered[row] * values[span], rows)
    return np.where(covered > 0, mean, np.nan)


def sum_per_step(starts: Floats, ends: Floats, amounts: Floats, start: int, rows: int) -> Floats:
    """Each span's amount spread evenly over its time, and added up by quarter hour."""
    span, row, seconds = _pieces(starts, ends, start, rows)
    shares = seconds / (ends - starts)[span]
    return np.bincount(row, shares * amounts[span], rows).astype(np.float64)


def layered(start: float, rows: int, *tables: Table) -> Table:
    """A window in which each value comes from the first of the tables that has it."""
    columns: dict[str, Floats] = {}
    for table in tables:
        for name, values in table.window(start, rows).columns.items():
            columns[name] = fill(columns[name], values) if name in columns else values
    return Table(floor_step(start), STEP, columns)


def column(table: Table, name: str, start: float, rows: int) -> Floats:
    """A window of one column, all missing if the table is empty."""
    return Table(table.start, table.step, {name: table[name]}).window(start, rows)[name]


def _pieces(starts: Floats, ends: Floats, start: int, rows: int) -> tuple[Ints, Ints, Floats]:
    """Cut spans at the quarter hours: the span, the row and the seconds of each piece."""
    low, high = (np.clip(times - start, 0, rows * STEP) for times in (starts, ends))
    first = (low // STEP).astype(np.int64)
    counts = np.where(high > low, np.ceil(high / STEP).astype(np.int64) - first, 0)
    span = np.repeat(np.arange(len(starts)), counts)
    row = first[span] + np.arange(len(span)) - (np.cumsum(counts) - counts)[span]
    seconds = np.minimum(high[span], (row + 1) * STEP) - np.maximum(low[span], row * STEP)
    return span, row, seconds
