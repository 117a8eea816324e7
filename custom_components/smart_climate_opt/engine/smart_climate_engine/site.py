"""A home and its history: what the integration exports and the trainer learns from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

import numpy as np

from .archive import MB, Archive
from .clock import DAY, STEP
from .errors import InputError
from .room.spec import Place, RoomSpec
from .sensors.model import SensorHistory
from .table import Table

MAX_ROOMS = 100
LAST_TIME = 200 * 365 * DAY


@dataclass(frozen=True, kw_only=True, eq=False)
class RoomHistory:
    spec: RoomSpec
    log: Table

    def __post_init__(self) -> None:
        _check_place(self.spec.place)
        _check_table(self.log)
        if self.log.step != STEP:
            raise InputError(f"the log of {self.spec.name} is not in quarter hours")


@dataclass(frozen=True, kw_only=True, eq=False)
class Site:
    place: Place
    rooms: Mapping[str, RoomHistory] = field(default_factory=dict)  # by room id
    sensors: SensorHistory | None = None
    energy: Table | None = None  # the household's use, and the weather

    def __post_init__(self) -> None:
        _check_place(self.place)
        if len(self.rooms) > MAX_ROOMS:
            raise InputError(f"a site can have at most {MAX_ROOMS} rooms")
        if self.sensors is not None:
            zone_named(self.sensors.time_zone)
            _check_table(self.sensors.table)
        if self.energy is not None:
            _check_table(self.energy)


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(f"{name!r} is not a time zone; use a name like Europe/Berlin") from None


def _check_place(place: Place) -> None:
    zone_named(place.time_zone)
    if abs(place.latitude) > 90 or abs(place.longitude) > 180:
        raise InputError("latitude must be within ±90 and longitude within ±180")


def _check_table(table: Table) -> None:
    if not 0 <= table.start <= table.end <= LAST_TIME or table.step > DAY:
        raise InputError("a table's times are out of range")
    if any(np.isinf(values).any() for values in table.columns.values()):
        raise InputError("a table holds an infinite number")


SITE = Archive(
    kind="site export",
    content=Site,
    version=1,
    max_bytes=256 * MB,
    max_unpacked_bytes=1000 * MB,
    way_out="Download the export from Home Assistant again, and leave it zipped.",
)
read_site, write_site = SITE.read, SITE.write
