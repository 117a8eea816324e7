"""The time of each row, in whichever way it is spelt."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo

import numpy as np

from smart_climate_engine.arrays import Floats
from smart_climate_engine.clock import DAY
from smart_climate_engine.errors import InputError

from ..names import quoted
from .rows import Rows

MAX_YEARS = 20
_LOGGER = logging.getLogger(__name__)
_WAY_OUT = "write times like 2026-03-31 18:00"
_SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
_NUMBER = re.compile(r"(\d{5}|\d{9,10}|\d{13})([.,]\d+)?")
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?):(?P<minute>\d\d)(:(?P<second>[0-5]\d([.,]\d+)?))?\s*"
    r"((?P<half>[ap])\.?m\.?)?\s*(?P<utc>z|utc|gmt)?\s*(?P<offset>[-+]\d\d(:?\d\d)?)?$"
)
_FILLER = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(t$|st|nd|rd|th)|\bat\b")
_CERTAIN = ("%Y %m %d", "%d %b %Y", "%d %b %y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d")
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")


def times_of(rows: Rows, zone: tzinfo, owners: Sequence[str]) -> Floats:
    """Seconds since the epoch; NaN for a local time that a clock change skipped.

    `owners` names the entity of each row, since each passes through a repeated hour by itself.
    """
    texts, zone = rows.times, UTC if rows.says_utc else zone
    moments = _moments(texts, rows.lines)
    times, repeated = np.empty(len(texts)), defaultdict(list)
    for i, moment in enumerate(moments):
        if not 1971 <= moment.year < 2150:
            raise _not_a_time(texts[i], rows.lines[i])
        local = moment if moment.tzinfo else moment.replace(tzinfo=zone)
        times[i], later = local.timestamp(), local.replace(fold=1).timestamp()
        if later < times[i]:
            times[i] = np.nan
        elif later > times[i]:
            repeated[owners[i], moment.date(), later - times[i]].append(i)
    newest_first = np.nansum(np.sign(np.diff(times))) < 0
    for (*_, shift), indices in repeated.items():
        times[_second_pass(indices[::-1] if newest_first else indices, times, rows)] += shift
    _check(times, rows, zone)
    return times


def _check(times: Floats, rows: Rows, zone: tzinfo) -> None:
    skipped = np.flatnonzero(np.isnan(times))
    if len(skipped) == len(times):
        raise InputError(f"none of its times exists in {zone}; check the time zone")
    if len(skipped):
        _LOGGER.warning(
            "Left out %d row(s), the first on line %d, at times that a clock change skips in %s. "
            "If the file is in UTC or in winter time all year, add the offset to its times.",
            *(len(skipped), rows.lines[skipped[0]], zone),
        )
    first, last = np.nanargmin(times), np.nanargmax(times)
    if times[last] - times[first] > MAX_YEARS * 366 * DAY:
        raise InputError(
            f"lines {rows.lines[first]} and {rows.lines[last]} are over the limit of {MAX_YEARS} "
            "years apart; correct the year or use a shorter period"
        )


def _second_pass(indices: list[int], times: Floats, rows: Rows) -> list[int]:
    """Of the rows in the hour that the clock shows twice, those of the second time round."""
    by_time = defaultdict(list)
    for i in indices:
        by_time[times[i]].append(i)
    if len(by_time) == len(indices):  # uneven rows: the clock is seen to go back
        back = np.flatnonzero(np.diff(times[indices]) < 0)
        return indices[back[0] + 1 :] if len(back) else []
    later: list[int] = []
    for first, *others in by_time.values():
        later += [i for i in others if rows.cells[i] != rows.cells[first]] or others
    return later


def _moments(texts: list[str], lines: list[int]) -> list[datetime]:
    found: dict[int, datetime] = {}
    spelt: dict[int, tuple[str, timedelta, tzinfo | None]] = {}
    date_lines: dict[str, int] = {}
    for i, text in enumerate(texts):
        try:
            if len(text) > 60:
                raise ValueError
            if _NUMBER.fullmatch(text):
                found[i] = _from_number(float(text.replace(",", ".")))
                continue
            with suppress(ValueError):
                found[i] = datetime.fromisoformat(text)
                continue
            spelt[i] = _split(text.casefold())
            date_lines.setdefault(spelt[i][0], lines[i])
        except ValueError:
            raise _not_a_time(text, lines[i]) from None
    dates = _dates(date_lines)
    for i, (date, time_of_day, offset) in spelt.items():
        found[i] = (dates[date] + time_of_day).replace(tzinfo=offset)
    return [found[i] for i in range(len(texts))]


def _from_number(number: float) -> datetime:
    if number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * DAY))
    return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)


def _split(text: str) -> tuple[str, timedelta, tzinfo | None]:
    """The text of the date, the time of day and the offset."""
    clock = _CLOCK.search(text)
    if not clock:
        return text, timedelta(), None
    hour, minute = int(clock["hour"]), int(clock["minute"])
    if minute > 59 or hour * 60 + minute > (12 * 60 + 59 if clock["half"] else 24 * 60):
        raise ValueError
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    second = float((clock["second"] or "0").replace(",", "."))
    offset = clock["offset"] or (clock["utc"] and "Z")
    zone = datetime.fromisoformat(f"2000-01-01T00:00{offset}").tzinfo if offset else None
    return (
        text[: clock.start()].strip(),
        timedelta(hours=hour, minutes=minute, seconds=second),
        zone,
    )


def _dates(lines: dict[str, int]) -> dict[str, datetime]:
    """Read every date with the same order of day and month, if only one order fits them all."""
    readings = []
    for order in (_DAY_FIRST, _MONTH_FIRST):
        dates: dict[str, datetime] = {}
        for text in lines:
            # Nobody puts the month first in a date with dots.
            if not (date := _date(text, _CERTAIN + (_DAY_FIRST if "." in text else order))):
                break
            dates[text] = date
        readings.append(dates)
    best, other = sorted(readings, key=len, reverse=True)
    for text, line in lines.items():
        if text not in best:
            raise _not_a_time(text, line)
        if len(other) == len(lines) and best[text] != other[text]:
            raise InputError(
                f"line {line}: day and month are ambiguous in {quoted(text)}, "
                f"and no other date settles their order; {_WAY_OUT}"
            )
    return best


def _date(text: str, formats: tuple[str, ...]) -> datetime | None:
    words = " ".join(re.findall(r"[a-z]+|\d+", _FILLER.sub("", text))).replace("sept ", "sep ")
    for each in formats:
        with suppress(ValueError):
            date = datetime.strptime(words, each)  # noqa: DTZ007 (the zone comes later)
            return date if 1971 <= date.year < 2150 else None
    return None


def _not_a_time(text: str, line: int) -> InputError:
    return InputError(f"line {line}: {quoted(text)} is not a time like the others; {_WAY_OUT}")
