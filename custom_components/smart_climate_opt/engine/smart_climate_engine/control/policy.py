"""The trained policy: trees pick what is on or open, and polynomials the setpoint and the lamp."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from ..models import Polynomial, Trees
from .choices import BLIND_LEVELS, LAMP_LEVELS, Limits, allowed
from .objective import Action, Scenario, cost, daylight_behind, setpoint_for

# The classes of each output. Class 0 always means "keep as it is".
THERMOSTAT_KEPT, THERMOSTAT_OFF, HEAT, COOL, HEAT_IDLE, COOL_IDLE = range(6)
LAMP_KEPT, LAMP_OFF, LAMP_SET = range(3)
CLASS_COUNTS = (6, 3, 1 + len(BLIND_LEVELS), 2, 2)  # thermostat, lamp, blind, door, window
_FEATURE_COUNTS = (26, 4, 1)


@dataclass(frozen=True, kw_only=True, eq=False)
class Policy:
    choices: Trees
    setpoint: Polynomial  # K beyond the setpoint that gives the planned heat
    lamp: Polynomial  # %

    def __post_init__(self) -> None:
        classes = self.choices.classes
        known = len(classes) == len(CLASS_COUNTS) and all(
            set(own) <= set(range(count)) for own, count in zip(classes, CLASS_COUNTS, strict=True)
        )
        features = tuple(model.features for model in (self.choices, self.setpoint, self.lamp))
        single = len(self.setpoint.linear.bias) == len(self.lamp.linear.bias) == 1
        if not (known and single and features == _FEATURE_COUNTS):
            raise InputError("the policy does not fit this version; train again")

    def propose(self, s: Scenario, limits: Limits) -> Action:
        """One action for each scenario, with array genes."""
        labels = self.choices.classify(choice_features(s, limits)).astype(np.int64)
        thermostat, light, blind, door, window = labels.T
        mode = np.choose(thermostat, [s.mode, 0, 1, -1, 1, -1])
        beyond = self.setpoint.predict(setpoint_features(s, mode)).ravel()
        chosen = setpoint_for(s, s.planned_w) + mode * beyond
        idle = limits.setpoint_min, limits.setpoint_max
        setpoint = np.choose(thermostat, [s.setpoint, s.setpoint, chosen, chosen, *idle])
        position = np.choose(blind, [s.blind, *BLIND_LEVELS])
        level = self.lamp.predict(lamp_features(s, position)).ravel()
        lamp = np.choose(light, [s.lamp, 0, np.maximum(level, limits.lamp_step)])
        moved = abs(s.door - door), abs(s.window - window)
        return allowed(s, limits, Action(mode, setpoint, lamp, position, *moved))


def classes_of(s: Scenario, limits: Limits, action: Action) -> Ints:
    """The labels that the trees learn."""
    kept = allowed(s, limits, s.present)
    same = (action.mode == kept.mode) & (abs(action.setpoint - kept.setpoint) < 1e-3)
    idle_at = np.where(action.mode > 0, limits.setpoint_min, limits.setpoint_max)
    idles = abs(action.setpoint - idle_at) < 1e-3
    thermostat = np.select(
        [same, action.mode == 0, idles & (action.mode > 0), idles, action.mode > 0],
        [THERMOSTAT_KEPT, THERMOSTAT_OFF, HEAT_IDLE, COOL_IDLE, HEAT],
        COOL,
    )
    light = np.select([action.lamp == s.lamp, action.lamp == 0], [LAMP_KEPT, LAMP_OFF], LAMP_SET)
    nearest = abs(np.asarray(action.blind)[..., None] - BLIND_LEVELS).argmin(axis=-1)
    blind = np.where(action.blind == s.blind, 0, 1 + nearest)
    moves = action.door != s.door, action.window != s.window
    return np.column_stack([thermostat, light, blind, *moves]).astype(np.int64)


def choice_features(s: Scenario, limits: Limits) -> Floats:
    """Effects and sums of money rather than readings, so that a policy survives a refit."""
    kept = allowed(s, limits, s.present)
    direction = np.sign(s.planned_w + 1e-3 * s.later_mode + 1e-6 * (limits.mode_max - 0.5))
    aim = setpoint_for(s, s.planned_w)
    edge = np.where(direction > 0, s.band_min, s.band_max)
    idle = np.where(s.mode < 0, limits.setpoint_max, limits.setpoint_min)
    moves: list[dict[str, Any]] = [
        {},
        {"mode": 0 * s.mode},
        {"mode": direction, "setpoint": aim},
        {"mode": direction, "setpoint": edge},
        {"setpoint": idle},
        {"lamp": 0 * s.lamp},
        {"lamp": _lamp_level(s, s.blind, limits.lamp_step)},
        {"door": 1 - s.door},
        {"window": 1 - s.window},
        *(
            {"blind": b + 0 * s.blind, "lamp": _lamp_level(s, b + 0 * s.blind, limits.lamp_step)}
            for b in BLIND_LEVELS
        ),
    ]
    genes = [
        np.stack([move.get(name, present) for move in moves])
        for name, present in zip(Action._fields, kept, strict=True)
    ]
    costs = cost(s, allowed(s, limits, Action(*genes)))
    off, planned, at_edge, idling, unlit, lit, door, window, *blinds = costs[0] - costs[1:]
    best_blind = np.max(blinds, axis=0)
    return np.column_stack(
        [
            *(
                off,
                planned,
                at_edge,
                idling,
                np.maximum(planned, at_edge) - np.maximum(off, idling),
            ),
            *(off - idling, unlit, lit, door, window, door - window),
            best_blind - np.maximum(lit, 0),
            *(blind - best_blind for blind in blinds),
            BLIND_LEVELS[np.argmax(blinds, axis=0)],
            *(direction, s.mode, s.planned_w / (np.maximum(s.heat_w, s.cool_w) + 1)),
            *(kept.lamp - s.lamp, kept.door - s.door, kept.window - s.window),
            _lamp_needed(s, BLIND_LEVELS[np.argmax(blinds, axis=0)]) - s.lamp,
        ]
    )


def setpoint_features(s: Scenario, mode: Any) -> Floats:
    aim = setpoint_for(s, s.planned_w)
    edge = np.where(mode > 0, s.band_min, s.band_max)
    gaps = [
        np.clip(mode * (other - aim), -1.5, 1.5) for other in (edge, s.later_setpoint, s.setpoint)
    ]
    return np.column_stack([*gaps, np.tanh(10 * s.comfort_price)])


def lamp_features(s: Scenario, blind: Any) -> Floats:
    return np.column_stack([_lamp_level(s, blind, LAMP_LEVELS[1]) / 100])


def _lamp_level(s: Scenario, blind: Any, step: Any) -> Any:
    """The lowest whole step that makes up the wanted light."""
    return step * np.ceil(_lamp_needed(s, blind) / step)


def _lamp_needed(s: Scenario, blind: Any) -> Any:
    """The % that make up the wanted light."""
    missing = (1 - daylight_behind(s, blind)) * (s.dark_price > 0)
    return np.clip(100 * missing / (s.lamp_light + 1e-6), -2.5, 100)
