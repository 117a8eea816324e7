import numpy as np
import pytest

from smart_climate_engine.clock import DAY, STEP, STEPS_PER_DAY
from smart_climate_engine.errors import InputError
from smart_climate_engine.room.comfort import asleep_at, wanted_at
from smart_climate_engine.room.occupancy import Habits, empty_steps, fit_habits, presence
from smart_climate_engine.room.spec import Comfort, Preference
from smart_climate_engine.table import Table
from tests.made_up_room import NO_LOG, WINTER, at

ROWS = np.arange(21 * STEPS_PER_DAY)
OFFICE_HOURS = 1.0 * ((ROWS % 96 >= 36) & (ROWS % 96 < 68) & (ROWS // 96 % 7 < 5))
OFFICE = Table(WINTER + STEP, STEP, {"occupied": OFFICE_HOURS})


def hourly_chances(habits, start, *, occupied=False, empty=0):
    return habits.chances(start + STEP * np.arange(96.0), occupied, empty)[::4]


def test_office_hours_are_expected_on_weekdays_only():
    habits = fit_habits(OFFICE, "UTC")
    tuesday, saturday = (hourly_chances(habits, WINTER + days * DAY) for days in (1, 5))
    assert tuesday[10:17].min() > 0.9
    assert max(tuesday[:8].max(), tuesday[18:].max()) < 0.1
    assert 0.4 < tuesday[9] < 0.9  # people are not punctual
    assert saturday.max() < 0.15


def test_habits_are_kept_in_local_time():
    chances = hourly_chances(fit_habits(OFFICE, "Asia/Dubai"), WINTER + DAY)
    assert chances[11] < 0.1 < 0.9 < chances[19]


def test_a_holiday_does_not_change_the_habits():
    away = 1.0 * (ROWS >= 7 * STEPS_PER_DAY)
    log = OFFICE.with_columns({"occupied": OFFICE_HOURS * (1 - away), "away": away})
    assert hourly_chances(fit_habits(log, "UTC"), WINTER + DAY)[12] > 0.85


def test_someone_who_is_hours_late_is_less_and_less_expected():
    habits = fit_habits(OFFICE, "UTC")
    just_left, never_came = (hourly_chances(habits, at(12), empty=n)[2] for n in (1, 60))
    assert never_came < just_left / 2


def test_without_history_the_present_fades_into_not_knowing():
    chances = hourly_chances(fit_habits(NO_LOG, "UTC"), WINTER, occupied=True)
    assert chances[0] == 1 > chances[1] > chances[2] > chances[-1] > 0.2


def test_presence_comes_from_the_sensor_else_the_schedule_else_the_home():
    names = "occupied", "scheduled", "anyone_home"
    for first in range(3):
        columns = {name: np.full(2, i if i >= first else np.nan) for i, name in enumerate(names)}
        assert presence(Table(0, STEP, columns)).tolist() == [first] * 2
    assert empty_steps(Table(0, STEP, {"occupied": np.array([0, 0.2, 0, 0])})) == 2


@pytest.mark.parametrize("rates", [np.zeros(5), np.full(672, 1.5), np.full(672, np.nan)])
def test_damaged_habits_are_refused(rates):
    with pytest.raises(InputError, match="each quarter hour"):
        Habits(arriving=rates)


def wish(occupant, hours, band, lux=None):
    return Preference(
        occupant=occupant,
        from_hour=hours[0],
        to_hour=hours[1],
        temperature_min=band[0],
        temperature_max=band[1],
        illuminance_min=lux,
    )


def wanted(*wishes, hours):
    comfort = Comfort(temperature_min=17, temperature_max=27, preferences=wishes)
    return np.array(wanted_at(comfort, np.array(hours, dtype=float))).T.tolist()


def test_the_wishes_of_those_who_have_one_are_averaged():
    wishes = wish("a", (8, 18), (20, 24), 450), wish("b", (16, 2), (22, 25))
    assert wanted(*wishes, hours=[5, 8, 17, 1]) == [
        [17, 27, 150],
        [20, 24, 450],
        [21, 24.5, 300],
        [22, 25, 150],
    ]


def test_an_occupant_counts_once_and_wishes_without_a_name_count_each():
    twice = wish("a", (0, 0), (18, 22)), wish("a", (6, 9), (22, 26))
    assert wanted(*twice, wish("b", (0, 0), (20, 24)), hours=[7]) == [[21, 25, 150]]
    assert wanted(wish("", (0, 0), (18, 22)), wish("", (0, 0), (20, 24)), hours=[7])[0][0] == 19


@pytest.mark.parametrize(("sleep", "hours"), [((22, 2), [0, 1, 22, 23]), (None, []), ((7, 7), [])])
def test_sleep_hours(sleep, hours):
    assert np.flatnonzero(asleep_at(Comfort(sleep=sleep), np.arange(24.0))).tolist() == hours
