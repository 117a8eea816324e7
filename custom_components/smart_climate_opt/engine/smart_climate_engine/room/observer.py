"""The room's hidden state, kept in step with its thermometer."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..arrays import Bools, Floats
from .thermal import Call, Dynamics, Forcing, State

_TRUST_IN_THERMOMETER = 0.75
_BIAS_GAIN, _LASTING_BIAS_GAIN = 0.2, 0.01
_BIAS_KEPT = 0.93  # per step


class Estimate(NamedTuple):
    state: State
    bias: float = 0.0  # W that the model has just been missing
    lasting_bias: float = 0.0  # and over the last day or two


class Step(NamedTuple):
    estimate: Estimate
    force: Forcing
    heats: list[float]
    unexplained: float  # W that the model needed to follow the thermometer


def follow(
    dynamics: Dynamics,
    estimate: Estimate | None,
    air: Floats,
    force: Forcing,
    calls: Sequence[Call],
    seen: Bools | None = None,
) -> Iterator[Step]:
    """Step through logged rows. Without an estimate, the first row's air must be known."""
    forces = zip(*(part.tolist() for part in force), strict=True)
    asked = [list(zip(*(part.tolist() for part in call), strict=True)) for call in calls]
    for row, (measured, parts) in enumerate(zip(air.tolist(), forces, strict=True)):
        now = Forcing(*parts)
        state, bias, lasting = estimate or Estimate(dynamics.at_rest(measured, now))
        biased = now._replace(drive=now.drive + bias + lasting)
        state, heats = dynamics.advance(state, biased, [Call(*call[row]) for call in asked])
        miss = 0.0 if math.isnan(measured) else float(measured - state.air)
        # What a plant did unseen is no fault of the model's.
        watts = miss / dynamics.rise(now.conductance) * (seen is None or bool(seen[row]))
        estimate = Estimate(
            state._replace(air=float(state.air) + _TRUST_IN_THERMOMETER * miss),
            _BIAS_KEPT * bias + _BIAS_GAIN * watts,
            lasting + _LASTING_BIAS_GAIN * (bias - 0.3 * lasting),
        )
        unexplained = bias + lasting + _TRUST_IN_THERMOMETER * watts
        yield Step(estimate, now, [float(heat) for heat in heats], unexplained)
