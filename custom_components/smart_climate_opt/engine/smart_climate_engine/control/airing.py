"""What opening the door or the window would do for the air, in money."""

from typing import NamedTuple

import numpy as np

from ..air import OUTDOOR_CO2, relative_humidity, vapour_pressure
from ..arrays import Floats, fill
from ..clock import STEPS_PER_HOUR
from ..room.model import Room
from ..room.occupancy import presence
from ..room.reading import Reading
from ..room.ventilation import air_changes, diluted, draught, staleness
from ..table import Table
from . import prices
from .future import Future, known

_RECENT_STEPS = 4
_DOUBT_PPM = 40.0
_DRY_ENOUGH = 55.0  # %: outdoor air below this at room temperature harms no room


class Airing(NamedTuple):
    """Money gained by opening, for as long as each would stay open."""

    door: float = 0.0
    window: float = 0.0
    overlap: float = 0.0
    drying: float = 0.0  # the window's part that is for humidity


def outdoor_humidity_inside(reading: Reading, air: float) -> float:
    """The relative humidity that outdoor air has at the room's temperature."""
    vapour = vapour_pressure(known(reading.outdoor_temperature), known(reading.outdoor_humidity))
    return float(relative_humidity(air, vapour))


def lets_in_damp(reading: Reading, air: float) -> bool:
    incoming = outdoor_humidity_inside(reading, air)
    return incoming > max(reading.humidity or 100, _DRY_ENOUGH)


def airing(
    room: Room,
    reading: Reading,
    log: Table,
    future: Future,
    air: float,
    lasts: tuple[Floats, Floats],
) -> Airing:
    """`lasts` is the chance, step by step, that the door and the window still stand as advised."""
    spec, p = room.spec, room.parameters
    flow = draught(air, future.outdoor[0])
    price = spec.weights.air * prices.STEP_HOURS
    incoming = outdoor_humidity_inside(reading, air)
    excess = known(reading.humidity) - spec.comfort.humidity_max
    removed = (known(reading.humidity) - incoming) * -np.expm1(-air_changes(p, flow, 0))
    drying = (
        price
        * prices.DAMP_HOUR
        * lasts[1].sum()
        * float(np.nan_to_num(np.clip(removed, 0, max(excess, 0))))
    )
    drying *= excess > 0

    ppm = float(staleness(spec, room.model.voc_limit, known(reading.co2), known(reading.voc)))
    if np.isnan(ppm):
        return Airing(window=drying, drying=drying)
    breath = p["breath"] / STEPS_PER_HOUR
    steps = np.arange(len(future.awake))
    added = (breath + (_recent_breath(room, log, breath) - breath) * 0.9**steps) * future.occupancy
    watched = np.minimum.accumulate(future.awake)
    # Rows: all shut, the door open, the window open, both open.
    changes = air_changes(p, np.c_[[0, 0, 1, 1]] * flow * watched, np.c_[[0, 1, 0, 1]])
    left = np.exp(-np.minimum(changes.cumsum(axis=1), 200))
    gained = diluted(OUTDOOR_CO2, changes, added) - OUTDOOR_CO2
    course = OUTDOOR_CO2 + left * (ppm - OUTDOOR_CO2 + (gained / left).cumsum(axis=1))
    stale = _DOUBT_PPM * np.logaddexp(0, (course - spec.comfort.co2_max) / _DOUBT_PPM)
    shut, door, window, both = price * prices.PPM_HOUR * stale * future.occupancy
    by_door, by_window = float(lasts[0] @ (shut - door)), float(lasts[1] @ (shut - window))
    overlap = by_window - float(lasts[1] @ (door - both))
    return Airing(by_door, by_window + drying, overlap, drying)


def _recent_breath(room: Room, log: Table, usual: float) -> float:
    """The ppm a step that those in the room now add: there may be more or fewer than usual."""
    log = log.tail(_RECENT_STEPS + 1)
    ppm = staleness(room.spec, room.model.voc_limit, log["co2"], log["voc"])
    changes = air_changes(room.parameters, fill(log["window_open"], 0), fill(log["door_open"], 0))[
        1:
    ]
    seen = (ppm[1:] - diluted(ppm[:-1], changes, 0)) * changes / -np.expm1(-changes)
    seen = seen[(fill(presence(log), 1)[1:] > 0.9) & ~np.isnan(seen)]
    return max(float(seen.sum() + usual) / (len(seen) + 1), 0.0)
