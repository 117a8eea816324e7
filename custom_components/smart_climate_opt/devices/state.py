"""What is remembered about devices across restarts. Times are UTC epoch seconds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from ..engine.smart_climate_engine.home.boiler import HeatDemand
from ..engine.smart_climate_engine.home.shared_thermostat import Request
from ..engine.smart_climate_engine.home.skew import Skew
from ..engine.smart_climate_engine.room.reading import Mode


class Control(StrEnum):
    """A room's devices of one kind, which share a control switch."""

    HEATING = "heating"
    LAMPS = "lamps"
    BLINDS = "blinds"


@dataclass(frozen=True, kw_only=True)
class Setting:
    """The part of a device's state that a person or we can set. None is unknown, or any.

    Temperatures are in Home Assistant's unit, and levels run from 0 to 100.
    """

    mode: str | None = None
    value: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def parts(self) -> dict[str, str | float]:
        return {name: part for name, part in vars(self).items() if part is not None}


@dataclass(frozen=True, kw_only=True)
class Traits:
    """What a device last said it can do."""

    features: int = 0
    modes: tuple[str, ...] = ()
    device_class: str | None = None
    minimum: float | None = None
    maximum: float | None = None
    step: float | None = None


@dataclass(frozen=True, kw_only=True)
class Command:
    """The setting that we want a device to have, and how far it has got."""

    setting: Setting
    origin: Setting  # what the device showed before
    safety: bool = False
    tries: int = 0
    sent_at: float = 0.0
    due: float | None = None  # when to stop waiting for the device; None once we have
    answer: Setting | None = None  # as near as the device can get, where that is not `setting`
    moved_at: float | None = None  # when it was last seen on its way
    failed: bool = False


@dataclass(frozen=True, kw_only=True)
class Echo:
    """A setting that the device may still report without anyone having touched it."""

    setting: Setting
    until: float


@dataclass(kw_only=True)
class Record:
    """One device. It holds all that a hand-back needs, as the room may be gone by then."""

    traits: Traits | None = None
    inverted: bool = False
    seen: Setting = Setting()
    direction: Mode = Mode.OFF  # of a thermostat: whether it last heated or cooled
    command: Command | None = None
    echoes: tuple[Echo, ...] = ()
    ours: bool = False  # the setting is one that we sent, so a hand-back is owed
    found: Setting | None = None  # the last setting that was not ours
    normal: Setting | None = None  # of a thermostat: what keeps its room comfortable
    touched_at: float | None = None  # by a person
    turned_off: bool = False  # by a person
    held_until: float | None = None  # by the `hold` action


@dataclass(kw_only=True)
class RoomRecord:
    """One room. Its last wishes count for devices that it shares, until it decides again."""

    controls: frozenset[Control]
    decided_at: float = 0.0
    fuel_demand: bool = False
    requests: Mapping[str, Request] = field(default_factory=dict)  # by entity id, as below
    levels: Mapping[str, float] = field(default_factory=dict)
    skews: Mapping[str, Skew] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class DevicesState:
    """Records are changed only by replacing a field, so shallow copies make a snapshot."""

    devices: Mapping[str, Record] = field(default_factory=dict)  # by entity id
    rooms: Mapping[str, RoomRecord] = field(default_factory=dict)
    heat_demand: HeatDemand = field(default_factory=HeatDemand)
