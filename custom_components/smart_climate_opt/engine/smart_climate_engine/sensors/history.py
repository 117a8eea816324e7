"""From the rooms' 15-minute logs to the building's hourly history."""

from collections.abc import Mapping
from functools import reduce

import numpy as np

from ..arrays import Floats, fill, off_heap
from ..clock import HOUR, STEP, STEPS_PER_HOUR, floor_step
from ..room.spec import SourceKind
from ..table import Table
from .channels import ESTIMATED, FLAGS, OUTDOORS, Channel, Quantity
from .choice import MAX_HOURS
from .model import SensorHistory

_OF_A_ROOM = (*ESTIMATED, Quantity.DEVICE_TEMPERATURE, *FLAGS)
OUTDOOR_CHANNELS = {
    "outdoor_temperature": Channel(OUTDOORS, Quantity.TEMPERATURE),
    "outdoor_humidity": Channel(OUTDOORS, Quantity.HUMIDITY),
    "cloud_coverage": Channel(OUTDOORS, Quantity.CLOUD_COVERAGE),
}


def room_channels(room: str, floor: str | None = None) -> list[Channel]:
    """Until more is known, a room's thermometer and hygrometer are taken to be one device."""
    combined = (Quantity.TEMPERATURE, Quantity.HUMIDITY)
    return [Channel(room, each, floor, room if each in combined else None) for each in _OF_A_ROOM]


def hourly(logs: Mapping[str, Table], last: float, hours: int) -> Table:
    """`hours` rows, the last at the quarter hour that holds `last`. Empty columns are left out.

    Readings are as they were at each row's time, and flags are their share of the hour before.
    """
    start = floor_step(last) - (hours - 1) * HOUR
    columns: dict[str, Floats] = {}
    for room, log in logs.items():
        precision = np.result_type(np.float32, *log.columns.values())  # no finer than the log
        block = off_heap((len(_OF_A_ROOM), hours), precision)
        for channel, values in zip(room_channels(room), block, strict=True):
            if _has_data(found := _room_column(log, channel.quantity, start, hours)):
                columns[channel.column], values[:] = values, found
        for name, channel in OUTDOOR_CHANNELS.items():
            found = _quarters(log, name, start, hours)[:, -1]
            columns[channel.column] = fill(columns.get(channel.column, found), found)
    return Table(start, HOUR, {name: each for name, each in columns.items() if _has_data(each)})


def history_of(
    logs: Mapping[str, Table],
    *,
    time_zone: str,
    room_names: Mapping[str, str],
    floors: Mapping[str, str] | None = None,
) -> SensorHistory:
    """Everything that the logs hold, with each room's sensors as the targets. No log is kept."""
    spans = [(log.start, log.end) for log in logs.values() if len(log)]
    last = max((end - STEP for _, end in spans), default=0) // HOUR * HOUR
    first = min((start for start, _ in spans), default=0)
    table = hourly(logs, last, min(max((last - first) // HOUR + 1, 1), MAX_HOURS))
    channels = [each for room in logs for each in room_channels(room, (floors or {}).get(room))]
    return history_from(table, channels, time_zone=time_zone, room_names=room_names)


def history_from(
    table: Table, channels: list[Channel], *, time_zone: str, room_names: Mapping[str, str]
) -> SensorHistory:
    """The history of those of the rooms' channels that have data, and of the outdoors."""
    known = {
        each.column: each
        for each in (*channels, *OUTDOOR_CHANNELS.values())
        if _has_data(table[each.column])
    }
    targets = [
        n for n, each in known.items() if each.quantity in ESTIMATED and each.room != OUTDOORS
    ]
    return SensorHistory(
        table=table,
        channels=known,
        targets=tuple(targets),
        time_zone=time_zone,
        room_names=room_names,
    )


def _has_data(values: Floats) -> bool:
    return not np.isnan(values).all()


def _quarters(log: Table, name: str, start: int, hours: int) -> Floats:
    """(hours, 4): the rows of the log that end each hour's quarters."""
    single = Table(log.start, STEP, {name: log[name]})
    found = single.window(start - HOUR + STEP, hours * STEPS_PER_HOUR)[name]
    return found.reshape(hours, STEPS_PER_HOUR)


def _room_column(log: Table, quantity: Quantity, start: int, hours: int) -> Floats:
    if quantity is Quantity.HEATING:
        actions = (_quarters(log, f"{kind}_action", start, hours) for kind in SourceKind)
        quarters = reduce(lambda a, b: np.where(np.isnan(a) | (abs(b) > abs(a)), b, a), actions)
    else:
        quarters = _quarters(log, quantity, start, hours)
    if quantity not in FLAGS:
        return quarters[:, -1]
    count = np.isfinite(quarters).sum(axis=1)
    return np.where(count > 0, np.nansum(quarters, axis=1) / np.maximum(count, 1), np.nan)
