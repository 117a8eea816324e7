"""The referee's messages in the engine's terms. Any reading may be absent."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any

import numpy as np

from custom_components.smart_climate_opt.engine.smart_climate_engine.clock import HOUR, STEP
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.log import INSTANT
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.reading import (
    LevelState,
    Mode,
    Reading,
    ThermostatState,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import (
    Blind,
    Comfort,
    HeatSource,
    Lamp,
    Place,
    RoomSpec,
    SourceKind,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.table import Table

from ..room import MODES

Message = Mapping[str, Any]
_ACTIONS = {"off": Mode.OFF, "idle": Mode.OFF, "heating": Mode.HEAT, "cooling": Mode.COOL}


def room_spec(site: Message) -> RoomSpec:
    comfort = site["comfort"]
    sleep = comfort["sleep"] and tuple(comfort["sleep"])
    heat_pump = HeatSource(
        id="heat_pump",
        kind=SourceKind.HEAT_PUMP,
        can_heat="heat" in site["hvac_modes"],
        can_cool="cool" in site["hvac_modes"],
        min_setpoint=site["min_setpoint"],
        max_setpoint=site["max_setpoint"],
        setpoint_step=site["setpoint_step"],
        rated_power_w=site["hvac_rated_power_w"],
    )
    return RoomSpec(
        name=site["name"],
        place=Place(**pick(site, "time_zone", "latitude", "longitude")),
        comfort=Comfort(**comfort | {"sleep": sleep, "bedroom": sleep is not None}),
        sources=(heat_pump,),
        lamp=Lamp(power_w=site["lamp_power_w"]),
        blind=Blind(),
        door_open_at_night=True,
        **pick(site, "floor_area_m2", "volume_m3", "window_area_m2", "window_azimuth_deg"),
    )


def pick(message: Message, *names: str) -> dict[str, Any]:
    return {name: message[name] for name in names if name in message}


def time_of(row: Message, key: str = "time") -> int:
    return int(datetime.fromisoformat(row[key]).timestamp())


def readings_of(rows: Sequence[Message], source_id: str) -> list[Reading]:
    """A reading holds from its time on, so what describes the past comes from the next row."""
    return [_reading(row, after, source_id) for row, after in pairwise([*rows, rows[-1]])]


def household_power(row: Message, lamp_power_w: float) -> float:
    """The rest of the home and the room's own use, as far as the row tells it."""
    lamp = lamp_power_w * row.get("light_percent", 0) / 100
    return float(row["other_load"] + row.get("hvac_power", 0) + lamp)


def usage_of(rows: Sequence[Message], lamp_power_w: float) -> Table:
    power = np.array([household_power(row, lamp_power_w) for row in rows[1:]])
    outdoors = {name: name for name in pick(rows[0], "outdoor_temperature", "outdoor_humidity")}
    return _table(rows[:-1], "time", STEP, outdoors).with_columns({"power": power})


def prices_of(observation: Message, history: Sequence[Message] = ()) -> Table:
    past = [
        {"start": row["time"], "import": row["import_price"], "export": row["export_price"]}
        for row in history
        if "import_price" in row
        and datetime.fromisoformat(row["time"]).minute == 0
        and time_of(row) < time_of(observation["prices"][0], "start")
    ]
    names = {"import": "import_price", "export": "export_price"}
    return _table([*past, *observation["prices"]], "start", HOUR, names)


def forecast_of(observation: Message, *, has_pv: bool) -> Table:
    same = ["cloud_coverage", "wind_speed", "precipitation", *(["pv_power"] if has_pv else [])]
    names = {"temperature": "outdoor_temperature", "humidity": "outdoor_humidity"}
    return _table(observation["forecast"], "time", HOUR, names | {name: name for name in same})


def _table(rows: Sequence[Message], time_key: str, step: int, names: Mapping[str, str]) -> Table:
    columns = {names[key]: np.array([row[key] for row in rows], dtype=float) for key in names}
    return Table(time_of(rows[0], time_key), step, columns)


def _reading(row: Message, after: Message, source_id: str) -> Reading:
    thermostats, spare_pv = {}, None
    if "hvac_mode" in after:
        thermostats[source_id] = ThermostatState(
            mode=MODES[after["hvac_mode"]],
            setpoint=after.get("setpoint"),
            action=_ACTIONS.get(after.get("hvac_action", "")),
        )
    if "pv_power" in after and "other_load" in after:
        spare_pv = max(after["pv_power"] - after["other_load"], 0)
    return Reading(
        time=time_of(row),
        **pick(row, *INSTANT, "occupied", "import_price", "export_price"),
        **pick(after, "hvac_power", "pv_power", "window_open", "door_open"),
        spare_pv=spare_pv,
        thermostats=thermostats,
        lamp=LevelState(level=after.get("light_percent")),
        blind=LevelState(level=after.get("cover_position")),
    )
