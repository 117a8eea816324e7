"""A text file as a header and rows of cells, without what surrounds the table."""

import csv
import io
import logging
import re
from dataclasses import dataclass
from itertools import islice, zip_longest

from smart_climate_engine.errors import InputError

from ..names import key_of

MAX_COLUMNS = 1000
MAX_LINES = 2_000_000
MAX_CELLS = 20_000_000
MAX_NAME_LENGTH = 300
_HEADER_WITHIN_LINES = 50
_LOGGER = logging.getLogger(__name__)
# In order of preference; `time` beside `date` may hold only the time of day.
_TIME_NAMES = (
    *("time", "last_changed", "timestamp", "time_stamp", "datetime", "date_time", "last_updated"),
    *("date", "datum", "zeitstempel", "zeit", "start", "start_time", "interval_start"),
)
_ZONE_WORD = re.compile(r"^(utc|gmt|local)_|_(utc|gmt|local)$")
_END_WORDS = {"end", "to", "till", "until", "ende", "bis", "tot"}
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d")
_WORD = re.compile(r"[^\W\d]{4}")
_LOOKS_LIKE_TIME = re.compile(r"\d[-/.]\d{1,2}[-/.]\d|\d:\d\d")
_DIGIT = re.compile(r"\d")
_STARTS_AS_NUMBER = re.compile(r"[-+]?\d")


@dataclass(frozen=True)
class Rows:
    header: list[str]
    units: list[str]  # from a row below the header; blank without one
    cells: list[list[str]]  # each row as long as the header
    lines: list[int]
    delimiter: str
    time_columns: list[int]  # the time, or the date and the time

    @property
    def times(self) -> list[str]:
        return [" ".join([row[i] for i in self.time_columns]).strip() for row in self.cells]

    @property
    def says_utc(self) -> bool:
        return not {"utc", "gmt"}.isdisjoint(
            word for i in self.time_columns for word in key_of(self.header[i]).split("_")
        )


def rows_of(text: str) -> Rows:
    lines = io.StringIO(text.replace("\0", ""), newline=None)
    above, delimiter, header = _find_header(list(islice(lines, _HEADER_WITHIN_LINES)))
    _check_size(text, delimiter, header)
    lines.seek(0)
    reader = csv.reader(islice(lines, above, None), delimiter=delimiter, skipinitialspace=True)
    found, line = [], above + 1
    try:
        for row in reader:
            if "\n" in "".join(row) and _swallows_rows(row, delimiter):
                raise csv.Error
            found.append((line, [cell.strip() for cell in row]))
            line = above + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"line {line} has a quotation mark that is never closed, or a huge cell"
        ) from None
    if not text.endswith(("\n", "\r")) and _breaks_off(found, header):
        _LOGGER.warning("Left out line %d, where the file breaks off.", found.pop()[0])
    return _body(found, header, delimiter)


def _breaks_off(found: list[tuple[int, list[str]]], header: list[str]) -> bool:
    """Whether the last row alone is short, so that its 1234 may have been cut to 12."""
    widths = [len(row) for _, row in found if any(row)]
    if len(widths) < 3 or not _STARTS_AS_NUMBER.match("".join(found[-1][1])):
        return False
    return widths[-1] < len(header) <= min(widths[:-1])


def _check_size(text: str, delimiter: str, header: list[str]) -> None:
    lines = max(text.count("\n"), text.count("\r"))
    sizes = (
        (len(header), MAX_COLUMNS, "columns"),
        (lines, MAX_LINES, "lines"),
        (max(lines * len(header), text.count(delimiter)), MAX_CELLS, "cells"),
        (max(map(len, header)), MAX_NAME_LENGTH, "characters in a column's name"),
    )
    for size, limit, what in sizes:
        if size > limit:
            raise InputError(f"it is over the limit of {limit:,} {what}; use fewer")


def _swallows_rows(row: list[str], delimiter: str) -> bool:
    later_lines = [line for cell in row for line in cell.split("\n")[1:]]
    return any(delimiter in line and _LOOKS_LIKE_TIME.search(line) for line in later_lines)


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The lines down to the header, its delimiter and its cells: the widest that names a time."""
    found = []
    for number, line in enumerate(lines, start=1):
        for delimiter in ",;\t|":
            reader = csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True)
            cells = [cell.strip() for cell in next(reader, [])]
            if _time_columns(cells) and not any(map(_LOOKS_LIKE_TIME.search, cells)):
                found.append((number, delimiter, cells))
    if not found:
        raise InputError(
            "it has no header with a column named 'time' (or 'last_changed', as in the History "
            "panel's download); name the columns in the first row, and that of the times 'time'"
        )
    return max(found, key=lambda each: sum(map(bool, each[2])))


def _time_columns(header: list[str]) -> list[int]:
    keys = [_ZONE_WORD.sub("", key_of(cell)) for cell in header]
    found = [name for name in _TIME_NAMES if name in keys]
    wanted = ["date", "time"] if {"date", "time"} <= set(found) else found[:1]
    return [keys.index(name) for name in wanted]


def _body(found: list[tuple[int, list[str]]], header: list[str], delimiter: str) -> Rows:
    width, time_columns = len(header), _time_columns(header)
    cells: list[list[str]] = []
    units, lines, untimed = [""] * width, [], 0
    for line, row in found:
        if not any(row) or row[0].startswith("# "):
            continue
        has_time = bool(_DIGIT.search("".join(row[time_columns[0] : time_columns[0] + 1])))
        if cells and not has_time and _is_another_header(row, header, units):
            raise InputError(
                f"line {line} is a header with other columns than the first; "
                "put each table in a file of its own"
            )
        if any(row[width:]):
            raise InputError(
                f"line {line} has more cells than the header; if its numbers have commas, "
                "put them in quotes or separate the cells with semicolons"
            )
        row = row[:width] + [""] * (width - len(row))
        if not has_time:  # units, the header again, or totals
            if row != header and any(map(_STARTS_AS_NUMBER.match, row)):
                untimed = untimed or line
            elif not cells:
                units = row
        elif untimed:
            raise InputError(f"line {untimed} has values but no time; add it or delete the line")
        else:
            cells.append(row)
            lines.append(line)
    if not cells:
        raise InputError("it has a header but no row with a time; export it again")
    if untimed:
        _LOGGER.warning("Left out the values from line %d on, which have no time.", untimed)
    while not _WORD.search(cells[0][0]) and _WORD.search(cells[-1][0]) and not any(cells[-1][1:]):
        del cells[-1], lines[-1]  # a footer, such as "(24 rows)"
    return Rows(header, units, cells, lines, delimiter, _by_content(time_columns, header, cells))


def _is_another_header(row: list[str], header: list[str], units: list[str]) -> bool:
    if not _time_columns(row) or all(map(str.__eq__, row, units)):
        return False
    names = zip_longest(row, header, fillvalue="")
    return any(name and key_of(name) != key_of(first) for name, first in names)


def _by_content(named: list[int], header: list[str], cells: list[list[str]]) -> list[int]:
    """The time's columns, once their cells show which have the date and the time of day."""
    some = cells[:5]
    if not all(_LOOKS_LIKE_TIME.search(row[named[-1]][:11].split(":")[0]) for row in some):
        return named
    dates = [row[named[-1]] for row in some]
    if len(set(dates)) < len(dates) and not any(map(_TIME_OF_DAY.search, dates)):
        for i, name in enumerate(header):
            is_end = _END_WORDS & set(key_of(name).split("_"))
            if not is_end and all(_TIME_OF_DAY.match(row[i]) for row in some):
                return [named[-1], i]
    return named[-1:]  # `time` has the date too
