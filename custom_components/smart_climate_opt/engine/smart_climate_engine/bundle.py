"""The bundle: everything that the trainer hands to the integration."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .archive import MB, Archive
from .control.policy import Policy
from .energy.model import EnergyModel
from .room.model import RoomModel
from .sensors.model import SensorModels

MAX_BUNDLE_BYTES = 64 * MB


@dataclass(frozen=True, kw_only=True, eq=False)
class RoomBundle:
    name: str = ""  # finds the room when its id comes from a site file
    model: RoomModel
    policy: Policy


@dataclass(frozen=True, kw_only=True, eq=False)
class Bundle:
    rooms: Mapping[str, RoomBundle] = field(default_factory=dict)  # by room id
    sensors: SensorModels | None = None
    energy: EnergyModel | None = None
    saw_fahrenheit: bool = False  # so `predict` cannot take a table without units to be in °C


BUNDLE = Archive(
    kind="bundle",
    content=Bundle,
    version=1,
    max_bytes=MAX_BUNDLE_BYTES,
    max_unpacked_bytes=256 * MB,
    way_out="Use the zip file that the trainer wrote, as it is, or train again.",
)
read_bundle, write_bundle = BUNDLE.read, BUNDLE.write
