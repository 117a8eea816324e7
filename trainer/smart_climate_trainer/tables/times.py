"""The time of each row, in whichever way it is spelt."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo

import numpy as np

from smart_climate_engine.arrays import Floats, Ints
from smart_climate_engine.clock import DAY
from smart_climate_engine.errors import InputError

from ..names import quoted
from .rows import Rows

MAX_YEARS = 20
_LONGEST = 60
_LOGGER = logging.getLogger(__name__)
_WAY_OUT = "write times like 2026-03-31 18:00"
_SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
_STRAY_SECONDS, _STRAY_SHARE = 90 * DAY, 0.01
_NUMBER = re.compile(r"(\d{5}|\d{9,10}|\d{13}|\d{16}|\d{19})([.,]\d+)?")
_RUN_TOGETHER = re.compile(r"20\d\d(0[1-9]|1[0-2])[0-3]\d[0-2]\d([0-5]\d){0,2}")
_PERIOD = re.compile(r"(.*?(\d\d?):(\d\d)(?::00)?) ?[-–] ?(\d\d?):(\d\d)(?::00)?")
_OTHER_CLOCKS = (
    (re.compile(r" uhr$"), ""),
    (re.compile(r"(\d,? \d\d?)\.(\d\d)\.(\d\d)$"), r"\1:\2:\3"),
    (re.compile(r"(\d,? \d\d?)[.h](\d\d)$"), r"\1:\2"),
    (re.compile(r"( \d\d?) ?([ap]m)$"), r"\1:00 \2"),
)
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?):(?P<minute>\d\d)(:(?P<second>[0-5]\d([.,]\d+)?))?\s*"
    r"((?P<half>[ap])\.?m\.?)?\s*(?P<utc>z|utc|gmt)?\s*(?P<offset>[-+]\d\d(:?\d\d)?)?$"
)
_FILLER = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(t$|st|nd|rd|th)|\bat\b")
_CERTAIN = ("%Y %m %d", "%d %b %Y", "%d %b %y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d")
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_YEAR_FIRST = ("%y %m %d",)


def times_of(rows: Rows, zone: tzinfo, owners: Sequence[str]) -> Floats:
    """Seconds since the epoch; NaN for a row that is left out, with a warning.

    `owners` names the entity of each row, since each passes through a repeated hour by itself.
    """
    texts, zone = rows.times, UTC if rows.says_utc else zone
    moments = _moments(_plainly(texts), rows.lines)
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
    _weed(times, rows, zone)
    return times


def _weed(times: Floats, rows: Rows, zone: tzinfo) -> None:
    skipped = np.flatnonzero(np.isnan(times))
    if len(skipped) == len(times):
        raise InputError(f"none of its times exists in {zone}; check the time zone")
    if len(skipped):
        _LOGGER.warning(
            "Left out %d row(s), the first on line %d, at times that a clock change skips in %s. "
            "If the file is in UTC or in winter time all year, add the offset to its times.",
            *(len(skipped), rows.lines[skipped[0]], zone),
        )
    if len(strays := _strays(times)):
        _LOGGER.warning(
            "Left out %d row(s), the first on line %d, months away from all the others. "
            "Check the year.",
            *(len(strays), rows.lines[strays[0]]),
        )
        times[strays] = np.nan
    first, last = np.nanargmin(times), np.nanargmax(times)
    if times[last] - times[first] > MAX_YEARS * 366 * DAY:
        raise InputError(
            f"lines {rows.lines[first]} and {rows.lines[last]} are over the limit of {MAX_YEARS} "
            "years apart; correct the year or use a shorter period"
        )


def _strays(times: Floats) -> Ints:
    """The few rows far before or after the rest: a mistyped year, or a clock that was not set."""
    distinct = np.unique(times[~np.isnan(times)])
    if len(distinct) < 10:
        return np.zeros(0, np.int64)
    gaps, few = np.diff(distinct), max(1, _STRAY_SHARE * len(distinct))
    after_gap = 1 + np.flatnonzero(gaps > max(_STRAY_SECONDS, 100 * np.median(gaps)))
    first = after_gap[after_gap <= few].max(initial=0)
    end = after_gap[after_gap >= len(distinct) - few].min(initial=len(distinct))
    return np.flatnonzero((times < distinct[first]) | (times > distinct[end - 1]))


def _plainly(texts: list[str]) -> list[str]:
    """Respell what only the whole column tells from an epoch, or from a time with an offset."""
    if all(map(_RUN_TOGETHER.fullmatch, texts)):
        return [f"{t[:4]}-{t[4:6]}-{t[6:8]} {t[8:10]}:{t[10:12]:0<2}:{t[12:]:0<2}" for t in texts]
    starts, ends, lengths = [], set(), set()
    for text in texts:
        if len(text) > _LONGEST or not (period := _PERIOD.fullmatch(text)):
            return texts
        start, end = (60 * int(period[i]) + int(period[i + 1]) for i in (2, 4))
        starts.append(period[1])
        ends.add(end)
        lengths.add((end - start) % (24 * 60))
    # An offset stays as the clock goes on, and the end of a period moves with it.
    return starts if len(lengths) < len(ends) else texts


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
    date_lines: dict[str, tuple[int, str]] = {}
    for i, text in enumerate(texts):
        try:
            if len(text) > _LONGEST:
                raise ValueError
            if _NUMBER.fullmatch(text):
                found[i] = _from_number(float(text.replace(",", ".")))
                continue
            with suppress(ValueError):
                found[i] = datetime.fromisoformat(text)
                continue
            spelt[i] = _split(text.casefold())
            date_lines.setdefault(spelt[i][0], (lines[i], text))
        except ValueError:
            raise _not_a_time(text, lines[i]) from None
    dates = _dates(date_lines)
    for i, (date, time_of_day, offset) in spelt.items():
        found[i] = (dates[date] + time_of_day).replace(tzinfo=offset)
    return [found[i] for i in range(len(texts))]


def _from_number(number: float) -> datetime:
    if number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * DAY))
    while number > 1e11:  # milliseconds, or finer
        number /= 1000
    return datetime.fromtimestamp(number, UTC)


def _split(text: str) -> tuple[str, timedelta, tzinfo | None]:
    """The text of the date, the time of day and the offset."""
    clock = _CLOCK.search(text)
    for pattern, plain in _OTHER_CLOCKS:
        clock = clock or _CLOCK.search(text := pattern.sub(plain, text))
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


def _dates(lines: dict[str, tuple[int, str]]) -> dict[str, datetime]:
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
    if len(best) == len(lines) and (shorter := _year_first(best)):
        return shorter
    for text, (line, whole) in lines.items():
        if text not in best:
            raise _not_a_time(whole, line)
        if len(other) == len(lines) and best[text] != other[text]:
            raise InputError(
                f"line {line}: day and month are ambiguous in {quoted(text)}, "
                f"and no other date settles their order; {_WAY_OUT}"
            )
    return best


def _year_first(dates: dict[str, datetime]) -> dict[str, datetime]:
    """26-03-13 and 26-03-14 are two days in a row, and not the same day of two years."""
    found = {}
    for text in dates:
        if not (date := _date(text, _YEAR_FIRST)):
            return {}
        found[text] = date
    own, other = (max(d.values()) - min(d.values()) if d else timedelta() for d in (found, dates))
    return found if 10 * own < other else {}


def _date(text: str, formats: tuple[str, ...]) -> datetime | None:
    words = " ".join(re.findall(r"[a-z]+|\d+", _FILLER.sub("", text))).replace("sept ", "sep ")
    for each in formats:
        with suppress(ValueError):
            date = datetime.strptime(words, each)  # noqa: DTZ007 (the zone comes later)
            return date if 1971 <= date.year < 2150 else None
    return None


def _not_a_time(text: str, line: int) -> InputError:
    return InputError(f"line {line}: {quoted(text)} is not a time like the others; {_WAY_OUT}")
