"""What the user chose, as it is stored in the config entry and its room subentries.

The stored data is `to_document` of these classes, in the engine's units.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .engine.smart_climate_engine.room.spec import Comfort, Emitter, HeatSource, Lamp, SourceKind


@dataclass(frozen=True, kw_only=True)
class TariffPeriod:
    """A row of a time-of-use table, in local hours. Equal hours mean all day."""

    from_hour: float
    to_hour: float
    price: float
    weekdays: tuple[int, ...] = (0, 1, 2, 3, 4, 5, 6)


@dataclass(frozen=True, kw_only=True)
class PriceSettings:
    """An entity's prices or, without one, `fixed` wherever no period applies. Money per kWh."""

    entity: str | None = None
    unit: str | None = None  # "kWh", "cents" or "MWh", where the entity's own unit does not tell
    surcharge: float = 0.0  # added before VAT
    vat_percent: float = 0.0  # not added to a source that has it already
    billed_hourly: bool = False
    fixed: float | None = None
    periods: tuple[TariffPeriod, ...] = ()


@dataclass(frozen=True, kw_only=True)
class HomeSettings:
    import_price: PriceSettings = PriceSettings()
    export_price: PriceSettings = PriceSettings()
    weather: str | None = None
    outdoor_temperature: str | None = None  # these three sensors go before the weather entity
    outdoor_humidity: str | None = None
    wind_speed: str | None = None
    solar_forecasts: tuple[str, ...] = ()  # config entry ids; by default the Energy dashboard's
    pv_power: str | None = None
    meter: str | None = None  # the household's use, power or energy; else the Energy dashboard's
    people: tuple[str, ...] = ()  # by default every person
    away: str | None = None  # on while on holiday
    boiler: str | None = None  # a switch that follows the heat demand
    boiler_min_run_minutes: float = 10.0
    boiler_min_rest_minutes: float = 10.0


@dataclass(frozen=True, kw_only=True)
class SourceSettings:
    """What a thermostat cannot say about itself; see `HeatSource`."""

    kind: SourceKind | None = None  # by default from what the device can do
    emitter: Emitter | None = None
    rated_power_w: float | None = None
    fuel_price: float | None = None
    efficiency: float | None = None
    min_run_minutes: float = HeatSource.min_run_minutes
    min_rest_minutes: float = HeatSource.min_rest_minutes


@dataclass(frozen=True, kw_only=True)
class RoomSettings:
    """The room's name is its subentry's title."""

    area: str | None = None
    thermostats: tuple[str, ...] = ()
    sources: Mapping[str, SourceSettings] = field(default_factory=dict)  # by thermostat
    lights: tuple[str, ...] = ()
    covers: tuple[str, ...] = ()
    temperature: str | None = None
    humidity: str | None = None
    co2: str | None = None
    voc: str | None = None
    illuminance: str | None = None
    occupancy: tuple[str, ...] = ()
    schedule: str | None = None
    windows: tuple[str, ...] = ()
    doors: tuple[str, ...] = ()  # to the rest of the home
    balcony_doors: tuple[str, ...] = ()  # under a blind; they also count as windows
    hall_temperature: str | None = None
    hvac_power: str | None = None
    comfort: Comfort = field(default_factory=Comfort)
    control_heating: bool = False  # the first state of each control switch
    control_lamps: bool = False
    control_blinds: bool = False
    hold_minutes: float = 120.0
    lamp_power_w: float = Lamp.power_w
    inverted_covers: tuple[str, ...] = ()  # those of `covers` that shade when reported open
    wind_limit: float | None = None  # m/s; awnings have one by default
    manual_blind: bool = False
    window_advice: bool = True
    door_open_at_night: bool = False
    floor_area_m2: float | None = None
    volume_m3: float | None = None
    window_area_m2: float | None = None
    window_azimuth_deg: float | None = None
