"""A file's columns, whether it is a wide table or the History panel's download."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from smart_climate_engine.archive import MB
from smart_climate_engine.arrays import Floats, Ints
from smart_climate_engine.errors import InputError
from smart_climate_engine.site import zone_named

from ..files import read_text
from ..names import did_you_mean, key_of, quoted
from .column import Column, Timing, whole_hours
from .numbers import number_of
from .rows import MAX_COLUMNS, Rows, rows_of
from .series import usual_interval
from .times import times_of
from .units import split_unit, unit_named

MAX_TABLE_BYTES = 100 * MB
_LAST_ROW_HOLDS = 300  # seconds
_USUAL_MARK = {",": ".", ";": ",", "\t": "", "|": ""}


@dataclass(frozen=True, kw_only=True, eq=False)
class Sheet:
    path: Path
    time_zone: str
    columns: Mapping[str, Column]  # by `column_key`; an attribute is `climate.hall.temperature`
    times: Floats  # of its rows, sorted and distinct
    interval: float | None  # between rows; None where they are written at each change


def column_key(name: str) -> str:
    return key_of(split_unit(name)[0])


def columns_named(name: str, *sheets: Sheet) -> list[Column]:
    """The column in each file that has it; at least one does."""
    key = column_key(name)
    if found := [sheet.columns[key] for sheet in sheets if key in sheet.columns]:
        return found
    files = ", ".join(str(sheet.path) for sheet in sheets)
    hint = did_you_mean(key, (key for sheet in sheets for key in sheet.columns))
    raise InputError(f"there is no column {quoted(name)} in {files}{hint}")


def read_sheet(path: Path, time_zone: str) -> Sheet:
    """Times without an offset are in `time_zone`."""
    zone, text = zone_named(time_zone), read_text(path, MAX_TABLE_BYTES)
    try:
        rows = rows_of(text)
        keys = [key_of(name) for name in rows.header]
        entity = keys.index("entity_id") if {"entity_id", "state"} <= set(keys) else None
        owners = [""] * len(rows.cells) if entity is None else [row[entity] for row in rows.cells]
        times = times_of(rows, zone, owners)
        order = np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnan(times))]
        distinct = np.unique(times[order])
        interval = usual_interval(distinct) if entity is None else None
        columns: dict[str, Column] = {}
        make = partial(
            Column,
            path=path,
            interval=interval or 0,
            end=distinct[-1] + _LAST_ROW_HOLDS,
            file_mark=cache(lambda: _file_mark(columns, rows.delimiter)),
        )
        if entity is None:
            timing = Timing.SAMPLES if interval else Timing.EVENTS
            _add(columns, _wide(rows, times, order, partial(make, timing=timing)))
        else:
            _add(columns, _history(rows, times, _by_entity(order, owners), make))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Sheet(path=path, time_zone=time_zone, columns=columns, times=distinct, interval=interval)


def _add(columns: dict[str, Column], found: Iterator[Column]) -> None:
    for column in found:
        if columns.setdefault(key_of(column.name), column).cells != column.cells:
            raise InputError(f"two columns are named {quoted(column.name)}; rename one")
        if len(columns) > MAX_COLUMNS:
            raise InputError(f"it is over the limit of {MAX_COLUMNS:,} entities; export fewer")


def _file_mark(columns: Mapping[str, Column], delimiter: str) -> str:
    marks = {number.mark for column in columns.values() for number in column.numbers.values()}
    marks.discard("")
    return "" if len(marks) > 1 else "".join(marks) or _USUAL_MARK[delimiter]


def _wide(rows: Rows, times: Floats, order: Ints, make: Callable[..., Column]) -> Iterator[Column]:
    by_column = zip(*(rows.cells[i] for i in order.tolist()), strict=True)
    shared = {"times": times[order], "lines": np.array(rows.lines)[order]}
    for i, cells in enumerate(by_column):
        name, unit = split_unit(rows.header[i])
        if name and i not in rows.time_columns:
            yield make(name=name, cells=cells, unit=unit or unit_named(rows.units[i]), **shared)


def _by_entity(order: Ints, owners: list[str]) -> dict[str, list[int]]:
    found, key = defaultdict(list), cache(key_of)
    for i in order.tolist():
        found[key(owners[i])].append(i)
    found.pop("", None)
    return found


def _history(
    rows: Rows, times: Floats, entities: dict[str, list[int]], make: Callable[..., Column]
) -> Iterator[Column]:
    keys, lines = [key_of(name) for name in rows.header], np.array(rows.lines)
    state = keys.index("state")
    others = set(range(len(keys))) - {state, keys.index("entity_id"), *rows.time_columns}
    # Statistics hold only numbers, so other states on the hour show that the rows are raw.
    on_the_hour = (i for own in entities.values() for i in own[1 : whole_hours(times[own])])
    statistics = all(number_of(rows.cells[i][state]) for i in on_the_hour)
    timing = Timing.STATISTICS if statistics else Timing.HISTORY
    for entity, own in entities.items():
        cells = list(zip(*(rows.cells[i] for i in own), strict=True))
        shared = {"times": times[own], "lines": lines[own]}
        yield make(name=entity, cells=cells[state], timing=timing, **shared)
        # Header names can repeat, but an entity fills only the block of its own domain.
        for i in sorted(i for i in others if keys[i] and any(cells[i])):
            yield make(name=f"{entity}.{keys[i]}", cells=cells[i], timing=Timing.HISTORY, **shared)
