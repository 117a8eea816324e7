"""A virtual sensor's inputs, and how a missing one is filled from the past and its family."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..table import Table
from .channels import ESTIMATED, FLAGS, Channel
from .scales import to_scale

MAX_INPUTS = 64
_FADE_HOURS = 48.0  # how long an input's last deviation from its family is believed
_FLAG_FADE_HOURS = 2.0
_CALM_SPREADS = 3.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Inputs:
    """The columns that one model reads. Each array has an entry for each."""

    names: tuple[str, ...]
    channels: tuple[Channel, ...]
    weights: Floats  # within a family they sum to 1
    means: Floats
    spreads: Floats  # standard deviation from the family's mean
    swings: Floats  # standard deviation

    def __post_init__(self) -> None:
        shape = (len(self.names),)
        arrays = (self.weights, self.means, self.spreads, self.swings)
        if not (
            0 < len(self.names) == len(self.channels) <= MAX_INPUTS
            and all(each.shape == shape and np.all(np.abs(each) < 1e15) for each in arrays)
            and np.all(self.weights > 0)
        ):
            raise InputError("a virtual sensor's inputs are damaged; train it again")

    @cached_property
    def families(self) -> list[Ints]:
        """The places of each family's members."""
        keys = [channel.family for channel in self.channels]
        return [np.flatnonzero([each == key for each in keys]) for key in dict.fromkeys(keys)]

    def baseline(self, target: Channel) -> Floats:
        """The weights of the mean that the target is compared with: that of its own family."""
        return self.weights * [channel.family == target.family for channel in self.channels]

    def read(self, table: Table) -> Floats:
        """(rows, inputs), each on its scale."""
        pairs = zip(self.names, self.channels, strict=True)
        return np.column_stack([to_scale(table[name], each.quantity) for name, each in pairs])

    def filled(self, values: Floats) -> Floats:
        """Fill each gap from its own row and earlier ones.

        A missing input moves with the rest of its family. Its own last deviation from them, and
        theirs from the usual once all are missing, fade.
        """
        if not np.isnan(values).any():
            return values
        anomalies = values - self.means
        for places in self.families:
            is_flag = self.channels[places[0]].quantity in FLAGS
            fade = _FLAG_FADE_HOURS if is_flag else _FADE_HOURS
            anomalies[:, places] = _filled_family(anomalies[:, places], self.weights[places], fade)
        return anomalies + self.means

    def calmed(self, filled: Floats, target: Channel) -> Floats:
        """Damp what happens in one other room alone: a shower, an open window, a failing sensor."""
        calm = filled.copy()
        for places in self.families:
            if len(places) < 3 or self.channels[places[0]].quantity not in ESTIMATED:
                continue
            anomalies, variances = (filled - self.means)[:, places], self.spreads[places] ** 2
            reach = _CALM_SPREADS * np.sqrt((variances + variances.mean()) / 2) + 1e-9
            centre = np.median(anomalies, axis=1, keepdims=True)
            for _ in range(3):
                say = self.weights[places] / (1 + ((anomalies - centre) / reach) ** 2)
                centre = np.average(anomalies, axis=1, weights=say, keepdims=True)
            damped = centre + reach * np.tanh((anomalies - centre) / reach)
            elsewhere = [self.channels[place].room != target.room for place in places]
            calm[:, places] += (damped - anomalies) * elsewhere
        return calm

    def doubt(self, missing: Bools, gains: Floats) -> Floats:
        """The variance that missing inputs add to an estimate that moves with each by `gains`."""
        variance = np.zeros(len(missing))
        for places in self.families:
            some = missing[:, places] @ (gains * self.spreads)[places] ** 2
            variance += np.where(
                missing[:, places].all(axis=1),
                (gains * self.swings)[places].sum() ** 2 + some,
                some,
            )
        return variance


def latest_row(present: Bools) -> Ints:
    """For each row, the last one so far in which a value is present, or -1."""
    rows = np.arange(len(present)).reshape(-1, *[1] * (present.ndim - 1))
    return np.maximum.accumulate(np.where(present, rows, -1))


def _filled_family(anomalies: Floats, weights: Floats, fade_hours: float) -> Floats:
    present = ~np.isnan(anomalies)
    if present.all():
        return anomalies
    # Only steps between readings count, so the common path does not jump when a member drops out.
    steps = np.diff(anomalies, axis=0, prepend=np.nan)
    path = np.cumsum(_mean_of_present(steps, weights))[:, None]
    level = _mean_of_present(anomalies, weights)[:, None]
    last = latest_row(present)
    moved_on = np.take_along_axis(anomalies - path, last, axis=0) + path
    trust = np.exp((last - np.arange(len(last))[:, None]) / fade_hours)
    return np.where(last < 0, level, trust * moved_on + (1 - trust) * level)


def _mean_of_present(values: Floats, weights: Floats) -> Floats:
    """The weighted mean of each row, or 0 for an empty one."""
    missing = np.isnan(values)
    mean: Floats = np.where(missing, 0, values) @ weights / np.maximum(~missing @ weights, 1e-12)
    return mean
