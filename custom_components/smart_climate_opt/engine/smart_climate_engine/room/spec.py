"""What a room has and what its people want: everything that is set rather than learnt."""

from dataclasses import dataclass
from enum import StrEnum

from ..errors import InputError


@dataclass(frozen=True, kw_only=True)
class Place:
    """Where the home is."""

    time_zone: str
    latitude: float
    longitude: float
    country: str | None = None


class SourceKind(StrEnum):
    HEAT_PUMP = "heat_pump"  # split units too
    ELECTRIC = "electric"  # resistive
    FUEL = "fuel"  # a boiler or district heat, at a price of its own


class Emitter(StrEnum):
    AIR = "air"
    RADIATOR = "radiator"
    FLOOR = "floor"


@dataclass(frozen=True, kw_only=True)
class HeatSource:
    """One thermostat and what it drives. Temperatures are °C."""

    id: str
    kind: SourceKind = SourceKind.HEAT_PUMP
    emitter: Emitter | None = None  # only a first guess for the lag, which is learnt
    can_heat: bool = True
    can_cool: bool = False
    min_setpoint: float = 7.0
    max_setpoint: float = 30.0
    setpoint_step: float = 0.5
    rated_power_w: float | None = None  # drawn at full load: electricity, or fuel
    fuel_price: float | None = None  # money per kWh of fuel
    efficiency: float | None = None  # heat per unit drawn; a heat pump's rated COP at 7 °C
    min_run_minutes: float = 15.0
    min_rest_minutes: float = 10.0

    def __post_init__(self) -> None:
        if self.min_setpoint > self.max_setpoint or self.setpoint_step <= 0:
            raise InputError(f"{self.id} needs min_setpoint <= max_setpoint and a positive step")


@dataclass(frozen=True, kw_only=True)
class Lamp:
    """All of a room's lamps, which are set together."""

    power_w: float = 20.0
    dimmable: bool = True


@dataclass(frozen=True, kw_only=True)
class Blind:
    """All of a room's blinds. Position 100 lets the sun in and 0 shades, awnings included."""

    motorised: bool = True  # otherwise it gets advice
    positionable: bool = True
    wind_limit: float | None = None  # m/s above which it is pulled in


@dataclass(frozen=True, kw_only=True)
class Preference:
    """One occupant's wish for part of the day, in local hours. Equal hours mean all day."""

    occupant: str = ""
    from_hour: float = 0.0
    to_hour: float = 0.0
    temperature_min: float
    temperature_max: float
    illuminance_min: float | None = None

    def __post_init__(self) -> None:
        if self.temperature_min > self.temperature_max:
            raise InputError("temperature_min is above temperature_max; swap them")


@dataclass(frozen=True, kw_only=True)
class Comfort:
    """The room's own band, and the preferences whose mean replaces it while they apply."""

    temperature_min: float = 20.0
    temperature_max: float = 25.0
    illuminance_min: float = 150.0
    co2_max: float = 1000.0
    voc_max: float | None = None  # in the sensor's own unit; by default from the room's history
    humidity_max: float = 60.0
    frost_temperature: float = 7.0
    sleep: tuple[float, float] | None = None  # local hours, from and to
    bedroom: bool = False  # occupied in its sleep hours, whatever a sensor says
    preferences: tuple[Preference, ...] = ()

    def __post_init__(self) -> None:
        if self.temperature_min > self.temperature_max:
            raise InputError("temperature_min is above temperature_max; swap them")


@dataclass(frozen=True, kw_only=True)
class Weights:
    """How much each term of the objective counts, from 0.1 to 10."""

    cost: float = 1.0
    temperature: float = 1.0
    light: float = 1.0
    air: float = 1.0

    def __post_init__(self) -> None:
        if min(self.cost, self.temperature, self.light, self.air) <= 0:
            raise InputError("every weight must be above 0")


@dataclass(frozen=True, kw_only=True)
class RoomSpec:
    """A room as the engine knows it. Sizes that are None get typical values."""

    name: str
    place: Place
    comfort: Comfort = Comfort()
    weights: Weights = Weights()
    sources: tuple[HeatSource, ...] = ()
    lamp: Lamp | None = None
    blind: Blind | None = None
    has_window: bool = True  # that can be opened
    has_door: bool = False  # to the rest of the home
    door_open_at_night: bool = False
    floor_area_m2: float | None = None
    volume_m3: float | None = None
    window_area_m2: float | None = None
    window_azimuth_deg: float | None = None  # 90 is east, 180 south
