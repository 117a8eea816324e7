"""What is wanted at each time of day: the mean over the occupants who have a wish then."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from ..clock import between_hours
from .spec import Comfort


class Wanted(NamedTuple):
    temperature_min: Floats
    temperature_max: Floats
    illuminance_min: Floats


def wanted_at(comfort: Comfort, hours: Floats) -> Wanted:
    """An occupant counts once; where their rows overlap, the later one holds."""
    own = np.array([comfort.temperature_min, comfort.temperature_max, comfort.illuminance_min])
    wishes: dict[str | int, Floats] = {}
    for row, wish in enumerate(comfort.preferences):
        lux = comfort.illuminance_min if wish.illuminance_min is None else wish.illuminance_min
        values = wishes.setdefault(wish.occupant or row, np.full((len(hours), 3), np.nan))
        applies = between_hours(hours, wish.from_hour, wish.to_hour)
        values[applies] = wish.temperature_min, wish.temperature_max, lux
    stacked = np.array(list(wishes.values())).reshape(-1, len(hours), 3)
    voters = (~np.isnan(stacked)).sum(axis=0)
    return Wanted(*np.where(voters, np.nansum(stacked, axis=0) / np.maximum(voters, 1), own).T)


def asleep_at(comfort: Comfort, hours: Floats) -> Bools:
    if comfort.sleep is None or comfort.sleep[0] == comfort.sleep[1]:
        return np.zeros(len(hours), dtype=bool)
    return between_hours(hours, *comfort.sleep)
