"""The devices under which Home Assistant shows the home and each room."""

import asyncio
from collections.abc import Mapping

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr

from .const import DOMAIN
from .settings import RoomSettings


async def async_register_devices(hass: HomeAssistant, entry: ConfigEntry) -> dict[str, str]:
    """Returns the ids of the devices that are new, by room id."""
    registry, new = dr.async_get(hass), {}
    known = {device.id for device in dr.async_entries_for_config_entry(registry, entry.entry_id)}
    registry.async_get_or_create(
        config_entry_id=entry.entry_id,
        identifiers={(DOMAIN, entry.entry_id)},
        entry_type=dr.DeviceEntryType.SERVICE,
        name="Smart Climate",
        model="Home",
    )
    for room_id, subentry in entry.subentries.items():
        device = registry.async_get_or_create(
            config_entry_id=entry.entry_id,
            config_subentry_id=room_id,
            identifiers={(DOMAIN, room_id)},
            entry_type=dr.DeviceEntryType.SERVICE,
            name=subentry.title,
            model="Room",
        )
        if device.id not in known:
            new[room_id] = device.id
        await asyncio.sleep(0)  # with many rooms, the event loop must get its turn
    return new


def device_id_of(hass: HomeAssistant, entry_id: str, owner_id: str) -> str:
    """`owner_id` is a room's id, or the entry's for the home."""
    return dr.async_get_device_id_by_identifier(hass, (DOMAIN, owner_id), config_entry_id=entry_id)


@callback
def async_move_into_areas(
    hass: HomeAssistant, device_ids: Mapping[str, str], rooms: Mapping[str, RoomSettings]
) -> None:
    """Call this once the entities exist, or their ids would begin with the name twice."""
    for room_id in device_ids.keys() & rooms.keys():
        if (area := rooms[room_id].area) and ar.async_get(hass).async_get_area(area):
            dr.async_get(hass).async_update_device(device_ids[room_id], area_id=area)
