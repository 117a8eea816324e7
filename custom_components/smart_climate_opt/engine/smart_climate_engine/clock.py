"""Local wall-clock time for UTC times, which are seconds since the epoch everywhere."""

from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints

STEP = 900
HOUR = 3600
DAY = 24 * HOUR
STEPS_PER_HOUR = HOUR // STEP
STEPS_PER_DAY = DAY // STEP
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_EPOCH_WEEKDAY = 3  # 1 January 1970 was a Thursday


def floor_step(time: float) -> int:
    """The start of the quarter hour that holds a time."""
    return int(time // STEP) * STEP


def local_seconds(times: ArrayLike, time_zone: str) -> Floats:
    """Shift times by the zone's offset, so that whole days begin at local midnight."""
    zone, utc = ZoneInfo(time_zone), np.atleast_1d(np.asarray(times, dtype=float))

    def offsets(moments: Floats) -> Floats:
        found = (datetime.fromtimestamp(moment, zone).utcoffset() for moment in moments.tolist())
        return np.array([offset.total_seconds() if offset else 0.0 for offset in found])

    # Only the times on a day with a clock change need a look-up of their own.
    days, day_of_time = np.unique(utc // DAY * DAY, return_inverse=True)
    offset = offsets(days)[day_of_time]
    changing = offset != offsets(days + DAY)[day_of_time]
    offset[changing] = offsets(utc[changing])
    local: Floats = utc + offset
    return local


def hour_of_day(local: Floats) -> Floats:
    """0 up to 24, with fractions, from `local_seconds`."""
    return local % DAY / HOUR


def day_number(local: Floats) -> Ints:
    """Local days since 1 January 1970, from `local_seconds`."""
    return (local // DAY).astype(np.int64)


def weekday(local: Floats) -> Ints:
    """0 for Monday to 6 for Sunday, from `local_seconds`."""
    return (day_number(local) + _EPOCH_WEEKDAY) % 7


def between_hours(hours: Floats, start: float, end: float) -> np.ndarray:
    """Which hours of the day lie in a period. It may pass midnight; equal ends mean all day."""
    return (hours - start) % 24 < ((end - start) % 24 or 24)
