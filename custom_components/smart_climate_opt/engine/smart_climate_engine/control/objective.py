"""The one objective, in money. The genetic algorithm, the check and the reasons all call it.

A scenario describes the next step by what each device would do. Its fields and an action's genes
are floats or arrays that broadcast against each other.
"""

from typing import Any, NamedTuple

import numpy as np

from ..room.plant import drawn_share
from . import prices
from .planner import outside

DRIFT_DOUBT_K = 0.25  # the error of `free`, against which a setpoint insures
_UNFELT_K = 0.02  # less than a thermometer resolves, and no reason for a command
_AMPLE_DAYLIGHT = 1.4
LIGHT_STEPS = 4  # for how long a lamp's level is expected to stand
_MOVED_BLIND_TRUST = 0.8  # the daylight behind another position is only a guess


class Action(NamedTuple):
    mode: Any
    setpoint: Any
    lamp: Any  # %
    blind: Any  # % open
    door: Any
    window: Any


class Scenario(NamedTuple):
    """W are heat unless named electric; values and prices are money, weights included."""

    # How things stand
    mode: Any
    setpoint: Any
    lamp: Any
    blind: Any
    door: Any
    window: Any
    # The air at the step's end
    free: Any  # °C if no plant runs and nothing moves
    rise: Any  # K per W straight into the air
    reach: Any  # K per W from the plant
    blind_w: Any  # gained by opening it
    door_w: Any
    window_w: Any
    band_min: Any
    band_max: Any
    floor: Any
    ceiling: Any
    comfort_price: Any  # per K outside the band
    edge_price: Any  # per K that the setpoint falls short of it
    # The leading plant, and the others behind it
    heat_w: Any
    cool_w: Any
    backup_w: Any
    backup_price: Any  # per W
    rated_w: Any
    part_load_gain: Any
    band_k: Any  # the thermostat's proportional band
    reset_w: Any  # what its integral action holds
    buy: Any
    sell: Any
    spare_w: Any
    # The plan
    planned_w: Any
    heat_value: Any  # per W from the plant
    stray_price: Any  # per W² off the plan
    later_mode: Any  # what it will ask for in an hour
    later_setpoint: Any
    blind_value: Any  # of having it open, for as long as it would stay so
    door_value: Any
    window_value: Any
    door_air: Any  # stale and damp air avoided by opening it
    window_air: Any
    both_air: Any  # what the two together avoid less than their sum
    # Light
    daylight: Any  # as shares of the wanted light: with the blind open
    lamp_light: Any  # and from the lamp at 100 %
    shut_transmittance: Any
    blind_curve: Any
    dark_price: Any
    lamp_price: Any  # at 100 %
    # The price of one change
    thermostat_change: Any
    lamp_change: Any
    blind_change: Any
    door_change: Any
    window_change: Any

    @property
    def present(self) -> Action:
        return Action(*self[: len(Action._fields)])


class Terms(NamedTuple):
    energy: Any
    temperature: Any
    light: Any
    air: Any
    changes: Any


def coasting(s: Scenario, action: Action) -> Any:
    """The air at the step's end if no plant runs."""
    gained = s.blind_w * (action.blind - s.blind) / 100 + s.door_w * (action.door - s.door)
    return s.free + s.rise * (gained + s.window_w * (action.window - s.window))


def _paused(s: Scenario, action: Action) -> Any:
    """Advice may be ignored, so only a window that is really open pauses the plant."""
    return s.window * action.window


def delivered(s: Scenario, action: Action, free: Any) -> Any:
    """The W, negative for cooling, that the thermostat would call for."""
    capacity = np.where(action.mode < 0, s.cool_w, s.heat_w) + 1e-3
    droop = s.band_k / capacity
    wanted = action.mode * (action.setpoint - free + droop * s.reset_w) / (droop + s.reach)
    most = (capacity + s.backup_w * (action.mode > 0)) * (1 - _paused(s, action))
    return action.mode * np.minimum(np.maximum(wanted, 0), most)


def setpoint_for(s: Scenario, heat: Any) -> Any:
    """The inverse of `delivered`, with nothing moved."""
    droop = s.band_k / (np.where(heat < 0, s.cool_w, s.heat_w) + 1e-3)
    return s.free + heat * s.reach + droop * (heat - s.reset_w)


def daylight_behind(s: Scenario, blind: Any) -> Any:
    passing = s.shut_transmittance + (1 - s.shut_transmittance) * (blind / 100) ** s.blind_curve
    return s.daylight * passing * (1 - (1 - _MOVED_BLIND_TRUST) * (blind != s.blind).astype("f4"))


def terms(s: Scenario, action: Action) -> Terms:
    """Heat that stays in the room is credited at the plan's value of it."""
    free = coasting(s, action)
    heat = delivered(s, action, free)
    capacity = np.where(action.mode < 0, s.cool_w, s.heat_w) + 1e-3
    own = np.minimum(abs(heat), capacity)
    electric = s.rated_w * drawn_share(own / capacity, s.part_load_gain)
    energy = prices.bill(electric, s.buy, s.sell, s.spare_w) + s.backup_price * (abs(heat) - own)
    energy = energy - s.heat_value * heat - s.blind_value * action.blind / 100
    energy = energy - s.door_value * action.door - s.window_value * action.window

    temperature = s.stray_price * (heat - s.planned_w) ** 2 * (1 - _paused(s, action))
    band = s.band_min - _UNFELT_K, s.band_max + _UNFELT_K
    for drifted in (free - DRIFT_DOUBT_K, free + DRIFT_DOUBT_K):
        air = drifted + s.reach * delivered(s, action, drifted)
        temperature = temperature + s.comfort_price / 2 * outside(air, *band)
    short = action.mode * (np.where(action.mode > 0, s.band_min, s.band_max) - action.setpoint)
    temperature = temperature + s.edge_price * np.minimum(np.maximum(short, 0), 1)
    air = free + s.reach * heat
    limit_price = prices.LIMIT_KELVIN_HOUR * prices.STEP_HOURS
    temperature = temperature + limit_price * outside(air, s.floor, s.ceiling)

    missing = np.maximum(1 - daylight_behind(s, action.blind) - s.lamp_light * action.lamp / 100, 0)
    light = LIGHT_STEPS * (s.dark_price * missing + s.lamp_price * action.lamp / 100)
    aired = action.door * (s.door_air - s.both_air * action.window) + s.window_air * action.window
    return Terms(energy, temperature, light, -aired, _changes(s, action))


def cost(s: Scenario, action: Action) -> Any:
    found = terms(s, action)
    return (found.energy + found.temperature + found.air) + found.light + found.changes


def _changes(s: Scenario, action: Action) -> Any:
    """Commands and prompts now, and the one that a setting which will not last brings on."""
    running = abs(action.mode)
    beyond = action.mode * (action.setpoint - s.later_setpoint)
    wanted_later = abs(s.later_mode)
    off_later = np.where(action.mode == s.later_mode, abs(beyond), np.maximum(beyond, wanted_later))
    now = np.minimum(abs(action.mode - s.mode), 1) + running * (action.setpoint != s.setpoint)
    pause = 2 * abs(s.mode) * action.window * (1 - s.window)
    # A lamp that daylight has made needless must go off at some time anyway.
    needless = np.maximum(1 - action.lamp, 0) * (daylight_behind(s, action.blind) > _AMPLE_DAYLIGHT)
    return (
        s.thermostat_change * (now + 0.8 * np.minimum(off_later, 1) + pause)
        + s.door_change * abs(action.door - s.door)
        + s.window_change * abs(action.window - s.window)
        + (
            s.lamp_change * (action.lamp != s.lamp) * (1 - 0.9 * needless)
            + s.blind_change * (action.blind != s.blind)
        )
    )
