"""Air change through leaks, window and door, learnt from CO₂ or VOC."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..air import OUTDOOR_CO2
from ..arrays import Floats, fill
from ..clock import STEP, STEPS_PER_HOUR, hour_of_day, local_seconds
from ..table import Table
from .comfort import asleep_at
from .fitting import Parameters, Prior, fit, soften
from .occupancy import presence
from .size import Size
from .spec import RoomSpec

WINDOW_M3_PER_H, DOOR_M3_PER_H = 130.0, 110.0  # one-sided airing at a few kelvin's difference
_BREATH_PPM_M3_PER_H = 25_000  # one and a half resting adults
ASLEEP_BREATH = 0.75  # of that awake: 0.9 against 1.2 met
_VOC_LIMIT_FACTOR = 1.5  # of the room's median, where the user gave no limit
_ROWS_FOR_VOC_LIMIT = 48


def ventilation_priors(size: Size) -> dict[str, Prior]:
    """Air changes per hour, and the ppm per hour that the usual occupants add."""
    return {
        "leak_ach": Prior(0.4, 0.03, 4, 0.6),
        "window_ach": Prior(1, 0.1, 8, 0.6).scaled(WINDOW_M3_PER_H / size.volume_m3),
        "door_ach": Prior(1, 0.05, 6, 0.6).scaled(DOOR_M3_PER_H / size.volume_m3),
        "hall_excess": Prior(120, 10, 700, 0.8),  # ppm above outdoors, behind the door
        "breath": Prior(1, 0.1, 10, 0.7).scaled(_BREATH_PPM_M3_PER_H / size.volume_m3),
    }


def draught(indoor: Any, outdoor: Any) -> Any:
    """A window's flow relative to that at 10 K: the stack effect, on top of a light wind."""
    return np.sqrt(0.4 + 0.06 * np.abs(indoor - outdoor))


def air_changes(parameters: Parameters, window: Any, door: Any) -> Any:
    """Per step; `window` is the open share times the draught."""
    hourly = parameters["leak_ach"] + parameters["window_ach"] * window
    return (hourly + parameters["door_ach"] * door) / STEPS_PER_HOUR


def breathing(spec: RoomSpec, log: Table) -> Floats:
    """The people in each logged step, as a share of the usual ones awake."""
    hours = hour_of_day(local_seconds(log.times - STEP, spec.place.time_zone))
    rate = np.where(asleep_at(spec.comfort, hours), ASLEEP_BREATH, 1)
    return np.asarray(fill(presence(log), 1) * rate)


def from_hall(parameters: Parameters, door: Any) -> Any:
    """The ppm a step that come in by the door, as the air behind it is not fresh."""
    return parameters["door_ach"] * door / STEPS_PER_HOUR * parameters["hall_excess"]


def diluted(ppm: Any, changes: Any, added: Any) -> Any:
    """The concentration after a step with so many air changes and so many ppm added."""
    settled = OUTDOOR_CO2 + added / changes
    return settled + (ppm - settled) * np.exp(-changes)


def voc_limit(spec: RoomSpec, log: Table) -> float | None:
    """VOC sensors share no scale, so the default limit comes from the room's own readings."""
    if spec.comfort.voc_max is not None:
        return spec.comfort.voc_max
    seen = log["voc"][log["voc"] > 0]
    if len(seen) < _ROWS_FOR_VOC_LIMIT:
        return None
    return max(_VOC_LIMIT_FACTOR * float(np.median(seen)), float(np.quantile(seen, 0.75)))


def staleness(spec: RoomSpec, limit: float | None, co2: Any, voc: Any) -> Floats:
    """CO₂ in ppm or, without it, VOC on the same scale, so that both limits fall together."""
    scale = (spec.comfort.co2_max - OUTDOOR_CO2) / limit if limit else np.nan
    return fill(co2, OUTDOOR_CO2 + scale * voc)


def fit_ventilation(
    spec: RoomSpec, size: Size, log: Table, start: Mapping[str, float]
) -> dict[str, float]:
    ppm = staleness(spec, voc_limit(spec, log), log["co2"], log["voc"])
    rows = np.flatnonzero(~np.isnan(np.diff(ppm))) + 1
    flow = fill(draught(log["temperature"], log["outdoor_temperature"]), 1)
    window, door = (fill(log["window_open"], 0) * flow)[rows], fill(log["door_open"], 0)[rows]
    people = breathing(spec, log)[rows] / STEPS_PER_HOUR

    # Nothing tells how many people are in, so an empty room says most about its air change.
    usual_error = np.where(people > 0, 60, 25)

    def errors(parameters: Parameters) -> Floats:
        changes = air_changes(parameters, window, door)
        added = parameters["breath"] * people + from_hall(parameters, door)
        expected = diluted(ppm[rows - 1], changes, added)
        return soften((expected - ppm[rows]) / usual_error, 1.2)

    return fit(errors, ventilation_priors(size), start, rounds=10)
