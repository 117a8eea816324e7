from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from smart_climate_engine import clock


@pytest.mark.parametrize(
    "zone",
    [
        "Europe/Berlin",
        "America/Los_Angeles",
        "America/Santiago",  # changes at midnight
        "Australia/Lord_Howe",  # by half an hour
        "Asia/Kathmandu",
        "UTC",
    ],
)
def test_a_year_of_local_times_agrees_with_the_standard_library(zone):
    times = datetime(2027, 1, 1, tzinfo=UTC).timestamp() + 4500 * np.arange(7008)
    local = clock.local_seconds(times, zone)
    walls = [datetime.fromtimestamp(time, ZoneInfo(zone)) for time in times.tolist()]
    assert np.allclose(clock.hour_of_day(local), [w.hour + w.minute / 60 for w in walls])
    assert clock.weekday(local).tolist() == [w.weekday() for w in walls]
    assert (
        np.diff(clock.day_number(local)).tolist()
        == np.diff([w.toordinal() for w in walls]).tolist()
    )


@pytest.mark.parametrize(
    ("month", "day", "hours"), [(3, 28, [1, 3, 4]), (10, 31, [2, 2, 3])], ids=["spring", "autumn"]
)
def test_a_clock_change_skips_or_repeats_an_hour(month, day, hours):
    times = datetime(2027, month, day, tzinfo=UTC).timestamp() + clock.HOUR * np.arange(3)
    assert clock.hour_of_day(clock.local_seconds(times, "Europe/Berlin")).tolist() == hours


@pytest.mark.parametrize(
    ("start", "end", "inside"),
    [
        (8, 11, [8, 9, 10]),
        (22, 2, [0, 1, 22, 23]),
        (22, 24, [22, 23]),
        (7, 7, list(range(24))),
        (0, 24, list(range(24))),
    ],
)
def test_a_period_holds_its_start_but_not_its_end(start, end, inside):
    assert np.flatnonzero(clock.between_hours(np.arange(24.0), start, end)).tolist() == inside
