"""A file as the engine's hourly table, and such a table as a file."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from smart_climate_engine.arrays import Floats
from smart_climate_engine.clock import HOUR, local_seconds
from smart_climate_engine.errors import InputError
from smart_climate_engine.sensors.channels import Quantity, channels_of
from smart_climate_engine.table import Table

from ..names import quoted
from .rows import MAX_CELLS
from .series import Series
from .sheet import Sheet, column_key, columns_named
from .units import FAHRENHEIT, Dimension, doubt_about, unit_named

_LOGGER = logging.getLogger(__name__)
_LEAST_SHARE = 0.05  # of an hour; less is a neighbour's value that came a little early or late


def all_columns(sheet: Sheet, targets: Iterable[str]) -> list[str]:
    """The names of the columns that hold values, with the targets spelt as they are given."""
    names = {column_key(name): name for name in targets if columns_named(name, sheet)}
    for key, column in sheet.columns.items():
        if key not in names and column.is_text:
            _LOGGER.warning("Left out the column %s, which holds text.", quoted(column.name))
        else:
            names.setdefault(key, key)
    return sorted(names.values(), key=column_key)


def read_series(
    sheet: Sheet, names: Iterable[str], temperature_unit: str | None = None, wary: bool = False
) -> dict[str, Series]:
    """Those of the named columns that the file has, each temperature with its unit.

    A temperature without a unit is in °C, unless its values or `wary` suggest otherwise.
    """
    columns = {name: sheet.columns.get(column_key(name)) for name in names}
    found = {name: column.series() for name, column in columns.items() if column}
    wary = wary or any_fahrenheit(found)
    for name, series in found.items():
        if series.unit or not _is_temperature(name):
            continue
        doubt = doubt_about(Dimension.TEMPERATURE, series.values, name)
        if not temperature_unit and (doubt or wary):
            raise InputError(
                f"{sheet.path}: the unit of {quoted(name)} is unclear, as "
                f"{f'it {doubt}' if doubt else 'other temperatures were in °F'}; "
                "give --temperature-unit F or C, or add (°F) or (°C) to the column's name"
            )
        found[name] = replace(series, unit=unit_named(temperature_unit or "C"))
    return found


def any_fahrenheit(columns: Mapping[str, Series]) -> bool:
    return any(series.unit == FAHRENHEIT for series in columns.values())


def hourly_table(sheet: Sheet, columns: Mapping[str, Series]) -> Table:
    """Each hour's mean in the engine's units, for every hour of the file. No gap is filled."""
    first = min([sheet.times[0], *(series.starts[0] for series in columns.values())])
    if sheet.interval and abs(sheet.interval - HOUR) < 60:  # its rows are the hours
        start = round(first / 60) * 60
    else:
        start = hour_holding(first, sheet.time_zone)
    last = sheet.times[-1] + (HOUR / 2 if sheet.interval and sheet.interval > HOUR - 60 else 0)
    edges = grid(start, last, HOUR, len(columns))
    means = {
        name: each.in_engine_units().means(edges, _LEAST_SHARE) for name, each in columns.items()
    }
    return Table(start, HOUR, means)


def hour_holding(time: float, time_zone: str) -> int:
    return int(time // 1 - local_seconds(time // 1, time_zone)[0] % HOUR)


def grid(start: int, last: float, step: int, columns: int) -> Floats:
    """The edges of rows from `start` to the one that holds `last`."""
    rows = int((last - start) // step) + 1
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows of {columns} columns are over the limit of {MAX_CELLS:,} cells; "
            "look for a wrong year, or use a shorter period"
        )
    return start + step * np.arange(rows + 1.0)


def as_csv(table: Table, time_zone: str) -> bytes:
    text, zone = io.StringIO(), ZoneInfo(time_zone)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["time", *map(_as_text, table.columns)])
    for time, *values in np.column_stack([table.times, *table.columns.values()]).tolist():
        cells = ["" if value != value else f"{value:.4f}" for value in values]
        writer.writerow([datetime.fromtimestamp(time, zone).isoformat(), *cells])
    return text.getvalue().encode()


def _as_text(name: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, also after what it takes to end one."""
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@])", r"\1'", name)


def _is_temperature(name: str) -> bool:
    quantity = channels_of([name])[name].quantity
    return quantity in (Quantity.TEMPERATURE, Quantity.DEVICE_TEMPERATURE) or bool(
        re.search("dew_?point|set_?point|target_temp", column_key(name))
    )
