"""How much warmer a thermostat's own thermometer reads than the room's."""

import math
from dataclasses import dataclass

from ..clock import HOUR

MAX_SKEW = 5.0  # K; also how far a failing room sensor can mislead a thermostat
_AGREEMENT = 0.5  # K; two good thermometers in one room differ by this much
_NONSENSE = 12.0  # K; some devices report 0 until their first measurement
_TIME_CONSTANT = 1.5 * HOUR
_LONGEST_SAMPLE = HOUR / 2
_PAUSE = HOUR  # each change of the offset costs a command


@dataclass(frozen=True, kw_only=True)
class Skew:
    mean: float
    sampled_at: float
    offset: float  # K added to setpoints: the mean in the device's steps, changed seldom
    changed_at: float


def learn_skew(skew: Skew | None, now: float, difference: float, step: float) -> Skew | None:
    """Take in one difference between the device's thermometer and the room's."""
    if abs(difference) > _NONSENSE:
        return skew
    difference = min(max(difference, -MAX_SKEW), MAX_SKEW)
    step = max(step, _AGREEMENT)
    if skew is None:
        return Skew(
            mean=difference, sampled_at=now, offset=_in_steps(difference, step), changed_at=now
        )
    seconds = min(max(now - skew.sampled_at, 0), _LONGEST_SAMPLE)
    mean = difference + (skew.mean - difference) * math.exp(-seconds / _TIME_CONSTANT)
    offset = _in_steps(mean, step)
    drifted = offset != skew.offset and abs(mean - skew.offset) > 0.75 * step
    if drifted and abs(now - skew.changed_at) >= _PAUSE:
        return Skew(mean=mean, sampled_at=now, offset=offset, changed_at=now)
    return Skew(mean=mean, sampled_at=now, offset=skew.offset, changed_at=skew.changed_at)


def _in_steps(difference: float, step: float) -> float:
    if abs(difference) <= _AGREEMENT:
        return 0.0
    return min(max(round(difference / step) * step, -MAX_SKEW), MAX_SKEW)
