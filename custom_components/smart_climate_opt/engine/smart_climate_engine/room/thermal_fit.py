"""Fitting the heat balance on forecasts hours ahead, because one step hides a wrong model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..clock import STEPS_PER_DAY, STEPS_PER_HOUR
from .fitting import Parameters, Prior, fit, soften
from .history import PlantLog, all_known, bridged
from .observer import follow
from .thermal import Call, Dynamics, Forcing, State, Surroundings, forcing

SHOWN_HORIZON = 6 * STEPS_PER_HOUR
_SCORED_STEPS = np.array([1, 2, 3, 4, 6, 8, 12, 16, 20, SHOWN_HORIZON, 32, 40, 48, 64])
_MOST_FORECASTS = 220
_FORECASTS_PER_INDEPENDENT_DAY = 2.0


def lagged(values: Any, share: Any, first: Any) -> Floats:
    """A first-order lag along the last axis, from the state `first`."""
    length = values.shape[-1]
    size = 1 << (2 * length).bit_length()
    kernel = np.fft.rfft(share * (1 - share) ** np.arange(length), size)
    return np.asarray(
        np.fft.irfft(np.fft.rfft(values - first, size) * kernel)[..., :length] + first
    )


class Forecasts:
    """Forecasts from moments in a log, given the weather and the heating that followed."""

    def __init__(self, air: Floats, around: Surroundings, logs: Sequence[PlantLog]) -> None:
        self.air, self.around, self.logs = air, around, logs
        self.plants = [log.plant for log in logs]
        self._bridged = bridged(air, 20.0)
        self._unknown = np.cumsum(~all_known(logs, len(air)))
        self._heats: list[Floats] = []

    def infer_heat(self, parameters: Mapping[str, float]) -> None:
        """Estimate the heat that no meter saw, for the emitters' state where a forecast starts."""
        calls = [log.call(parameters, self.around.outdoor) for log in self.logs]
        self._heats = [call.load * call.capacity for call in calls]
        if any(np.isnan(heat).any() for heat in self._heats):
            dynamics = Dynamics(parameters, self.plants)
            steps = follow(dynamics, None, self._bridged, forcing(parameters, self.around), calls)
            self._heats = list(np.array([step.heats for step in steps]).T)

    def errors(
        self, parameters: Parameters, starts: Ints, ahead: Ints, *, by_thermostat: bool = False
    ) -> Floats:
        """Forecast minus measured, by parameter set, horizon and start; NaN where unknown."""
        dynamics = Dynamics(parameters, self.plants)
        force = forcing(parameters, self.around)
        outdoor = self.around.outdoor
        state = self._states(dynamics, force, starts)
        calls = [log.call(parameters, outdoor, by_thermostat=by_thermostat) for log in self.logs]
        last, found = len(self.air) - 1, []
        for step in range(1, ahead[-1] + 1):
            rows = np.minimum(starts + step, last)
            now = [Call(*(part[..., rows] for part in call)) for call in calls]
            state, _ = dynamics.advance(state, Forcing(*(part[..., rows] for part in force)), now)
            if step in ahead:
                usable = (starts + step <= last) & (self._unknown[rows] == self._unknown[starts])
                found.append(np.atleast_2d(state.air - np.where(usable, self.air[rows], np.nan)))
        return np.stack(np.broadcast_arrays(*found), axis=1)

    def starts(self) -> Ints:
        """Measured rows spread over the log, at ever different times of day."""
        measured = np.flatnonzero(~np.isnan(self.air[:-1]))
        return measured[:: max(len(measured) // _MOST_FORECASTS, 2) | 1]

    def _states(self, dynamics: Dynamics, force: Forcing, starts: Ints) -> State:
        quick, slow = dynamics.mass_targets(self._bridged, force)
        heats = []
        for log, inferred in zip(self.logs, self._heats, strict=True):
            call = log.call(dynamics.parameters, self.around.outdoor)
            heats.append(np.where(np.isnan(call.load), inferred, call.load * call.capacity))

        def at_starts(shares: Sequence[Any]) -> tuple[Floats, ...]:
            return tuple(lagged(h, s, 0)[..., starts] for h, s in zip(heats, shares, strict=True))

        first_day = slow[..., :STEPS_PER_DAY].mean(axis=-1, keepdims=True)
        return State(
            self.air[starts],
            lagged(quick, dynamics.quick_share, quick[..., :1])[..., starts],
            lagged(slow, dynamics.slow_share, first_day)[..., starts],
            at_starts(dynamics.emitter_shares),
            at_starts(dynamics.reset_shares),
        )


def fit_thermal(
    forecasts: Forecasts, priors: Mapping[str, Prior], start: Mapping[str, float], rounds: int
) -> dict[str, float]:
    """The room is fitted on the heat that it got, then the thermostats on their setpoints."""
    starts, parameters = forecasts.starts(), dict(start)
    days = np.count_nonzero(~np.isnan(forecasts.air)) / STEPS_PER_DAY
    # Overlapping forecasts share their errors, and so say less than their number suggests.
    weight = min(_FORECASTS_PER_INDEPENDENT_DAY * float(days) / max(len(starts), 1), 1) ** 0.5
    usual_error = (0.1 * _SCORED_STEPS**0.25)[:, None]

    def scored(tried: Parameters, ahead: Ints, *, by_thermostat: bool = False) -> Floats:
        found = forecasts.errors(tried, starts, ahead, by_thermostat=by_thermostat)
        scaled = soften(np.nan_to_num(found) / usual_error[: len(ahead)], 2)
        return np.asarray(weight * scaled.reshape(len(found), -1))

    thermostat = {n: p for n, p in priors.items() if n.endswith(("_band_k", "_reset_hours"))}
    metered = all(not np.isnan(log.drawn).any() for log in forecasts.logs)
    room = {name: p for name, p in priors.items() if not (metered and name in thermostat)}
    for _ in range(1 if metered else 2):
        forecasts.infer_heat(parameters)
        parameters = fit(lambda tried: scored(tried, _SCORED_STEPS), room, parameters, rounds)
    if metered and thermostat:
        parameters = fit(
            lambda tried: scored(tried, _SCORED_STEPS[:6], by_thermostat=True),
            thermostat,
            parameters,
            rounds,
        )
    forecasts.infer_heat(parameters)
    return parameters
