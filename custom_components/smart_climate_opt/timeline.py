"""A room's last and next 24 hours as the card draws them: the log, and then the plan."""

from typing import Any

import numpy as np
from homeassistant.const import UnitOfTemperature
from homeassistant.util.unit_conversion import TemperatureConverter

from .engine.smart_climate_engine.arrays import Floats, fill
from .engine.smart_climate_engine.clock import (
    DAY,
    STEP,
    STEPS_PER_DAY,
    floor_step,
    hour_of_day,
    local_seconds,
)
from .engine.smart_climate_engine.control.decision import Decision
from .engine.smart_climate_engine.documents import to_document
from .engine.smart_climate_engine.room.comfort import wanted_at
from .engine.smart_climate_engine.room.history import PlantLog
from .engine.smart_climate_engine.room.occupancy import presence
from .engine.smart_climate_engine.room.plant import Plant, plants_of
from .engine.smart_climate_engine.table import Table
from .runtime.room import Room

_TEMPERATURES = ("temperature", "temperature_min", "temperature_max")
_OTHERS = ("load", "occupancy", "import_price", "price_estimated", "pv_power")
_LEAST_LOAD = 0.03  # below this lie a unit's standby and the planner's rounding


def timeline(room: Room, decision: Decision, now: float, unit: str) -> dict[str, Any]:
    """JSON with a row for each quarter hour. `load` is 1 for full heating, -1 for full cooling."""
    convert = TemperatureConverter.converter_factory_allow_none(UnitOfTemperature.CELSIUS, unit)
    present = floor_step(now)
    plants = plants_of(room.spec, room.model.peak_power_w)
    past, ahead = _past(room, plants, present), _ahead(room, decision, plants, present)
    series = {name: np.r_[past[name], ahead[name]] for name in _TEMPERATURES + _OTHERS}
    series["load"][np.abs(series["load"]) < _LEAST_LOAD] = 0
    lists = to_document(series, arrays_as_lists=True)
    return {
        "name": room.name,
        "status": decision.status,
        "hold_until": room.hold_until,
        "has_thermostat": bool(plants),
        "temperature": convert(room.reading.temperature if room.reading else None),
        "temperature_min": convert(decision.temperature_min),
        "temperature_max": convert(decision.temperature_max),
        "start": present - DAY,
        "step": STEP,
        "present": STEPS_PER_DAY,
        "now": STEPS_PER_DAY + (now - present) / STEP,
        "series": lists | {name: list(map(convert, lists[name])) for name in _TEMPERATURES},
    }


def _past(room: Room, plants: tuple[Plant, ...], present: int) -> Table:
    """A row of the log is stamped with the end of its quarter hour."""
    log = room.log.window(present - DAY + STEP, STEPS_PER_DAY)
    if not log.columns:  # and so no rows either
        log = log.with_columns({"temperature": np.full(STEPS_PER_DAY, np.nan)})
    hours = hour_of_day(local_seconds(log.times - STEP, room.spec.place.time_zone))
    wanted = wanted_at(room.lasting_spec.comfort, hours)
    derived = {"load": _logged_load(plants, log), "occupancy": presence(log)}
    return log.with_columns(wanted._asdict() | derived)


def _logged_load(plants: tuple[Plant, ...], log: Table) -> Floats:
    load = np.full(len(log), np.nan)
    for plant in plants:
        done = PlantLog(plant, plants, log, cycling=True)
        share = np.where(done.known, done.direction * done.drawn, np.nan)
        load = fill(fill(load, 0) + share, load)
    return load.clip(-1, 1)


def _ahead(room: Room, decision: Decision, plants: tuple[Plant, ...], present: int) -> Table:
    plan = decision.plan.window(present, STEPS_PER_DAY)
    capacity = max((plant.rated_w * plant.efficiency for plant in plants), default=np.nan)
    outlook = room.outlook.window(present, STEPS_PER_DAY) if room.outlook else plan
    load = (plan["heat"] / capacity).clip(-1, 1)
    columns = {"load": load, "pv_power": outlook["pv_power"]}
    if room.reading is None or room.reading.temperature is None:  # the plan rests on a guess
        columns |= dict.fromkeys(("temperature", "load"), np.full(len(plan), np.nan))
    return plan.with_columns(columns)
