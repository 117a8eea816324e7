"""The bytes of a room's log.

One line of JSON gives the version and the columns. Rows of one size follow: the quarter hour's
number since 1970, a float32 for each column, and a checksum, all little-endian.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..engine.smart_climate_engine.arrays import off_heap
from ..engine.smart_climate_engine.clock import STEP
from ..engine.smart_climate_engine.documents import from_document, to_document
from ..engine.smart_climate_engine.room.log import COLUMNS
from ..engine.smart_climate_engine.table import Table

Rows = NDArray[np.uint32]  # each row as its 32-bit words
NO_ROWS: Rows = np.empty((0, len(COLUMNS) + 2), "<u4")
_CHECKSUM_START = 0x5C0106  # so that a block of zeros, as a power cut leaves it, does not pass


@dataclass(frozen=True)
class _Header:
    version: int
    columns: tuple[str, ...]


_HEADER = _Header(1, COLUMNS)


class Contents(NamedTuple):
    rows: Rows = NO_ROWS  # those that are intact
    damage: str | None = None  # a last row that was cut short is none
    appendable: bool = False  # the file ends with a whole row, and has today's columns


def encode(rows: Rows) -> bytes:
    """A whole file."""
    return b"\n".join([json.dumps(to_document(_HEADER)).encode(), rows.data])


def decode(data: bytes) -> Contents:
    start = data.find(b"\n") + 1
    try:
        header = from_document(_Header, json.loads(data[:start]))
    except ValueError:
        return Contents(damage="its first line is not a log's")
    if header.version != _HEADER.version:
        return Contents(damage=f"it has format version {header.version}")
    width = len(header.columns) + 2
    count, rest = divmod(len(data) - start, 4 * width)
    rows = np.frombuffer(data, "<u4", count * width, start).reshape(count, width)
    intact = rows[:, -1] == _checksums(rows)
    if header == _HEADER and intact.all():
        return Contents(rows, appendable=not rest)
    rows, damaged = rows[intact], np.count_nonzero(~intact[:-1])
    rows = _rows(rows[:, 0], dict(zip(header.columns, _values(rows).T, strict=True)))
    return Contents(rows, f"{damaged} rows are damaged" if damaged else None)


def rows_of(table: Table) -> Rows:
    """The rows of a table that hold anything."""
    rows = _rows(table.times // STEP, table.columns)
    return rows[~np.isnan(_values(rows)).all(axis=1)]


def table_of(rows: Rows, now: float, length: int, kind: DTypeLike = np.float64) -> Table:
    """What the `length` quarter hours up to `now` hold, without the columns that are empty."""
    latest = int(now // STEP)
    ages = latest - rows[:, 0].astype(np.int64)
    recent = np.flatnonzero((ages >= 0) & (ages < length))
    count = int(ages[recent].max(initial=-1)) + 1
    stored = dict(zip(COLUMNS, _values(rows).T, strict=True))
    names = [name for name in COLUMNS if not np.isnan(stored[name][recent]).all()]
    table, places = (
        _blank((latest + 1 - count) * STEP, count, names, kind),
        count - 1 - ages[recent],
    )
    for name in names:
        table[name][places] = stored[name][recent]
    return table


def extended(table: Table, rows: Rows, length: int) -> Table:
    """A copy with newer rows at its end, of at most `length` rows."""
    new = table_of(rows, float(rows[:, 0].max(initial=0)) * STEP, length)
    if not len(new):
        return table
    start = max(min(table.start, new.start) if len(table) else new.start, new.end - length * STEP)
    count = (new.end - start) // STEP
    both = _blank(start, count, list({**table.columns, **new.columns}), np.float64)
    for part in (table, new):
        for name, values in part.window(start, count).columns.items():
            np.copyto(both[name], values, where=~np.isnan(values))
    return both


def merged(*parts: Rows) -> Rows:
    """All rows in order of time. Where several parts have one, the first counts."""
    rows = np.concatenate(parts)
    return rows[np.unique(rows[:, 0], return_index=True)[1]]


def _blank(start: int, count: int, names: list[str], kind: DTypeLike) -> Table:
    block = off_heap((len(names), count), kind)
    block.fill(np.nan)
    return Table(start, STEP, dict(zip(names, block, strict=True)))


def _rows(steps: NDArray[np.number], columns: Mapping[str, NDArray[np.floating]]) -> Rows:
    rows = np.zeros((len(steps), len(COLUMNS) + 2), "<u4")
    rows[:, 0] = steps
    for name, values in zip(COLUMNS, _values(rows).T, strict=True):
        values[:] = columns.get(name, np.nan)
    rows[:, -1] = _checksums(rows)
    return rows


def _values(rows: Rows) -> NDArray[np.float32]:
    return rows[:, 1:-1].view("<f4")


def _checksums(rows: Rows) -> Rows:
    sums: Rows = rows[:, :-1].sum(axis=1, dtype=np.uint32, initial=_CHECKSUM_START)
    return sums
