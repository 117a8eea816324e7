"""What the controller wants done, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from ..room.reading import Mode
from ..table import Table


@dataclass(frozen=True, kw_only=True)
class ThermostatWish:
    """`setpoint` is °C on the room thermometer's scale; with OFF it is the frost limit."""

    mode: Mode
    setpoint: float
    safety: bool = False  # outranks a person's change


@dataclass(frozen=True, kw_only=True)
class LevelWish:
    level: float
    safety: bool = False


class Move(StrEnum):
    NONE = "none"
    OPEN = "open"
    CLOSE = "close"


class AdviceReason(StrEnum):
    STALE_AIR = "stale_air"
    DAMP_AIR = "damp_air"
    FREE_COOLING = "free_cooling"
    FREE_WARMTH = "free_warmth"
    DAYLIGHT = "daylight"
    AIRED = "aired"
    KEEP_WARM = "keep_warm"
    KEEP_COOL = "keep_cool"
    RAIN = "rain"
    ROOM_EMPTY = "room_empty"
    NIGHT = "night"


@dataclass(frozen=True, kw_only=True)
class Advice:
    move: Move = Move.NONE
    reason: AdviceReason | None = None
    prompt: bool = False  # tell people now; otherwise it merely still stands


class Status(StrEnum):
    """What the heating and cooling does, and why."""

    COMFORTABLE = "comfortable"
    HEATING = "heating"
    COOLING = "cooling"
    PREHEATING_FOR_ARRIVAL = "preheating_for_arrival"
    PRECOOLING_FOR_ARRIVAL = "precooling_for_arrival"
    STORING_CHEAP_ENERGY = "storing_cheap_energy"
    STORING_SOLAR_ENERGY = "storing_solar_energy"
    WAITING_FOR_LOWER_PRICE = "waiting_for_lower_price"
    EMPTY = "empty"
    WINDOW_OPEN = "window_open"
    FROST_PROTECTION = "frost_protection"
    MINIMUM_RUN_TIME = "minimum_run_time"
    MINIMUM_REST_TIME = "minimum_rest_time"
    MANUAL_HOLD = "manual_hold"
    WATCHING = "watching"
    DEVICE_OFFLINE = "device_offline"
    NO_TEMPERATURE = "no_temperature"
    OFF = "off"


class Notice(StrEnum):
    """Something that the user should look into, for as long as it is listed."""

    FROST_WITH_OPEN_WINDOW = "frost_with_open_window"
    HEATING_HAS_NO_EFFECT = "heating_has_no_effect"
    WIND_UNKNOWN = "wind_unknown"


@dataclass(frozen=True, kw_only=True)
class Decision:
    """A device without a wish is left as it is. A wish may repeat the device's present state.

    `plan` has 96 quarter hours from the present one, with the columns `temperature` (intended, at
    the row's end), `temperature_min`, `temperature_max`, `occupancy` (0 to 1), `heat` (W,
    negative for cooling), `hvac_power` (W of electricity), `import_price`, `price_estimated`
    (0 or 1), `spare_pv` (W) and `outdoor_temperature`.
    """

    status: Status
    temperature_min: float  # the band that applies now
    temperature_max: float
    plan: Table
    thermostats: Mapping[str, ThermostatWish] = field(default_factory=dict)  # by source id
    lamp: LevelWish | None = None
    blind: LevelWish | None = None
    window_advice: Advice = Advice()
    door_advice: Advice = Advice()
    blind_advice: Advice = Advice()  # for a blind without a motor
    fuel_demand: bool = False  # a fuel source of this room wants the boiler to run
    notices: frozenset[Notice] = frozenset()
    proposal_kept: bool | None = None  # None without a policy
