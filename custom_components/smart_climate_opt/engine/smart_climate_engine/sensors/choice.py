"""Choosing each virtual sensor's inputs. Their number is bounded, so fitting time is linear."""

from collections.abc import Collection

import numpy as np

from ..arrays import Bools, Floats, fill
from ..clock import local_seconds
from .channels import FLAGS, OUTDOORS, Channel, Quantity, resting_below
from .features import clock_features, exponential_mean
from .inputs import MAX_INPUTS, Inputs
from .model import SensorHistory
from .scales import resolution, to_scale

MAX_HOURS = 2 * 365 * 24
_PEERS = 8  # rooms that measure the same quantity
_OTHERS = 4  # for each other quantity
_SAME_FLOOR = 4.0  # how much more a room on the same floor counts
_SAME_ROOM = 16.0
_FLAT_HOURS = 24  # no working sensor in a room shows one value for so long
_OWN_INPUT_HOURS = 7 * 24


class Building:
    """A history made ready once for the fits of all its sensors."""

    def __init__(self, history: SensorHistory) -> None:
        table = history.table.tail(MAX_HOURS)
        self.names = list(history.channels)
        self.channels = list(history.channels.values())
        self.times = table.times
        self.clock = clock_features(local_seconds(self.times, history.time_zone))
        self.values = np.empty((len(table), len(self.names)), order="F")
        for place, (name, channel) in enumerate(history.channels.items()):
            self.values[:, place] = to_scale(_unfrozen(table[name], channel), channel.quantity)
        self.present = ~np.isnan(self.values)
        self._distances = _distances(self.values)

    def training_rows(self, place: int) -> slice:
        """The stretch to learn from. The room's own signals are worth more than older hours."""
        measured = np.flatnonzero(self.present[:, place])
        first, room = measured[0], self.channels[place].room
        for other, channel in enumerate(self.channels):
            if channel.room == room and channel.quantity in (*FLAGS, Quantity.DEVICE_TEMPERATURE):
                both = measured[self.present[measured, other]]
                first = max(first, both[0]) if len(both) >= _OWN_INPUT_HOURS else first
        return slice(first, measured[-1] + 1)

    def choose(
        self, place: int, rows: slice, recency: Floats, retired: Collection[str]
    ) -> tuple[Inputs, Floats] | None:
        """The inputs for one column, and their values in `rows`."""
        target = self.channels[place]
        coverage = recency @ self.present[rows] / recency.sum()
        usable = [
            other
            for other, channel in enumerate(self.channels)
            if other != place
            and coverage[other] >= 0.5
            and self.names[other] not in retired
            and _may_serve(channel, target)
        ]
        chosen = self._weigh(place, usable)
        if not chosen:
            return None
        values = self.values[rows][:, list(chosen)]
        return self._describe(chosen, values), values

    def _weigh(self, place: int, usable: list[int]) -> dict[int, float]:
        """The nearest of each family, by how closely their rooms follow the target's."""
        target, least = self.channels[place], resolution(self.channels[place].quantity) ** 2
        families: dict[tuple[Quantity, bool], list[int]] = {target.family: []}
        for other in usable:
            families.setdefault(self.channels[other].family, []).append(other)
        closeness = {i: 1 / (self._distances[place, i] + least) for i in families[target.family]}
        by_room = {self.channels[i].room: value for i, value in closeness.items()}
        usual = float(np.mean(list(closeness.values()) or 1.0))
        chosen: dict[int, float] = {}
        for family, members in families.items():
            weights = {
                i: closeness.get(i, by_room.get(self.channels[i].room, usual))
                * _nearness(self.channels[i], target)
                for i in members
            }
            count = min(_PEERS if family == target.family else _OTHERS, MAX_INPUTS - len(chosen))
            if family[0] is Quantity.OTHER and family != target.family:
                # Unknown quantities share no unit, so only their correlation can rank them.
                weights = {i: self._correlation(place, i) for i in members}
            best = sorted(weights, key=weights.__getitem__, reverse=True)[:count]
            chosen |= {i: weights[i] / sum(weights[j] for j in best) for i in best}
        return chosen

    def _correlation(self, place: int, other: int) -> float:
        both = self.present[:, place] & self.present[:, other]
        return abs(pearson(self.values[both, place], self.values[both, other])) + 1e-6

    def _describe(self, chosen: dict[int, float], values: Floats) -> Inputs:
        channels = tuple(self.channels[i] for i in chosen)
        weights, means = np.array(list(chosen.values())), np.nanmean(values, axis=0)
        related = np.array([[one.family == two.family for two in channels] for one in channels])
        others = (related & ~np.eye(len(chosen), dtype=bool)) * weights[:, None]
        anomalies = fill(values - means, 0.0)
        from_others = anomalies - anomalies @ (others / np.maximum(others.sum(axis=0), 1e-12))
        return Inputs(
            names=tuple(self.names[i] for i in chosen),
            channels=channels,
            weights=weights,
            means=means,
            spreads=from_others.std(axis=0) * others.any(axis=0),
            swings=anomalies.std(axis=0),
        )


def pearson(first: Floats, second: Floats) -> float:
    """The correlation of two series, or 0 if one never moves."""
    size = first.std() * second.std()
    return float(np.mean((first - first.mean()) * (second - second.mean())) / size) if size else 0.0


def _may_serve(channel: Channel, target: Channel) -> bool:
    if channel.device is not None and channel.device == target.device:
        return False
    return channel.quantity not in FLAGS or channel.room in (target.room, "", OUTDOORS)


def _nearness(channel: Channel, target: Channel) -> float:
    if channel.room == target.room:
        return _SAME_ROOM
    return _SAME_FLOOR if channel.floor is not None and channel.floor == target.floor else 1.0


def _unfrozen(values: Floats, channel: Channel) -> Floats:
    """Blank long flat stretches, unless they are the rule and so show a coarse sensor."""
    if channel.quantity in FLAGS:
        return values
    run = np.cumsum(np.diff(values, prepend=np.nan) != 0)
    flat: Bools = (np.bincount(run)[run] >= _FLAT_HOURS) & (
        values > resting_below(channel.quantity)
    )
    return np.where(flat, np.nan, values) if flat.sum() < np.isfinite(values).sum() / 2 else values


def _distances(values: Floats) -> Floats:
    """The mean squared difference of every two columns, leaving out changes over days."""
    present = ~np.isnan(values)
    counted, known = present.astype(float), fill(values, 0.0)
    # The means start from an empty row, so a column's first value gives its first level.
    sums, counts = (exponential_mean(np.insert(x, 0, 0, axis=0), 48)[1:] for x in (known, counted))
    quick = (known - sums / np.maximum(counts, 1e-12)) * counted
    squares = (quick**2).T @ counted
    distances = (squares + squares.T - 2 * quick.T @ quick) / np.maximum(counted.T @ counted, 1)
    return np.asarray(np.maximum(distances, 0))
