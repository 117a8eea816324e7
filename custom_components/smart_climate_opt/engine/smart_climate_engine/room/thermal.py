"""The room's heat balance: air, a quick and a slow mass, lagging emitters and their thermostats.

Every function takes floats or arrays, so fitting, estimating and planning share one arithmetic.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..air import HEAT_CAPACITY
from ..clock import STEPS_PER_HOUR
from .fitting import Parameters, Prior
from .plant import Plant
from .size import Size
from .ventilation import DOOR_M3_PER_H, WINDOW_M3_PER_H

_PARTITION_U = 1.7  # W/m²K of a light inner wall
_GLAZING_U, _GLAZING_G = 1.6, 0.5


def fabric_priors(size: Size) -> dict[str, Prior]:
    """Conductances are W/K, capacities Wh/K and gains W."""
    floor, glass = size.floor_m2, size.window_m2
    return {
        "air_capacity": Prior(4, 0.8, 60, 0.7).scaled(floor),  # with the light furnishings
        "quick_conductance": Prior(3.5, 0.1, 40, 0.7).scaled(floor),
        "quick_hours": Prior(2, 0.4, 8, 0.6),
        "slow_conductance": Prior(3, 0.1, 30, 0.7).scaled(floor),
        "slow_hours": Prior(24, 8, 150, 0.6),
        "outdoor_conductance": Prior(1, 0.1, 10, 0.5).scaled(
            _GLAZING_U * glass + 0.4 * HEAT_CAPACITY * size.volume_m3
        ),
        "wall_conductance": Prior(0.5, 0.02, 6, 0.8).scaled(size.wall_m2),
        # The hall's temperature hardly varies, so data says little about this one.
        "hall_conductance": Prior(_PARTITION_U, 0.3, 5, 0.15).scaled(size.wall_m2),
        "window_conductance": Prior(HEAT_CAPACITY * WINDOW_M3_PER_H, 5, 3000, 0.9),
        "door_conductance": Prior(HEAT_CAPACITY * DOOR_M3_PER_H, 4, 300, 0.6),
        "sun_aperture": Prior(_GLAZING_G, 0.03, 4, 0.7).scaled(glass),
        "sun_to_air": Prior(0.2, 0.02, 0.8, 0.6),
        "sun_to_quick": Prior(0.5, 0.05, 0.95, 0.4),  # of the rest
        "blind_shading": Prior(0.55, 0.15, 0.95, 0.3),  # EN 14501: 0.3 inside to 0.9 outside
        "blind_insulation": Prior(0.15 * _GLAZING_U, 0.04, 1.5, 0.5).scaled(glass),
        "people_gain": Prior(150, 10, 1500, 0.7),
        "steady_gain": Prior(1, -15, 20, 2).scaled(floor),
    }


class Surroundings(NamedTuple):
    """What acts on the room during a step. Shares run from 0 to 1."""

    outdoor: Any
    hall: Any
    sun: Any  # W/m² on the window
    blind: Any  # open share
    window: Any  # open share, times the draught
    door: Any
    people: Any
    lamp_w: Any


class Forcing(NamedTuple):
    """The air gains `drive - conductance * air` W; the masses get their parts in W."""

    drive: Any
    conductance: Any
    quick: Any
    slow: Any


class Call(NamedTuple):
    """What a plant is asked to do during a step."""

    capacity: Any  # W, negative for cooling
    load: Any  # share of the capacity; NaN leaves it to the thermostat
    setpoint: Any = 0.0
    running: Any = 1.0  # the largest load that the thermostat can take


class State(NamedTuple):
    air: Any
    quick: Any
    slow: Any
    emitted: tuple[Any, ...]  # W reaching the air from each plant
    reset: tuple[Any, ...]  # W that each thermostat's integral action holds


def sunshine(parameters: Parameters, sun: Any, blind: Any) -> tuple[Any, Any, Any]:
    """The sun's W into the air, the quick mass and the slow mass."""
    gain = parameters["sun_aperture"] * sun * (1 - parameters["blind_shading"] * (1 - blind))
    stored = gain * (1 - parameters["sun_to_air"])
    quick = stored * parameters["sun_to_quick"]
    return gain - stored, quick, stored - quick


def forcing(parameters: Parameters, around: Surroundings) -> Forcing:
    p = parameters
    outdoor = p["outdoor_conductance"] + p["blind_insulation"] * around.blind
    outdoor = outdoor + p["window_conductance"] * around.window
    hall = p["hall_conductance"] + p["door_conductance"] * around.door
    to_air, to_quick, to_slow = sunshine(p, around.sun, around.blind)
    gains = p["steady_gain"] + p["people_gain"] * around.people + around.lamp_w + to_air
    return Forcing(
        outdoor * around.outdoor + hall * around.hall + gains,
        outdoor + hall,
        to_quick,
        to_slow + p["wall_conductance"] * around.outdoor,
    )


def step_share(hours: Any) -> Any:
    """How much of a first-order lag's gap closes within a step."""
    return -np.expm1(-1 / (STEPS_PER_HOUR * hours))


class Dynamics:
    """Steps a room with given parameters through time, by implicit Euler."""

    def __init__(self, parameters: Parameters, plants: Sequence[Plant]) -> None:
        p = self.parameters = parameters
        self.inertia = p["air_capacity"] * STEPS_PER_HOUR
        self.quick_share, self.slow_share = (step_share(p[f"{m}_hours"]) for m in ("quick", "slow"))
        self.emitter_shares = [step_share(p[f"{plant.kind}_lag_hours"]) for plant in plants]
        self.reset_shares = [step_share(p[f"{plant.kind}_reset_hours"]) for plant in plants]
        self.bands = [p[f"{plant.kind}_band_k"] for plant in plants]
        self._stiffness = self.inertia + p["quick_conductance"] + p["slow_conductance"]

    def rise(self, conductance: Any) -> Any:
        """K that a W adds to the air within one step."""
        return 1 / (self._stiffness + conductance)

    def mass_targets(self, air: Any, force: Forcing) -> tuple[Any, Any]:
        """The temperatures that the two masses move toward."""
        p = self.parameters
        quick = air + force.quick / p["quick_conductance"]
        slow = p["slow_conductance"] * air + force.slow
        return quick, slow / (p["slow_conductance"] + p["wall_conductance"])

    def at_rest(self, air: float, force: Forcing) -> State:
        idle = (0.0,) * len(self.bands)
        return State(air, air, self.mass_targets(air, force)[1], idle, idle)

    def coast(self, state: State, force: Forcing) -> Any:
        """The air after a step in which no plant runs."""
        p = self.parameters
        gain = self.inertia * state.air + force.drive
        gain = gain + p["quick_conductance"] * state.quick + p["slow_conductance"] * state.slow
        for share, emitted in zip(self.emitter_shares, state.emitted, strict=True):
            gain = gain + (1 - share) * emitted
        return gain * self.rise(force.conductance)

    def advance(
        self, state: State, force: Forcing, calls: Sequence[Call]
    ) -> tuple[State, list[Any]]:
        """The next state, and the W that each plant produced."""
        air, rise = self.coast(state, force), self.rise(force.conductance)
        heats, emitted, reset = [], [], []
        for i, call in enumerate(calls):
            share, load = self.emitter_shares[i], call.load
            if np.isnan(load).any():
                # A PI thermostat, solved together with the air that it warms.
                gap = call.setpoint - air + self.bands[i] * state.reset[i] / abs(call.capacity)
                wanted = gap / (
                    np.sign(call.capacity) * self.bands[i] + rise * share * call.capacity
                )
                load = np.where(
                    np.isnan(load), np.minimum(np.maximum(wanted, 0), call.running), load
                )
            heats.append(heat := load * call.capacity)
            air = air + rise * share * heat
            emitted.append(state.emitted[i] + share * (heat - state.emitted[i]))
            reset.append(state.reset[i] + self.reset_shares[i] * (heat - state.reset[i]))
        to_quick, to_slow = self.mass_targets(air, force)
        quick = state.quick + self.quick_share * (to_quick - state.quick)
        slow = state.slow + self.slow_share * (to_slow - state.slow)
        return State(air, quick, slow, tuple(emitted), tuple(reset)), heats
