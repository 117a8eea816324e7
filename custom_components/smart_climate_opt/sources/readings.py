"""A `Reading` from a set of states, be they the present ones or recorded ones."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from statistics import fmean

from homeassistant.components.climate.const import ATTR_CURRENT_TEMPERATURE
from homeassistant.const import STATE_HOME
from homeassistant.core import HomeAssistant, State

from ..engine.smart_climate_engine.room.reading import Reading
from ..engine.smart_climate_engine.room.spec import Place
from ..settings import HomeSettings, RoomSettings
from .sky import WET, cloud_coverage, wind_speed
from .units import (
    CO2,
    HUMIDITY,
    ILLUMINANCE,
    OUTDOOR_TEMPERATURE,
    POWER,
    TEMPERATURE,
    VOC,
    WIND_SPEED,
    Quantity,
    flag,
    is_live,
    number,
    texts,
)

Lookup = Callable[[str], State | None]


def any_of(flags: Iterable[bool | None]) -> bool | None:
    """Whether any is true, among those that are known; None if none is."""
    known = [value for value in flags if value is not None]
    return any(known) if known else None


def mean_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def first_of(*values: float | None) -> float | None:
    return next((value for value in values if value is not None), None)


def present(state: State | None) -> bool | None:
    """Whether a person, a tracker, a sensor or a count of people says that someone is there."""
    if not is_live(state):
        return None
    if (count := number(state.state)) is not None:
        return count > 0
    # A person in a smaller zone inside the home zone has that zone's name as the state.
    in_zones = texts(state.attributes.get("in_zones"))
    return state.state == STATE_HOME or bool(flag(state)) or "zone.home" in in_zones


def device_temperature(hass: HomeAssistant, thermostat: State) -> float | None:
    """A thermostat's own reading. Exactly 0 is what one shows that has none."""
    shown = thermostat.attributes.get(ATTR_CURRENT_TEMPERATURE) or None
    return TEMPERATURE.convert(shown, hass.config.units.temperature_unit) or None


def pv_power(hass: HomeAssistant, state: State | None) -> float | None:
    power = POWER.of(hass, state)
    return None if power is None else max(power, 0.0)  # inverters draw a little at night


def place_of(hass: HomeAssistant) -> Place:
    config = hass.config
    return Place(
        time_zone=config.time_zone,
        latitude=config.latitude,
        longitude=config.longitude,
        country=config.country,
    )


def home_reading(
    hass: HomeAssistant, settings: HomeSettings, people: Iterable[str], get: Lookup, time: float
) -> Reading:
    """The weather and who is in. A sensor goes before the weather entity."""

    def sensor(quantity: Quantity, entity_id: str | None) -> float | None:
        return quantity.of(hass, get(entity_id)) if entity_id else None

    weather = get(settings.weather) if settings.weather else None
    sky = {"condition": weather.state, **weather.attributes} if weather else {}
    at_home = [present(get(person)) for person in people]
    return Reading(
        time=time,
        outdoor_temperature=first_of(
            sensor(OUTDOOR_TEMPERATURE, settings.outdoor_temperature),
            OUTDOOR_TEMPERATURE.convert(sky.get("temperature"), sky.get("temperature_unit")),
        ),
        outdoor_humidity=first_of(
            sensor(HUMIDITY, settings.outdoor_humidity), HUMIDITY.convert(sky.get("humidity"))
        ),
        wind_speed=first_of(sensor(WIND_SPEED, settings.wind_speed), wind_speed(sky, sky)),
        cloud_coverage=cloud_coverage(sky),
        raining=sky.get("condition") in WET,
        # Someone who cannot be located may well be at home.
        anyone_home=None if None in at_home and not any(at_home) else any_of(at_home),
        away=bool(settings.away and flag(get(settings.away))),
        pv_power=pv_power(hass, get(settings.pv_power) if settings.pv_power else None),
    )


def room_reading(
    hass: HomeAssistant, settings: RoomSettings, get: Lookup, home: Reading
) -> Reading:
    """The home's reading with the room's own sensors added."""

    def sensor(quantity: Quantity, entity_id: str | None) -> float | None:
        return quantity.of(hass, get(entity_id)) if entity_id else None

    power = sensor(POWER, settings.hvac_power)
    return replace(
        home,
        temperature=sensor(TEMPERATURE, settings.temperature),
        humidity=sensor(HUMIDITY, settings.humidity),
        co2=sensor(CO2, settings.co2),
        voc=sensor(VOC, settings.voc),
        illuminance=sensor(ILLUMINANCE, settings.illuminance),
        hall_temperature=sensor(TEMPERATURE, settings.hall_temperature),
        hvac_power=None if power is None else abs(power),  # a clamp may be fitted either way round
        occupied=any_of(present(get(entity_id)) for entity_id in settings.occupancy),
        scheduled=flag(get(settings.schedule)) if settings.schedule else None,
        window_open=any_of(flag(get(e)) for e in (*settings.windows, *settings.balcony_doors)),
        door_open=any_of(flag(get(entity_id)) for entity_id in settings.doors),
        blind_blocked=any(flag(get(door)) is not False for door in settings.balcony_doors),
    )


def home_entities(settings: HomeSettings) -> set[str]:
    """What `home_reading` reads, apart from the people."""
    outdoors = (settings.outdoor_temperature, settings.outdoor_humidity, settings.wind_speed)
    return {e for e in (*outdoors, settings.weather, settings.away, settings.pv_power) if e}


def room_entities(settings: RoomSettings) -> set[str]:
    """What `room_reading` reads."""
    air = (settings.temperature, settings.humidity, settings.co2, settings.voc)
    others = (settings.illuminance, settings.hall_temperature, settings.hvac_power)
    contacts = (*settings.windows, *settings.doors, *settings.balcony_doors)
    return {e for e in (*air, *others, settings.schedule, *settings.occupancy, *contacts) if e}
