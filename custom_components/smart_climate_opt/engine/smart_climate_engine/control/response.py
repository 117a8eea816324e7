"""How the air answers over the next day. With the openings fixed, the heat balance is linear."""

import numpy as np

from ..arrays import Floats
from ..room.thermal import Call, Dynamics, Forcing, State
from .future import HORIZON

_MOST_KEPT = 0.995  # of stored heat, per step: two days on, too little is known to count on it


def spread(impulse: Floats, inputs: Floats) -> Floats:
    """The air's answer to one input a step."""
    return np.asarray(np.convolve(impulse, inputs)[:HORIZON])


def gather(impulse: Floats, per_kelvin: Floats) -> Floats:
    """What a unit of input in each step is worth, given what a kelvin in each step is worth."""
    return spread(impulse, per_kelvin[::-1])[::-1]


def outlasting(impulse: Floats) -> Floats:
    """For a unit of input in each step, the kelvin-steps that fall after the last one."""
    kept = min(impulse[-1] / max(impulse[-2], 1e-30), _MOST_KEPT)
    later = np.r_[0, np.cumsum(impulse[:0:-1])]
    return np.asarray(later + impulse[-1] * kept / (1 - kept))


def matrix(impulse: Floats) -> Floats:
    """`spread` as a matrix."""
    steps = np.arange(HORIZON)
    return np.tril(impulse[np.abs(steps[:, None] - steps)])


class Response:
    """K at the end of each step, for a W during the first step or a unit of the first state."""

    def __init__(self, dynamics: Dynamics, conductance: float) -> None:
        plants = len(dynamics.bands)
        unit = np.eye(6 + 2 * plants)
        state = State(unit[3], unit[4], unit[5], tuple(unit[6 : 6 + plants]), (0.0,) * plants)
        answers = []
        for step in range(HORIZON):
            pulse = unit * (step == 0)
            force = Forcing(pulse[0], conductance, pulse[1], pulse[2])
            state, _ = dynamics.advance(state, force, [Call(1.0, w) for w in pulse[6 + plants :]])
            answers.append(state.air)
        found = np.array(answers).T
        self.to_air, self.to_quick, self.to_slow = found[:3]
        self._to_state = found[3 : 6 + plants]
        self.to_plants = found[6 + plants :]

    def drift(self, state: State, force: Forcing) -> Floats:
        """The air with every plant off."""
        start = np.array([state.air, state.quick, state.slow, *state.emitted]) @ self._to_state
        stored = spread(self.to_quick, force.quick) + spread(self.to_slow, force.slow)
        return np.asarray(start + spread(self.to_air, force.drive) + stored)
