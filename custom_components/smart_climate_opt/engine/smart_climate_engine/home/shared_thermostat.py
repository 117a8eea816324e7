"""One wish for a thermostat, from the wishes of all the rooms that it serves."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..control.decision import ThermostatWish
from ..room.reading import Mode

_RELUCTANCE = 1.0  # K of extra need that it takes to turn from heating to cooling, or back


@dataclass(frozen=True, kw_only=True)
class Request:
    """One room's wish and situation, in °C on the scale of the thermostat's own thermometer."""

    wish: ThermostatWish
    temperature: float | None
    temperature_min: float
    temperature_max: float

    @property
    def need(self) -> float:
        """How many kelvin the room is short of its setpoint."""
        if self.temperature is None:
            return 0.0
        return self.wish.mode * (self.wish.setpoint - self.temperature)


def merge_requests(requests: Sequence[Request], present: Mode, *, rested: bool) -> ThermostatWish:
    """The neediest room picks the direction, and none is pushed out of its band for another.

    Each room keeps run and rest times for its own wishes. Between the wishes of two rooms that
    is left to do: the equipment stops before it turns, and starts only when it has `rested`.
    """
    if len(requests) == 1:
        return requests[0].wish
    frost = [request.wish.setpoint for request in requests if request.wish.safety]
    if frost:
        setpoint = max(*frost, _setpoint(requests, Mode.HEAT))
        return ThermostatWish(mode=Mode.HEAT, setpoint=setpoint, safety=True)
    active = [request for request in requests if request.wish.mode is not Mode.OFF]
    if active:
        mode = max(active, key=lambda r: r.need + _RELUCTANCE * (r.wish.mode is present)).wish.mode
        if mode is present or (present is Mode.OFF and rested):
            return ThermostatWish(mode=mode, setpoint=_setpoint(requests, mode))
    limits = [request.wish.setpoint for request in requests if request.wish.mode is Mode.OFF]
    lowest = min(min(request.temperature_min, request.wish.setpoint) for request in requests)
    return ThermostatWish(mode=Mode.OFF, setpoint=max(limits, default=lowest))


def _setpoint(requests: Sequence[Request], mode: Mode) -> float:
    """Works on temperatures times `mode`, so that more is further in the mode's direction."""
    asked = [mode * request.wish.setpoint for request in requests if request.wish.mode is mode]
    tolerated = [
        max(
            mode * request.temperature_min,
            mode * request.temperature_max,
            *([mode * request.wish.setpoint] if request.wish.mode is mode else []),
        )
        for request in requests
    ]
    return mode * min(max(asked, default=min(tolerated)), *tolerated)
