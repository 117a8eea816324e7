"""Where sensors are, as far as Home Assistant's registries tell."""

from homeassistant.components.climate.const import ATTR_CURRENT_TEMPERATURE
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from ..const import DOMAIN
from ..settings import RoomSettings
from ..sources.readings import mean_of
from ..sources.units import TEMPERATURE, is_live
from .state import Placement


def area_of(hass: HomeAssistant, entity_id: str | None) -> str | None:
    entry = er.async_get(hass).async_get(entity_id) if entity_id else None
    if entry is None or entry.area_id or not entry.device_id:
        return entry.area_id if entry else None
    device = dr.async_get(hass).async_get(entry.device_id)
    return device.area_id if device else None


def device_of(hass: HomeAssistant, entity_id: str | None) -> str | None:
    entry = er.async_get(hass).async_get(entity_id) if entity_id else None
    return entry.device_id if entry else None


def floor_of(hass: HomeAssistant, settings: RoomSettings) -> str | None:
    area_id = settings.area or area_of(hass, settings.temperature)
    area = ar.async_get(hass).async_get_area(area_id) if area_id else None
    return area.floor_id if area else None


def has_left(hass: HomeAssistant, placement: Placement, room_area: str | None) -> bool:
    """Whether the sensor was taken out on purpose: unchosen, deleted, disabled or moved."""
    if placement.entity is None or placement.taken:
        return True
    if (entry := er.async_get(hass).async_get(placement.entity)) is None:
        return hass.states.get(placement.entity) is None
    if entry.disabled or entry.platform == DOMAIN:  # an estimate must never pass for a reading
        return True
    known_areas = {room_area, placement.area} - {None}
    return bool(known_areas) and area_of(hass, placement.entity) not in {None, *known_areas}


def thermometer(hass: HomeAssistant, settings: RoomSettings) -> float | None:
    """The mean of the thermostats' own readings. Exactly 0 is what one shows that has none."""
    unit = hass.config.units.temperature_unit
    return mean_of(
        TEMPERATURE.convert(state.attributes.get(ATTR_CURRENT_TEMPERATURE) or None, unit) or None
        for state in map(hass.states.get, settings.thermostats)
        if is_live(state)
    )
