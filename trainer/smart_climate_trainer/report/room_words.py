"""A room's inputs and learnt parameters in plain words."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smart_climate_engine.room.model import Room
from smart_climate_engine.room.spec import SourceKind

_PLANTS = {
    SourceKind.HEAT_PUMP: "Heat pump",
    SourceKind.ELECTRIC: "Electric heater",
    SourceKind.FUEL: "Central heating",
}
_WINTER_DAY, _SUMMER_DAY = 0.0, 30.0


class Parameter(NamedTuple):
    meaning: str
    unit: str
    decimals: int
    learnt: float
    typical: float


def inputs_of(room: Room) -> dict[str, str]:
    """A label for each column of the log that this room could have."""
    spec = room.spec
    rows = [
        ("temperature", "temperature", True),
        ("outdoor_temperature", "outdoor temperature", True),
        ("hall_temperature", "hall temperature", True),
        *((f"{plant.kind}_mode", _PLANTS[plant.kind].lower(), True) for plant in room.plants),
        ("hvac_power", "power drawn", any(plant.is_electric for plant in room.plants)),
        ("occupied", "occupancy", True),
        ("co2", "CO₂", True),
        ("voc", "VOC", room.model.voc_limit),
        ("illuminance", "light level", True),
        ("window_open", "window contact", spec.has_window),
        ("door_open", "door contact", spec.has_door),
        ("lamp", "lamp", spec.lamp),
        ("blind", "blind", spec.blind),
        ("cloud_coverage", "cloud cover", True),
        ("import_price", "price", True),
    ]
    return {column: label for column, label, applies in rows if applies}


def parameters_of(room: Room) -> list[Parameter]:
    typical = _described(Room(room.spec, replace(room.model, parameters={})))
    return [
        Parameter(*own, usual[-1]) for own, usual in zip(_described(room), typical, strict=True)
    ]


def _described(room: Room) -> list[tuple[str, str, int, float]]:
    spec, p = room.spec, room.parameters
    rows = [
        ("Heat lost by glass and draughts", "W/K", 0, p["outdoor_conductance"], True),
        ("Heat lost by the outer walls", "W/K", 1, p["wall_conductance"], True),
        ("Heat lost by the open window", "W/K", 0, p["window_conductance"], spec.has_window),
        ("Heat to warm air and furniture", "Wh/K", 0, p["air_capacity"], True),
        ("Walls follow the air within", "h", 0, p["slow_hours"], True),
        ("Area that collects sunshine", "m²", 1, p["sun_aperture"], True),
        ("Sun that the blind keeps out", "%", 0, 100 * p["blind_shading"], spec.blind),
        ("Heat from people", "W", 0, p["people_gain"], True),
        ("Air changes, all shut", "/h", 1, p["leak_ach"], True),
        ("More with the window open", "/h", 1, p["window_ach"], spec.has_window),
        ("Light from the lamp", "lx", 0, p["lamp_lux"], spec.lamp),
    ]
    for plant in room.plants:
        name, lag = _PLANTS[plant.kind], 60 * p[f"{plant.kind}_lag_hours"]
        heat, cold = plant.capacity(p, np.array([1, -1]), np.array([_WINTER_DAY, _SUMMER_DAY]))
        rows += [
            (f"{name}: most heat at {_WINTER_DAY:g} °C", "W", 0, heat, plant.can_heat),
            (f"{name}: most cooling at {_SUMMER_DAY:g} °C", "W", 0, cold, plant.can_cool),
            (f"{name}: takes effect within", "min", 0, lag, True),
        ]
    return [row[:-1] for row in rows if row[-1]]
