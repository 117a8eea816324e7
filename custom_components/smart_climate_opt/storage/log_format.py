"""The bytes of a room's log.

One line of JSON gives the version and the columns. Rows of one size follow: the quarter hour's
number since 1970, a float32 for each column, and a checksum, all little-endian.
"""

import json
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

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


def encode(rows: Rows) -> bytes:
    """A whole file."""
    return json.dumps(to_document(_HEADER)).encode() + b"\n" + rows.tobytes()


def decode(data: bytes) -> tuple[Rows, str | None]:
    """The rows that are intact, and the damage if there is more than a last row cut short."""
    line, _, body = data.partition(b"\n")
    try:
        header = from_document(_Header, json.loads(line))
    except ValueError:
        return NO_ROWS, "its first line is not a log's"
    if header.version != _HEADER.version:
        return NO_ROWS, f"it has format version {header.version}"
    width = len(header.columns) + 2
    rows = np.frombuffer(body, "<u4", len(body) // (4 * width) * width).reshape(-1, width)
    intact = rows[:, -1] == _checksums(rows)
    damaged = np.count_nonzero(~intact[:-1])
    rows = rows[intact]
    if header.columns != COLUMNS:
        stored = dict(zip(header.columns, _values(rows).T, strict=True))
        unknown = np.full(len(rows), np.nan)
        rows = _rows(rows[:, 0], np.column_stack([stored.get(name, unknown) for name in COLUMNS]))
    return rows, f"{damaged} rows are damaged" if damaged else None


def rows_of(table: Table) -> Rows:
    """The rows of a table that hold anything."""
    values = np.column_stack([table[name] for name in COLUMNS])
    return _rows(table.times // STEP, values)[~np.isnan(values).all(axis=1)]


def table_of(rows: Rows, now: float, length: int) -> Table:
    """What the `length` quarter hours up to `now` hold. Of two rows for one, the later counts."""
    ages = int(now // STEP) - rows[:, 0].astype(np.int64)
    recent = (ages >= 0) & (ages < length)
    ages = ages[recent]
    count = int(ages.max(initial=-1)) + 1
    values = np.full((len(COLUMNS), count), np.nan)
    values[:, count - 1 - ages] = _values(rows[recent]).T
    return Table(
        (int(now // STEP) + 1 - count) * STEP, STEP, dict(zip(COLUMNS, values, strict=True))
    )


def merged(*parts: Rows) -> Rows:
    """All rows in order of time. Where several parts have one, the first counts."""
    rows = np.concatenate(parts)
    return rows[np.unique(rows[:, 0], return_index=True)[1]]


def _rows(steps: NDArray[np.number], values: NDArray[np.floating]) -> Rows:
    rows = np.zeros((len(steps), len(COLUMNS) + 2), "<u4")
    rows[:, 0] = steps
    _values(rows)[:] = values
    rows[:, -1] = _checksums(rows)
    return rows


def _values(rows: Rows) -> NDArray[np.float32]:
    return rows[:, 1:-1].view("<f4")


def _checksums(rows: Rows) -> Rows:
    sums: Rows = rows[:, :-1].sum(axis=1, dtype=np.uint32, initial=_CHECKSUM_START)
    return sums
