"""What the sensors show, rounded so that noise in the last digits writes no new state."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from homeassistant.const import UnitOfTemperature
from homeassistant.util import dt as dt_util
from homeassistant.util.unit_conversion import TemperatureDeltaConverter

from .devices import Control
from .runtime.announcer import advice_of
from .runtime.home import Home
from .runtime.room import Room


@dataclass(frozen=True)
class Figure:
    value: float | str
    attributes: Mapping[str, Any] = field(default_factory=dict)


def local_time(time: float) -> str:
    return dt_util.as_local(dt_util.utc_from_timestamp(round(time))).isoformat()


def status(room: Room) -> Figure | None:
    if room.decision is None:
        return None
    hold_until = room.hold_until
    return Figure(
        room.decision.status.value,
        {
            "hold_until": hold_until and local_time(hold_until),
            "held": [control.value for control in Control if room.devices.hold_until(control)],
            "turned_off": [
                control.value for control in Control if room.devices.turned_off(control)
            ],
            "model_error": _degrees(room, room.model.error_k),
            "days_of_data": round(room.model.days, 1),
        },
    )


def advice(room: Room, opening: str) -> Figure | None:
    if room.decision is None:
        return None
    given = advice_of(room.decision)[opening]
    return Figure(given.move.value, {"reason": given.reason and given.reason.value})


def virtual(room: Room, quantity: str, digits: int) -> Figure | None:
    if (found := room.virtual.value(room.id, quantity)) is None:
        return None
    error = found.error and round(found.error, digits)
    return Figure(
        round(found.value, digits),
        {
            "source": str(found.source),
            "inputs": list(found.inputs),
            "expected_error": _degrees(room, error) if quantity == "temperature" else error,
        },
    )


def price(home: Home) -> Figure | None:
    return None if home.data.price is None else Figure(round(home.data.price, 5))


def forecast(home: Home, period: str) -> Figure | None:
    if (totals := home.usage.totals) is None or (estimate := getattr(totals, period)) is None:
        return None
    return Figure(
        round(estimate.value, 2),
        {
            "low": round(estimate.low, 2),
            "high": round(estimate.high, 2),
            "days_of_data": round(totals.days_of_data),
            "method": totals.method,
        },
    )


def savings(home: Home) -> Figure | None:
    if home.data.saved is None:
        return None
    air = home.data.air
    return Figure(
        round(home.data.saved, 2),
        {
            "mean_co2": air and int(round(air.mean_co2, -1)),
            "stale_air_percent": air and round(100 * air.stale_share),
        },
    )


def _degrees(room: Room, kelvin: float | None) -> float | None:
    """A difference in the user's unit, which Home Assistant does not convert in attributes."""
    if kelvin is None:
        return None
    unit = room.hass.config.units.temperature_unit
    return round(TemperatureDeltaConverter.convert(kelvin, UnitOfTemperature.CELSIUS, unit), 2)
