"""Weather forecasts, hourly or with only highs and lows, on the grid of quarter hours."""

import numpy as np

from ..arrays import Floats
from ..clock import HOUR

# Local hours at which a day is usually coldest and warmest.
COLDEST_HOUR = 6
WARMEST_HOUR = 15
_REACH_SECONDS = HOUR


def between_points(times: Floats, values: Floats, targets: Floats) -> Floats:
    """Straight lines through the known values at rising times; NaN from an hour outside them."""
    known = ~np.isnan(values)
    if not known.any():
        return np.full(len(targets), np.nan)
    times, values = times[known], values[known]
    inside = (targets >= times[0] - _REACH_SECONDS) & (targets < times[-1] + _REACH_SECONDS)
    return np.where(inside, np.interp(targets, times, values), np.nan)


def between_extremes(times: Floats, values: Floats, targets: Floats) -> Floats:
    """Half a cosine wave from each high or low to the next, at rising times.

    Before the first and after the last, the neighbouring day's extreme is taken to repeat.
    """
    known = ~np.isnan(values)
    times, values = times[known], values[known]
    if len(times) < 2:
        return between_points(times, values, targets)
    times = np.r_[min(times[1] - 24 * HOUR, times[0] - HOUR), times, times[-1] + 9 * HOUR]
    values = np.r_[values[1], values, (values[-2] + values[-1]) / 2]
    position = np.interp(targets, times, np.arange(len(times)), left=np.nan, right=np.nan)
    whole = np.floor(position)
    eased = whole + (1 - np.cos(np.pi * (position - whole))) / 2
    wave: Floats = np.interp(eased, np.arange(len(times)), values)
    return wave
