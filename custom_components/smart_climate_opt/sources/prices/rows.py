"""Price lists in providers' attributes and answers, reduced to start, end and price."""

import math
import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

import numpy as np
from homeassistant.core import State
from homeassistant.util import dt as dt_util

from ...engine.smart_climate_engine.arrays import Floats, fill
from ...engine.smart_climate_engine.clock import HOUR
from ...engine.smart_climate_engine.home.spans import mean_per_step, span_lengths
from ..units import number, timestamp

_MAX_ROWS = 3000  # a month of quarter hours; a longer list is read around the present
_MAX_PRICE = 1e9
_START_KEYS = ("start", "start_time", "time", "hour", "timestamp", "startsAt", "from", "datetime")
_END_KEYS = ("end", "end_time", "till")
_PER_KWH_KEYS = ("value_inc_vat", "price_per_kwh", "per_kwh")  # whatever the entity's unit
_PRICE_KEYS = (*_PER_KWH_KEYS, "price", "value", "total")
_PREDICTIONS = ("forecast", "forecasts")
_PVPC_KEY = re.compile(r"price_(next_day_)?([01]\d|2[0-3])h(_d)?")


class Row(NamedTuple):
    start: float
    end: float | None
    price: float | None  # a row without one still ends the row before it


class PriceList(NamedTuple):
    rows: list[Row]
    per_kwh: bool = False  # otherwise in the entity's unit
    predicted: bool = False


def parse_rows(entries: Iterable[Any]) -> list[Row]:
    """The entries that have a start. Times are rounded to the minute, as some are a second off."""
    rows = []
    for entry in entries:
        if isinstance(entry, Mapping) and (start := _minute(entry, _START_KEYS)) is not None:
            rows.append(Row(start, _minute(entry, _END_KEYS), price_of(_first(entry, _PRICE_KEYS))))
    return rows


def price_of(value: object) -> float | None:
    price = number(value)
    return price if price is not None and abs(price) < _MAX_PRICE else None


def lists_of(state: State) -> Iterator[PriceList]:
    """Every list of prices in an entity's attributes."""
    for name, entries in state.attributes.items():
        first = entries[0] if isinstance(entries, list | tuple) and entries else None
        if isinstance(first, Mapping) and not first.keys().isdisjoint(_PRICE_KEYS):
            per_kwh = not first.keys().isdisjoint(_PER_KWH_KEYS)
            if rows := parse_rows(_around_now(entries)):
                yield PriceList(rows, per_kwh, predicted=name in _PREDICTIONS)
    if rows := list(_pvpc_rows(state)):
        yield PriceList(rows)


def per_step(rows: Iterable[Row], start: int, steps: int) -> Floats:
    """The rows' prices by quarter hour from `start`, and NaN where they have none."""
    by_start = {row.start: row for row in rows}
    if not by_start:
        return np.full(steps, np.nan)
    ordered = [by_start[moment] for moment in sorted(by_start)]
    starts, ends, prices = np.array(ordered, dtype=np.float64).T
    # Some providers add the slot's length to a local time, which is wrong at a clock change.
    ends = fill(np.where(ends > starts, ends, np.nan), starts + span_lengths(starts))
    return mean_per_step(starts, np.minimum(ends, np.r_[starts[1:], np.inf]), prices, start, steps)


def _around_now(entries: Sequence[Any]) -> Sequence[Any]:
    """A list may hold years of the past or of a tariff's future, oldest or newest first."""
    if len(entries) <= _MAX_ROWS:
        return entries
    now = dt_util.utcnow().timestamp()
    direction = 1 if _start_of(entries[0]) <= _start_of(entries[-1]) else -1
    present = bisect(entries, direction * now, key=lambda e: direction * _start_of(e))
    first = min(max(present - _MAX_ROWS // 2, 0), len(entries) - _MAX_ROWS)
    return entries[first : first + _MAX_ROWS]


def _start_of(entry: object) -> float:
    start = _minute(entry, _START_KEYS) if isinstance(entry, Mapping) else None
    return math.inf if start is None else start


def _first(entry: Mapping[str, Any], keys: Iterable[str]) -> Any:
    return next((entry[key] for key in keys if key in entry), None)


def _minute(entry: Mapping[str, Any], keys: Iterable[str]) -> float | None:
    seconds = timestamp(_first(entry, keys))
    return None if seconds is None else round(seconds / 60) * 60


def _pvpc_rows(state: State) -> Iterator[Row]:
    """PVPC names local hours of the day on which it wrote them; `_d` is the one that repeats."""
    written = dt_util.as_local(state.last_updated)
    for name, value in state.attributes.items():
        if match := _PVPC_KEY.fullmatch(str(name)):
            day = written.date() + timedelta(days=bool(match[1]))
            hour = time(int(match[2]), fold=1 if match[3] else 0)
            start = datetime.combine(day, hour, written.tzinfo).timestamp()
            yield Row(start, start + HOUR, price_of(value))
