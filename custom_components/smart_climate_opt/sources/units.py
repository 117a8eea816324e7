"""The one place where a state's text and unit become a number in the engine's units."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import TypeGuard

from homeassistant.const import (
    ATTR_UNIT_OF_MEASUREMENT,
    STATE_OFF,
    STATE_ON,
    STATE_UNAVAILABLE,
    STATE_UNKNOWN,
    UnitOfEnergy,
    UnitOfLength,
    UnitOfPower,
    UnitOfSpeed,
    UnitOfTemperature,
)
from homeassistant.core import HomeAssistant, State
from homeassistant.util import dt as dt_util
from homeassistant.util.unit_conversion import (
    BaseUnitConverter,
    DistanceConverter,
    EnergyConverter,
    PowerConverter,
    SpeedConverter,
    TemperatureConverter,
)

# How people spell units in template and MQTT sensors, which nothing checks.
_SPELLINGS = {
    "c": "°C",
    "℃": "°C",
    "ºc": "°C",
    "f": "°F",
    "℉": "°F",
    "ºf": "°F",
    "w": "W",
    "watt": "W",
    "kw": "kW",
    "wh": "Wh",
    "kwh": "kWh",
    "kmh": "km/h",
    "kph": "km/h",
    "lux": "lx",
}


def number(value: object) -> float | None:
    """A finite number from a state or an attribute, else None."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        found = float(value)
    except (ValueError, OverflowError):
        return None
    return found if math.isfinite(found) else None


def timestamp(value: object) -> float | None:
    """Epoch seconds from a datetime or its text. One without an offset is local time."""
    try:
        moment = dt_util.parse_datetime(value) if isinstance(value, str) else value
        return dt_util.as_utc(moment).timestamp() if isinstance(moment, datetime) else None
    except (ValueError, OverflowError):
        return None


def texts(value: object) -> tuple[str, ...]:
    """An attribute that should be a list of words; empty if it is anything else."""
    return tuple(map(str, value)) if isinstance(value, list | tuple | set | frozenset) else ()


def flag(state: State | None) -> bool | None:
    """On or off, and None for every other state."""
    return {STATE_ON: True, STATE_OFF: False}.get(state.state) if state else None


def is_live(state: State | None) -> TypeGuard[State]:
    return state is not None and state.state not in (STATE_UNAVAILABLE, STATE_UNKNOWN)


def state_of(hass: HomeAssistant, entity_id: str | None) -> State | None:
    """The state of an entity that may not have been chosen."""
    return hass.states.get(entity_id) if entity_id else None


@dataclass(frozen=True)
class Quantity:
    """A kind of measurement. A value outside `low..high` is a sensor's error code or a glitch."""

    unit: str | None
    low: float
    high: float
    converter: type[BaseUnitConverter] | None = None

    def convert(self, value: object, unit: str | None = None) -> float | None:
        """The value in this quantity's unit; None if it, or a unit that matters, is unusable."""
        found = number(value)
        if found is None:
            return None
        if self.converter:
            unit = _SPELLINGS.get(str(unit).strip().lower(), str(unit).strip())
            if unit not in self.converter.VALID_UNITS:
                return None
            # Rounding keeps 68 °F at exactly 20 °C.
            found = round(self.converter.convert(found, unit, self.unit), 9)
        return found if self.low <= found <= self.high else None

    def of(self, hass: HomeAssistant, state: State | None) -> float | None:
        """A live or recorded state's value. Safe outside the event loop."""
        if state is None:
            return None
        unit = state.attributes.get(ATTR_UNIT_OF_MEASUREMENT) or self._system_unit(hass)
        return self.convert(state.state, unit)

    def read(self, hass: HomeAssistant, entity_id: str | None) -> float | None:
        """An entity's present value."""
        return self.of(hass, state_of(hass, entity_id))

    def _system_unit(self, hass: HomeAssistant) -> str | None:
        if self.converter is TemperatureConverter:
            return hass.config.units.temperature_unit
        return hass.config.units.wind_speed_unit if self.converter is SpeedConverter else None


# 85 °C and -127 °C, the error codes of the commonest one-wire thermometer, lie outside both.
TEMPERATURE = Quantity(UnitOfTemperature.CELSIUS, -30, 60, TemperatureConverter)
OUTDOOR_TEMPERATURE = Quantity(UnitOfTemperature.CELSIUS, -70, 65, TemperatureConverter)
HUMIDITY = Quantity("%", 1, 100)
CLOUD_COVERAGE = Quantity("%", 0, 100)
CO2 = Quantity("ppm", 250, 40_000)
VOC = Quantity(None, 0, 1e7)
ILLUMINANCE = Quantity("lx", 0, 200_000)
WIND_SPEED = Quantity(UnitOfSpeed.METERS_PER_SECOND, 0, 120, SpeedConverter)
PRECIPITATION = Quantity(UnitOfLength.MILLIMETERS, 0, 2000, DistanceConverter)
POWER = Quantity(UnitOfPower.WATT, -1e8, 1e8, PowerConverter)
ENERGY = Quantity(UnitOfEnergy.KILO_WATT_HOUR, -1e12, 1e12, EnergyConverter)
