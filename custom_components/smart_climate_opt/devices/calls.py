"""Watches what people and automations ask of our devices."""

from collections.abc import Mapping
from typing import Any

from homeassistant.const import (
    ATTR_DOMAIN,
    ATTR_ENTITY_ID,
    ATTR_SERVICE,
    ATTR_SERVICE_DATA,
    ENTITY_MATCH_ALL,
    EVENT_CALL_SERVICE,
    Platform,
)
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback, split_entity_id
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.target import TargetSelection, async_extract_referenced_entity_ids

from ..const import DOMAIN
from .device import Device
from .drivers.base import Driver
from .room import RoomDevices
from .sender import OwnContext


@callback
def async_watch_calls(
    hass: HomeAssistant, devices: Mapping[str, Device[Driver]], rooms: Mapping[str, RoomDevices]
) -> CALLBACK_TYPE:
    """The event comes before the call is carried out, and so before the state changes."""
    domains = {split_entity_id(entity_id)[0] for entity_id in devices}

    @callback
    def concerns_us(data: Mapping[str, Any]) -> bool:
        return data[ATTR_DOMAIN] in domains

    @callback
    def handle(event: Event[Any]) -> None:
        if isinstance(event.context, OwnContext):
            return
        data = event.data[ATTR_SERVICE_DATA]
        targets = _targets(hass, event.data[ATTR_DOMAIN], data)
        for room_id in rooms.keys() & _rooms_behind(hass, targets):
            for thermostat in rooms[room_id].heating.devices:
                thermostat.excuse(event.context)
        for device in devices.values():
            if not targets.isdisjoint(device.driver.members):
                device.note_call(event.data[ATTR_SERVICE], data, event.context)

    return hass.bus.async_listen(EVENT_CALL_SERVICE, handle, concerns_us)


def _targets(hass: HomeAssistant, domain: str, data: Mapping[str, Any]) -> set[str]:
    """The event has the data as it was written, in which ids may be one text with commas."""
    named = data.get(ATTR_ENTITY_ID)
    if named == ENTITY_MATCH_ALL:
        return set(hass.states.async_entity_ids(domain))
    if isinstance(named, str):
        data = {**data, ATTR_ENTITY_ID: [name.strip() for name in named.split(",")]}
    found = async_extract_referenced_entity_ids(hass, TargetSelection(dict(data)))
    everything = found.referenced | found.indirectly_referenced
    return {entity_id for entity_id in everything if entity_id.startswith(f"{domain}.")}


def _rooms_behind(hass: HomeAssistant, targets: set[str]) -> set[str]:
    """The rooms whose own climate entity is among the targets."""
    entries = filter(None, map(er.async_get(hass).async_get, targets))
    return {
        entry.config_subentry_id
        for entry in entries
        if entry.platform == DOMAIN
        and entry.domain == Platform.CLIMATE
        and entry.config_subentry_id
    }
