"""What the models see. Every feature of a row comes from that row and earlier ones."""

import numpy as np

from ..arrays import Floats
from ..clock import hour_of_day, weekday
from .channels import FLAGS, OUTDOORS, Channel
from .inputs import Inputs
from .scales import resolution

SMOOTHING_HOURS = (1.0, 4.0, 12.0)
LAGS = 4  # the trees see this hour and the three before it
_DAY_WAVES = np.arange(1, 6)
_WEEKEND_WAVES = np.arange(1, 4)
# How large each clock feature's effect is expected to be, in the order of `clock_features`.
_CLOCK_PRIOR = np.r_[
    np.tile(0.5 / _DAY_WAVES**0.5, 2), np.tile(0.25 / _WEEKEND_WAVES**0.5, 2), 0.25
]


def exponential_mean(values: Floats, hours: float) -> Floats:
    """A running mean down the rows that forgets with a time constant of `hours`."""
    keep, shift = np.exp(-1 / hours), 1
    total = (values - values[:1]) * (1 - keep)
    # Each pass doubles the stretch of the past that is summed.
    while keep**shift > 1e-8 and shift < len(values):
        total[shift:] += keep**shift * total[:-shift]
        shift *= 2
    mean: Floats = total + values[:1]
    return mean


def clock_features(local: Floats) -> Floats:
    """The day's rhythm, and how the weekend's differs."""
    angle = hour_of_day(local)[:, None] * (2 * np.pi / 24)
    weekend = (weekday(local) >= 5)[:, None] - 2 / 7
    daily, weekly = angle * _DAY_WAVES, angle * _WEEKEND_WAVES
    return np.hstack(
        [np.sin(daily), np.cos(daily), np.sin(weekly) * weekend, np.cos(weekly) * weekend, weekend]
    )


def feature_count(inputs: Inputs) -> int:
    return len(mixing(inputs).T) * (1 + len(SMOOTHING_HOURS)) + len(_CLOCK_PRIOR)


def mixing(inputs: Inputs) -> Floats:
    """(inputs, signals): each family's mean, then each member's deviation from that mean."""
    members, signals = np.eye(len(inputs.names)), []
    for places in inputs.families:
        mean = members[:, places] @ inputs.weights[places]
        signals.append(mean[:, None])
        if len(places) > 1:
            signals.append(members[:, places] - mean[:, None])
    return np.hstack(signals)


def linear_features(inputs: Inputs, filled: Floats, clock: Floats) -> Floats:
    """The signals, how far each one's recent means lie from it, and the clock."""
    signals = filled @ mixing(inputs)
    trends = [exponential_mean(signals, hours) - signals for hours in SMOOTHING_HOURS]
    return np.hstack([signals, *trends, clock])


def prior_sizes(target: Channel, inputs: Inputs, features: Floats) -> Floats:
    """How large each weight is expected to be before any data: the inverse of its penalty."""
    clock = len(_CLOCK_PRIOR)
    spread = features.std(axis=0)
    sizes = spread[:-clock].reshape(1 + len(SMOOTHING_HOURS), -1)
    prior, first = np.empty_like(sizes), 0
    for places in inputs.families:
        channel = inputs.channels[places[0]]
        floor = resolution(channel.quantity)
        level, trend, member = _expected_effects(target, [inputs.channels[i] for i in places])
        prior[:, first] = np.r_[level, [trend] * len(SMOOTHING_HOURS)]
        prior[:, first] /= np.maximum(sizes[:, first], floor)
        first += 1
        if len(places) > 1:
            own = slice(first, first + len(places))
            typical = max(np.sqrt(np.mean(sizes[0, own] ** 2)), floor)
            prior[:, own] = member * np.sqrt(inputs.weights[places] * len(places)) / typical
            first += len(places)
    return np.append(prior, _CLOCK_PRIOR / np.maximum(spread[-clock:], 0.2))


def _expected_effects(target: Channel, family: list[Channel]) -> tuple[float, float, float]:
    """For a family's mean, its trends and its members' deviations, per standard deviation."""
    if family[0].family == target.family:
        return 0.5, 1.2, 0.5
    if family[0].room == OUTDOORS:
        return 0.6, 0.15, 0.3
    if family[0].quantity in FLAGS:
        return 1.5, 1.5, 0.5
    if any(channel.room == target.room for channel in family):
        return 0.6, 0.3, 0.6
    return 0.2, 0.1, 0.3


def lagged_features(values: Floats, local: Floats) -> Floats:
    """The paper's features: the last hours of each input, and the time of day."""
    rows = np.maximum(np.arange(len(values))[:, None] - np.arange(LAGS), 0)
    return np.column_stack([values[rows].reshape(len(values), -1), hour_of_day(local)])
