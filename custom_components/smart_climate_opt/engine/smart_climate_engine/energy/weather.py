"""Daily aggregates of the weather, and the season's usual weather where there are none."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from ..table import Table
from .days import YEAR, Days, known_mean

TEMPERATURE = "outdoor_temperature"
_POINTS = 36
_USUAL_RANGE = (0.02, 0.98)
_HOURS_FOR_A_DAY = 12
_SEASON_DAYS = 15.0  # the usual weather is a mean over about twice this span
_ANOMALY_KEPT = 0.7  # of one day's departure from the usual, on the next


def aggregates(table: Table, days: Days, columns: list[str]) -> dict[str, Floats]:
    """Each column's daily mean, and its low and high if it varies within days."""
    found = {}
    for name in columns:
        grid = days.fold(table[name])
        mean = known_mean(grid, 1, _HOURS_FOR_A_DAY)
        found[name] = mean
        for suffix, extreme in (("_min", np.fmin), ("_max", np.fmax)):
            if name + suffix not in columns:
                found[name + suffix] = np.where(np.isnan(mean), np.nan, extreme.reduce(grid, 1))
    return found


@dataclass(frozen=True, kw_only=True, eq=False)
class Climate:
    """The aggregates that a model uses, and how they usually are."""

    names: tuple[str, ...]
    usual: Floats  # (points evenly spread over the year, names)
    covariance: Floats  # of the departures from the usual
    limits: Floats  # (2, names): what lies further out than these is taken to lie on them

    def __post_init__(self) -> None:
        size = len(self.names)
        shapes = (self.usual.shape, self.covariance.shape, self.limits.shape)
        finite = all(np.isfinite(each).all() for each in (self.usual, self.covariance, self.limits))
        if shapes != ((_POINTS, size), (size, size), (2, size)) or not finite:
            raise InputError("the energy model's usual weather is damaged; train again")

    @property
    def columns(self) -> tuple[str, ...]:
        """The aggregates, and the columns of which they are the low or the high."""
        sources = (name.removesuffix("_min").removesuffix("_max") for name in self.names)
        return tuple(dict.fromkeys((*self.names, *sources)))

    def usual_on(self, numbers: Ints) -> Floats:
        position = numbers % YEAR / YEAR * _POINTS
        before, share = position.astype(int), (position % 1)[:, None]
        usual: Floats = (1 - share) * self.usual[before] + share * self.usual[
            (before + 1) % _POINTS
        ]
        return usual

    def weather_of(self, table: Table, days: Days) -> Floats:
        """(days, names), with each gap filled from that day and earlier ones only."""
        columns = [name for name in self.columns if name in table.columns]
        found = aggregates(table, days, columns)
        given = np.full((len(days.numbers), len(self.names)), np.nan)
        for index, name in enumerate(self.names):
            given[:, index] = found.get(name, np.nan)
        usual = self.usual_on(days.numbers)
        return usual + self._complete(np.clip(given, *self.limits) - usual)

    def _complete(self, departures: Floats) -> Floats:
        """A gap follows the day's other aggregates, or else yesterday's departure as it fades."""
        missing = np.isnan(departures)
        blank = missing.all(1)
        for pattern in np.unique(missing[missing.any(1) & ~blank], axis=0):
            rows, known = (missing == pattern).all(1), ~pattern
            among = self.covariance[np.ix_(known, known)]
            among = among + np.diag(0.05 * np.diag(among) + 1e-9)
            slopes = np.linalg.lstsq(among, self.covariance[np.ix_(known, pattern)])[0]
            departures[np.ix_(rows, pattern)] = departures[np.ix_(rows, known)] @ slopes
        for day in np.flatnonzero(blank):
            departures[day] = _ANOMALY_KEPT * departures[day - 1] if day else 0.0
        return departures


def fit_climate(table: Table, days: Days, columns: list[str], metered: Ints) -> Climate:
    """Learn the aggregates that vary and are known on enough of the `metered` days."""
    found: dict[str, Floats] = {}
    enough = np.clip(len(metered) / 3, 7, YEAR / 2)
    for name, values in aggregates(table, days, columns).items():
        known = values[metered][~np.isnan(values[metered])]
        repeats = any(np.allclose(values, other, equal_nan=True) for other in found.values())
        if len(known) >= enough and np.ptp(np.quantile(known, _USUAL_RANGE)) > 1e-9 and not repeats:
            found[name] = values
    given = np.array(list(found.values())).reshape(len(found), len(days.numbers)).T
    size = len(found)
    low, high = np.nanquantile(given, _USUAL_RANGE, axis=0) if size else np.zeros((2, 0))
    limits = np.array([low - (high - low) / 2, high + (high - low) / 2])
    given = np.clip(given, *limits)
    apart = (days.numbers - YEAR * np.arange(_POINTS)[:, None] / _POINTS + YEAR / 2) % YEAR
    # The long tail gives a season that was never seen the mean of those that were.
    weights = np.exp(-0.5 * ((apart - YEAR / 2) / _SEASON_DAYS) ** 2) + 1e-4
    usual = weights @ np.nan_to_num(given) / (weights @ ~np.isnan(given))
    seasons = Climate(names=tuple(found), usual=usual, covariance=np.eye(size), limits=limits)
    departures = np.nan_to_num(given - seasons.usual_on(days.numbers))
    return replace(seasons, covariance=departures.T @ departures / len(departures))
