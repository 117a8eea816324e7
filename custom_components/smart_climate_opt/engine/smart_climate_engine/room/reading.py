"""A room at one moment, in the engine's units. None means that nothing tells."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum


class Mode(IntEnum):
    """Which way heat is moved."""

    COOL = -1
    OFF = 0
    HEAT = 1


class Charge(StrEnum):
    """Who is in charge of a device."""

    US = "us"
    PERSON = "person"  # changed or turned off by hand, or on hold; safety rules still apply
    NOBODY = "nobody"  # control is switched off: watch and advise only
    OFFLINE = "offline"


@dataclass(frozen=True, kw_only=True)
class ThermostatState:
    """`setpoint` is on the room thermometer's scale, with the device's own skew taken out."""

    mode: Mode
    setpoint: float | None = None
    action: Mode | None = None  # what it is doing now; OFF while idle
    charge: Charge = Charge.US


@dataclass(frozen=True, kw_only=True)
class LevelState:
    """A lamp's brightness or a blind's position, 0 to 100."""

    level: float | None
    charge: Charge = Charge.US


@dataclass(frozen=True, kw_only=True)
class Reading:
    time: float
    temperature: float | None = None  # °C
    humidity: float | None = None  # %
    co2: float | None = None  # ppm
    voc: float | None = None  # the sensor's own unit
    illuminance: float | None = None  # lx
    estimated: frozenset[str] = frozenset()  # fields above from a virtual sensor; never learnt from
    device_temperature: float | None = None  # a thermostat's own thermometer, uncorrected
    hall_temperature: float | None = None  # behind the door
    outdoor_temperature: float | None = None
    outdoor_humidity: float | None = None
    cloud_coverage: float | None = None  # %
    wind_speed: float | None = None  # m/s, the gust where known
    raining: bool = False
    occupied: bool | None = None  # from a real occupancy sensor only
    scheduled: bool | None = None
    anyone_home: bool | None = None
    away: bool = False  # on holiday: nobody is expected back
    comfort_off: bool = False  # the room's own climate entity is off: frost protection only
    window_open: bool | None = None
    door_open: bool | None = None
    blind_blocked: bool = False  # the door under the blind is not known to be shut
    hvac_power: float | None = None  # W of electricity
    import_price: float | None = None  # money per kWh
    export_price: float | None = None
    pv_power: float | None = None  # W, the whole home's
    spare_pv: float | None = None  # W left for this room by the rest of the home
    thermostats: Mapping[str, ThermostatState] = field(default_factory=dict)  # by source id
    lamp: LevelState | None = None
    blind: LevelState | None = None
