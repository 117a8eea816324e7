"""Where sensors are, as far as Home Assistant's registries tell."""

from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from ..const import DOMAIN
from ..settings import RoomSettings
from ..sources.readings import device_temperature, mean_of
from ..sources.units import is_live
from .state import Placement


def area_of(hass: HomeAssistant, entity_id: str | None) -> str | None:
    entry = er.async_get(hass).async_get(entity_id) if entity_id else None
    return er.async_get_effective_area_id(hass, entry) if entry else None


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
    """The mean of the thermostats' own readings."""
    states = map(hass.states.get, settings.thermostats)
    return mean_of(device_temperature(hass, state) for state in states if is_live(state))
