"""The values that each gene may take. What a rule forbids is never on the list."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from .objective import Action, Scenario, cost, setpoint_for

LAMP_LEVELS = np.arange(0.0, 101, 5)
BLIND_LEVELS = np.array([0.0, 10, 20, 40, 70, 100])
_SETPOINT_STEPS = np.arange(-3, 4)


class Limits(NamedTuple):
    """A range for each gene; one that holds only the present value pins the gene."""

    mode_min: Any
    mode_max: Any
    setpoint_min: Any  # the device's own range and step
    setpoint_max: Any
    setpoint_step: Any
    lamp_min: Any
    lamp_max: Any
    lamp_step: Any
    blind_min: Any
    blind_max: Any
    blind_step: Any
    door_min: Any
    door_max: Any
    window_min: Any
    window_max: Any


def on_grid(value: Any, lowest: Any, highest: Any, step: Any, origin: Any = 0.0) -> Any:
    """The nearest whole step from `origin`, inside a range."""
    return np.minimum(
        np.maximum(origin + np.round((value - origin) / step) * step, lowest), highest
    )


def allowed(s: Scenario, limits: Limits, action: Action) -> Action:
    """The nearest action that the limits permit. It never heats or cools past the band."""
    mode = np.minimum(np.maximum(action.mode, limits.mode_min), limits.mode_max)
    origin, step = limits.setpoint_min, limits.setpoint_step
    top = origin + np.floor((s.band_max - origin) / step + 1e-3) * step
    bottom = origin + np.ceil((s.band_min - origin) / step - 1e-3) * step
    setpoint = np.where(
        mode > 0, np.minimum(action.setpoint, top), np.maximum(action.setpoint, bottom)
    )
    setpoint = on_grid(setpoint, origin, limits.setpoint_max, step, origin)
    stays = (mode == 0) | (abs(setpoint - s.setpoint) < step / 2)

    def level(value: Any, present: Any, lowest: Any, highest: Any, step: Any) -> Any:
        kept = (value == present) & (value >= lowest) & (value <= highest)
        return np.where(kept, value, on_grid(value, lowest, highest, step))

    return Action(
        mode,
        np.where(stays, s.setpoint, setpoint),
        level(action.lamp, s.lamp, limits.lamp_min, limits.lamp_max, limits.lamp_step),
        level(action.blind, s.blind, limits.blind_min, limits.blind_max, limits.blind_step),
        np.minimum(np.maximum(action.door, limits.door_min), limits.door_max),
        np.minimum(np.maximum(action.window, limits.window_min), limits.window_max),
    )


def alleles(s: Scenario, limits: Limits) -> Action:
    """Each gene's candidates along a last axis, the present value first; `allowed` trims them.

    Setpoints lie around the one that gives the planned heat, beside the two idle ones.
    """

    def after(first: Any, *others: Any) -> Floats:
        first = np.asarray(first, dtype=float)[..., None]
        rest = [np.broadcast_to(o, (*first.shape[:-1], np.shape(o)[-1])) for o in others]
        return np.concatenate([first, *rest], axis=-1)

    aim = np.asarray(setpoint_for(s, s.planned_w))[..., None]
    near = aim + np.asarray(limits.setpoint_step)[..., None] * _SETPOINT_STEPS
    idle = np.stack([limits.setpoint_min, limits.setpoint_max, s.later_setpoint], axis=-1)
    return Action(
        after(s.mode, (np.asarray(s.mode)[..., None] + [2, 3]) % 3 - 1),
        after(s.setpoint, near, idle),
        after(s.lamp, LAMP_LEVELS),
        after(s.blind, BLIND_LEVELS),
        after(s.door, 1 - np.asarray(s.door)[..., None]),
        after(s.window, 1 - np.asarray(s.window)[..., None]),
    )


def search(s: Scenario, limits: Limits) -> tuple[Action, float]:
    """The best action for one scenario, and its cost, by trying them all."""
    actions = allowed(s, limits, Action(*np.ix_(*alleles(s, limits))))
    costs = cost(s, actions)
    best = np.unravel_index(costs.argmin(), costs.shape)
    genes = (float(np.broadcast_to(gene, costs.shape)[best]) for gene in actions)
    return Action(*genes), float(costs[best])
