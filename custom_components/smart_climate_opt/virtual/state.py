"""What the virtual sensors are given, what they give, and what they keep across restarts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from ..engine.smart_climate_engine.sensors.channels import Quantity
from ..engine.smart_climate_engine.sensors.liveness import Watch
from ..engine.smart_climate_engine.sensors.model import SensorModel
from ..engine.smart_climate_engine.sensors.stand_in import Offset
from ..engine.smart_climate_engine.table import Table
from ..settings import RoomSettings


@dataclass(frozen=True)
class VirtualRoom:
    name: str
    settings: RoomSettings
    log: Callable[[], Table]


class Source(StrEnum):
    MEASURED = "measured"
    ESTIMATED = "estimated"
    THERMOSTAT = "thermostat"


@dataclass(frozen=True)
class SensorValue:
    value: float
    source: Source
    inputs: tuple[str, ...] = ()
    error: float | None = None  # the truth is this near nine times in ten


@dataclass(frozen=True, kw_only=True)
class Placement:
    """Which sensor a room was given, and where that sensor was."""

    entity: str | None = None
    area: str | None = None
    taken: bool = False  # by another room, although this room's form still names it


@dataclass(frozen=True, kw_only=True)
class SensorState:
    placement: Placement = field(default_factory=Placement)
    watch: Watch = field(default_factory=Watch)
    offset: Offset = field(default_factory=Offset)


@dataclass(frozen=True)
class Stretch:
    """Rows of a room's log that hold a value which was not the room's."""

    room: str
    quantity: Quantity
    start: float
    end: float


@dataclass(frozen=True, kw_only=True)
class VirtualState:
    """Both mappings are by column."""

    sensors: Mapping[str, SensorState] = field(default_factory=dict)
    models: Mapping[str, SensorModel] = field(default_factory=dict)
    untrusted: tuple[Stretch, ...] = ()
