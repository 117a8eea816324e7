"""Values that each hold for a while, and their places on an even grid."""

from dataclasses import dataclass, replace

import numpy as np

from smart_climate_engine.arrays import Floats
from smart_climate_engine.clock import HOUR, STEP
from smart_climate_engine.errors import InputError

from .units import Unit


@dataclass(frozen=True, kw_only=True, eq=False)
class Series:
    """`values[i]` holds from `starts[i]` until `ends[i]`. Nothing is known outside those spans."""

    starts: Floats
    ends: Floats
    values: Floats
    unit: Unit | None = None  # that the file itself states
    sampled: bool = False  # read at even intervals, rather than written at each change

    def with_values(self, values: Floats) -> "Series":
        return replace(self, values=values)

    def stated_unit(self, given: Unit | None) -> Unit | None:
        """The file's own unit or the one that a user gives, which must not disagree."""
        if self.unit and given and self.unit != given:
            raise InputError(f"the table says {self.unit.name}, not {given.name}; correct one")
        return self.unit or given

    def in_engine_units(self) -> "Series":
        return (
            replace(self, values=self.unit.to_engine(self.values), unit=None) if self.unit else self
        )

    def at(self, times: Floats) -> Floats:
        latest = np.searchsorted(self.starts, times, side="right")
        held = times < np.r_[-np.inf, self.ends][latest]
        return np.where(held, np.r_[np.nan, self.values][latest], np.nan)

    def smoothly_at(self, times: Floats) -> Floats:
        """Like `at`, but on a line between neighbouring samples too far apart to be held."""
        if not self.sampled or np.median(self.ends - self.starts) <= STEP:
            return self.at(times)
        joined = np.r_[self.ends[:-1] == self.starts[1:], False]
        slopes = np.r_[np.diff(self.values) / np.diff(self.starts), 0]
        slope = self.with_values(np.nan_to_num(np.where(joined, slopes, 0))).at(times)
        return self.at(times) + slope * (times - self.with_values(self.starts).at(times))

    def means(self, edges: Floats, least_share: float = 0.0) -> Floats:
        """The mean between each edge and the next, where more than that share of it is known."""
        cuts = np.unique(np.clip(np.r_[edges, self.starts, self.ends], edges[0], edges[-1]))
        values, row = self.at(cuts[:-1]), np.searchsorted(edges, cuts[:-1], side="right") - 1
        shares = np.where(np.isnan(values), 0, np.diff(cuts) / np.diff(edges)[row])
        known = np.bincount(row, shares, len(edges) - 1)
        total = np.bincount(row, shares * np.nan_to_num(values), len(edges) - 1)
        return np.asarray(total / np.where(known > least_share, known, np.nan))

    @property
    def counts_up(self) -> bool:
        """Whether this is a meter's reading, which falls only when it is reset."""
        changes = np.diff(self.values[~np.isnan(self.values)])
        return bool(np.sum(changes > 0) > 8 * np.sum(changes < 0))


def merged(parts: list[Series]) -> Series:
    """One series from several files. Where they overlap, the latest value holds."""
    starts, last = np.unique(np.concatenate([p.starts for p in parts])[::-1], return_index=True)
    ends = np.concatenate([part.ends for part in parts])[::-1][last]
    return Series(
        starts=starts,
        ends=np.minimum(ends, np.r_[starts[1:], np.inf]),
        values=np.concatenate([part.values for part in parts])[::-1][last],
        sampled=all(part.sampled for part in parts),
    )


def usual_interval(times: Floats) -> float | None:
    """The time between sorted, distinct rows, or None if they were written at each change."""
    gaps = np.diff(times)
    if not len(gaps):
        return HOUR
    usual = float(np.quantile(gaps, 0.5, method="lower"))
    repeats = np.abs(np.diff(gaps)) <= 0.2 * gaps[1:]
    whole = np.abs(gaps / usual - np.round(gaps / usual).clip(1)) <= 0.05
    return usual if whole.mean() > 0.9 or (len(repeats) and repeats.mean() > 0.6) else None


def ends_of_samples(times: Floats, usual: float) -> Floats:
    """A sample holds until the next, unless rows are missing in between: a gap stays a gap."""
    gaps = np.r_[np.diff(times), np.inf]
    # A file may change its interval, as when older rows are hourly.
    nearby = np.lib.stride_tricks.sliding_window_view(
        np.pad(gaps[:-1], (3, 4), constant_values=usual), 7
    )
    expected = np.minimum(np.median(nearby, axis=1), max(usual, HOUR))
    changeover = np.isclose(gaps, np.r_[np.nan, gaps[:-1]]) & (gaps <= HOUR)
    return np.where((gaps < 1.5 * expected) | changeover, np.r_[times[1:], 0], times + expected)
