"""The log as the heat balance needs it, with a stand-in for each missing sensor."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, fill, hold_last
from ..clock import STEPS_PER_DAY
from ..table import Table
from .daylight import device_levels, logged_sky
from .fitting import Parameters
from .occupancy import presence
from .plant import Plant, load_share
from .spec import RoomSpec, SourceKind
from .thermal import Call, Surroundings
from .ventilation import draught

MILD_OUTDOORS = 10.0  # °C, where nothing at all tells
PLAUSIBLE_INDOORS = (-15.0, 55.0)
_SPIKE_K = 4.0
_WORKING_SHARE, _OVERSHOOT_ROWS = 0.1, 4
_USUAL_OVERSHOOT_K, _MOST_OVERSHOOT_K = 0.5, 4.0


def usual_hall(spec: RoomSpec) -> float:
    """The rest of the home where no thermometer tells; the steady gain makes up for the error."""
    return spec.comfort.temperature_min + 0.5


def bridged(values: Floats, stand_in: float) -> Floats:
    """Gaps closed by straight lines."""
    known = np.flatnonzero(~np.isnan(values))
    if not len(known):
        return np.full(len(values), stand_in)
    return np.asarray(np.interp(np.arange(len(values)), known, values[known]))


def over_step(values: Floats) -> Floats:
    """From values at the ends of the steps to their means over the steps."""
    return np.asarray((values + np.r_[values[:1], values[:-1]]) / 2)


def measured_air(log: Table) -> Floats:
    """The room's temperature without readings that no room can have."""
    air = log["temperature"]
    air = np.where((air > PLAUSIBLE_INDOORS[0]) & (air < PLAUSIBLE_INDOORS[1]), air, np.nan)
    up, down = np.diff(air, prepend=np.nan), -np.diff(air, append=np.nan)
    spike = (np.minimum(up, down) > _SPIKE_K) | (np.maximum(up, down) < -_SPIKE_K)
    return np.where(spike, np.nan, air)


def surroundings(spec: RoomSpec, parameters: Mapping[str, float], log: Table) -> Surroundings:
    sky, (lamp, blind) = logged_sky(spec, log), device_levels(log)
    daylight = sky.measured_lux(parameters, log["illuminance"], lamp, blind)
    outdoor = over_step(bridged(log["outdoor_temperature"], MILD_OUTDOORS))
    flow = draught(bridged(log["temperature"], usual_hall(spec)), outdoor)
    return Surroundings(
        outdoor=outdoor,
        hall=bridged(log["hall_temperature"], usual_hall(spec)),
        sun=over_step(sky.irradiance(parameters, daylight)),
        blind=blind / 100,
        window=fill(log["window_open"], 0) * flow,
        door=fill(log["door_open"], 0),
        people=fill(presence(log), 1),
        lamp_w=lamp / 100 * (spec.lamp.power_w if spec.lamp else 0),
    )


def cycles(log: Table, plant: Plant) -> bool:
    """Whether a plant holds its setpoint by going on and off, so that its run time is its load."""
    running = np.abs(log[f"{plant.kind}_action"]) > 0
    starts = np.count_nonzero(running[1:] & ~running[:-1])
    partial = np.count_nonzero(running & (np.abs(log[f"{plant.kind}_action"]) < 0.9))
    return bool(starts >= 6 and (running.sum() < 4 * starts or partial > 0.4 * running.sum()))


def overshoot(log: Table, plant: Plant) -> float:
    """K past its setpoint at which a thermostat has lately gone on working; negative in cooling.

    Without this, a setpoint just under the air would pass for idle while it heats all night.
    """
    log = log.tail(STEPS_PER_DAY)
    mode, setpoint = log[f"{plant.kind}_mode"], log[f"{plant.kind}_setpoint"]
    metered = (log["hvac_power"] > _WORKING_SHARE * plant.rated_w) * plant.is_electric
    working = fill(log[f"{plant.kind}_action"] * mode, metered.astype(float)) > _WORKING_SHARE
    settled = (np.diff(setpoint, prepend=np.nan) == 0) & (abs(mode) == 1) & (mode == mode[-1:])
    past = (mode * (log["temperature"] - setpoint))[working & settled]
    past = past[~np.isnan(past)][-_OVERSHOOT_ROWS:]
    if len(past) < _OVERSHOOT_ROWS or past.min() < _USUAL_OVERSHOOT_K:
        return 0.0
    return float(mode[-1] * min(past.mean(), _MOST_OVERSHOOT_K))


class PlantLog:
    """What one plant did: by the meter, else by its run time, else by its thermostat."""

    def __init__(self, plant: Plant, plants: Sequence[Plant], log: Table, *, cycling: bool) -> None:
        self.plant = plant
        action, mode = log[f"{plant.kind}_action"], log[f"{plant.kind}_mode"]
        told = np.sign(np.where(fill(action, 0) != 0, action, mode))
        usual = 1.0 if plant.can_heat else -1.0
        self.direction = fill(hold_last(np.where(told == 0, np.nan, told)), usual)
        self.running = np.abs(fill(action, mode))
        self.setpoint = log[f"{plant.kind}_setpoint"]
        self.drawn = np.where(self.running == 0, 0, _metered_share(plant, plants, log))
        by_run_time = ~np.isnan(action) & (cycling | np.isnan(self.setpoint))
        self.drawn = fill(self.drawn, np.where(by_run_time, self.running, np.nan))
        self.known = ~np.isnan(self.drawn) | ~np.isnan(self.setpoint + self.running)
        self.drawn = np.where(self.known, self.drawn, 0)

    def call(self, parameters: Parameters, outdoor: Floats, *, by_thermostat: bool = False) -> Call:
        """With `by_thermostat`, the load is left to the thermostat even where it is known."""
        capacity = self.direction * self.plant.capacity(parameters, self.direction, outdoor)
        load: Any = load_share(self.drawn, self.plant.part_load_gain(parameters))
        running = fill(self.running, 1)
        if by_thermostat:
            load = np.where(np.isnan(self.setpoint) | (running == 0), load, np.nan)
            running = np.ceil(running)
        return Call(capacity, load, fill(self.setpoint, 0), running)


def all_known(logs: Sequence[PlantLog], rows: int) -> Bools:
    """The rows in which every plant's doing is known."""
    return np.asarray(np.all([np.ones(rows, dtype=bool), *(log.known for log in logs)], axis=0))


def _metered_share(plant: Plant, plants: Sequence[Plant], log: Table) -> Floats:
    """The plant's part of the metered power, as a share of its rating."""
    if plant.kind is SourceKind.FUEL:
        return np.full(len(log), np.nan)
    weights = {
        other.kind: np.abs(fill(log[f"{other.kind}_action"], fill(log[f"{other.kind}_mode"], 1)))
        * other.rated_w
        + 1e-6
        for other in plants
        if other.kind is not SourceKind.FUEL
    }
    watts = log["hvac_power"] * weights[plant.kind] / sum(weights.values())
    return np.asarray(np.clip(watts / plant.rated_w, 0, 2))
