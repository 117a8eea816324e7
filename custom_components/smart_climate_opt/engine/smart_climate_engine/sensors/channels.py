"""What each column of a building's history measures, and where."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

OUTDOORS = "outdoor"


class Quantity(StrEnum):
    TEMPERATURE = "temperature"
    HUMIDITY = "humidity"
    CO2 = "co2"
    DEVICE_TEMPERATURE = "device_temperature"  # a thermostat's own thermometer
    OCCUPIED = "occupied"
    WINDOW_OPEN = "window_open"
    DOOR_OPEN = "door_open"
    HEATING = "heating"  # the share of the hour; negative for cooling
    CLOUD_COVERAGE = "cloud_coverage"
    OTHER = "other"


FLAGS = (Quantity.OCCUPIED, Quantity.WINDOW_OPEN, Quantity.DOOR_OPEN, Quantity.HEATING)
ESTIMATED = (Quantity.TEMPERATURE, Quantity.HUMIDITY, Quantity.CO2)
UNITS = {Quantity.TEMPERATURE: "°C", Quantity.HUMIDITY: "%", Quantity.CO2: "ppm"}
# Beyond these a sensor is reporting a fault: 85 °C, 0 % and 0 ppm are well-known error codes.
PLAUSIBLE = {
    Quantity.TEMPERATURE: (-70.0, 65.0),
    Quantity.DEVICE_TEMPERATURE: (-30.0, 60.0),
    Quantity.HUMIDITY: (0.5, 100.0),
    Quantity.CO2: (250.0, 40_000.0),
}

_FRESH_AIR_PPM = 450.0
_LABELS = {
    Quantity.CO2: "CO₂",
    Quantity.DEVICE_TEMPERATURE: "thermostat",
    Quantity.OCCUPIED: "occupancy",
}
# The first match counts, so `window_temperature` is a temperature.
_WORDS = {
    Quantity.OTHER: "setpoint|target|dew ?point|dew",
    Quantity.DEVICE_TEMPERATURE: "(device|thermostat|trv|valve|current) temp(erature)?",
    Quantity.HUMIDITY: "(relative |rel )?humidity|humid|hum|rh",
    Quantity.CO2: "co ?2|co₂|carbon dioxide",
    Quantity.TEMPERATURE: "(air )?temp(erature)?|t",
    Quantity.OCCUPIED: "occupied|occupancy|presence|motion",
    Quantity.WINDOW_OPEN: "window( open)?",
    Quantity.DOOR_OPEN: "door( open)?",
    Quantity.HEATING: "heating|hvac action",
    Quantity.CLOUD_COVERAGE: "clouds?( cover(age)?)?",
}
_OUTDOORS = re.compile(r"\b(outdoors?|outside|out|exterior|external|weather)\b")
_FLOOR = re.compile(r"\b(?:floor|level) (\d+)\b|\b(\d+) f\b|\b(\d{1,2})\d\d\b")


@dataclass(frozen=True)
class Channel:
    """One column. `room` is a room's id, or `OUTDOORS`."""

    room: str
    quantity: Quantity
    floor: str | None = None
    device: str | None = None  # the sensors of one device fail together

    @property
    def family(self) -> tuple[Quantity, bool]:
        """Channels of one family tend to move together."""
        own = self.quantity is Quantity.DEVICE_TEMPERATURE
        return Quantity.TEMPERATURE if own else self.quantity, self.room == OUTDOORS

    @property
    def column(self) -> str:
        """The name that this project gives the column."""
        return f"{self.room}_{self.quantity}"

    def label(self, room_names: Mapping[str, str]) -> str:
        """A name for people."""
        quantity = _LABELS.get(self.quantity, self.quantity.replace("_", " "))
        return f"{room_names.get(self.room, self.room)} {quantity}"


def resting_below(quantity: Quantity) -> float:
    """Many CO₂ sensors never show less than 400 ppm, and so stand still in an empty room."""
    return _FRESH_AIR_PPM if quantity is Quantity.CO2 else -math.inf


def channels_of(names: Iterable[str]) -> dict[str, Channel]:
    """Read room, quantity and floor from names such as `room214_co2` or `Kitchen RH`."""
    return {name: _channel_of(name) for name in names}


def _channel_of(name: str) -> Channel:
    bare = re.sub(r"^(binary_)?sensor\.|\(.*\)|\[.*\]", "", name.casefold())
    words = " ".join(re.findall(r"[^\W\d_]+|\d+", bare))
    quantity = Quantity.OTHER
    for candidate, pattern in _WORDS.items():
        rest, found = re.subn(rf"\b({pattern})\b", "", words)
        if found:
            quantity, words = candidate, " ".join(rest.split())
            break
    if _OUTDOORS.search(words) or quantity is Quantity.CLOUD_COVERAGE:
        return Channel(OUTDOORS, quantity)
    floor = _FLOOR.search(words)
    return Channel(words, quantity, "".join(floor.groups("")) if floor else None)
