"""How good the air has been, to be shown beside the savings: airing less would raise those."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..clock import STEPS_PER_DAY
from ..room.spec import RoomSpec
from ..table import Table

_ROWS = 7 * STEPS_PER_DAY


class AirQuality(NamedTuple):
    mean_co2: float  # ppm
    stale_share: float  # of the time, above the room's limit


def air_quality(rooms: Iterable[tuple[RoomSpec, Table]]) -> AirQuality | None:
    """Over the last week of the logs, while rooms were not known to be empty."""
    values, stale = [np.empty(0)], 0
    for spec, log in rooms:
        week = log.tail(_ROWS)
        co2 = week["co2"][(week["occupied"] != 0) & ~np.isnan(week["co2"])]
        values.append(co2)
        stale += int(np.count_nonzero(co2 > spec.comfort.co2_max))
    measured = np.concatenate(values)
    return AirQuality(float(measured.mean()), stale / len(measured)) if len(measured) else None
