"""What is known of a day before its meter is read: the weather and the calendar."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, fill
from ..clock import WEEKDAYS
from ..table import Table
from .days import CALENDAR, HOURS, Days, calendar, known_mean
from .weather import TEMPERATURE, Climate

# A building feels the last days' temperature too. Each name has its half-life in days.
LAGGED = {"temperature_of_days": 1.5, "temperature_of_weeks": 7.0}
DEGREES = ("heating_degrees", "cooling_degrees")
_HEATING_BELOW, _COOLING_ABOVE = 15.5, 20.0  # °C, as daily means
_LAG_DAYS = 42


@dataclass(frozen=True, eq=False)
class Features:
    daily: Mapping[str, Floats]
    swing: Floats  # (days, 24): each hour's temperature above its day's mean

    def __len__(self) -> int:
        return len(self.swing)

    def matrix(self, names: Sequence[str]) -> Floats:
        return np.column_stack([self.daily[name] for name in names])


def feature_names(climate: Climate) -> tuple[str, ...]:
    derived = (*LAGGED, *DEGREES) if TEMPERATURE in climate.names else ()
    return (*climate.names, *derived, *CALENDAR, *WEEKDAYS)


def features_of(table: Table, days: Days, climate: Climate, holidays: Ints) -> Features:
    daily = dict(zip(climate.names, climate.weather_of(table, days).T, strict=True))
    daily |= calendar(days.numbers, holidays)
    daily |= {name: (daily["weekday"] == day) * 1.0 for day, name in enumerate(WEEKDAYS)}
    if TEMPERATURE not in daily:
        return Features(daily, np.zeros((len(days.numbers), HOURS)))
    temperature = daily[TEMPERATURE]
    for name, half_life in LAGGED.items():
        weights = 0.5 ** (np.arange(_LAG_DAYS) / half_life)
        sums = [np.convolve(each, weights) for each in (temperature, np.ones(len(temperature)))]
        daily[name] = (sums[0] / sums[1])[: len(temperature)]
    degrees = (_HEATING_BELOW - temperature, temperature - _COOLING_ABOVE)
    daily |= dict(zip(DEGREES, np.maximum(degrees, 0), strict=True))
    hours = days.fold(table[TEMPERATURE])
    swing = fill(hours - known_mean(hours, 1, HOURS // 2)[:, None], 0.0)
    return Features(daily, np.clip(swing, -15, 15))
