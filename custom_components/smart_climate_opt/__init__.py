"""Smart Climate Opt: heating, lamps and blinds, run for comfort at the lowest cost."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

import numpy.ma  # noqa: F401  (numpy would load it at first use, blocking the event loop)
from homeassistant.config_entries import ConfigSubentry
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import ConfigEntryError, ConfigEntryNotReady
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.typing import ConfigType

from .api import async_setup_api
from .card import async_setup_card
from .const import DOMAIN
from .devices import async_hand_back
from .engine.smart_climate_engine.documents import from_document
from .engine.smart_climate_engine.errors import InputError
from .issues import async_clear_notices, async_report_once, async_set_notice
from .registry import async_move_into_areas, async_register_devices
from .renames import async_follow_renames, async_put_back_renames, async_take_renames
from .runtime.home import Home, SmartClimateConfigEntry
from .services import async_setup_services
from .settings import HomeSettings, RoomSettings
from .storage.stores import Stores

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = [
    Platform.BINARY_SENSOR,
    Platform.CLIMATE,
    Platform.NUMBER,
    Platform.SENSOR,
    Platform.SWITCH,
]


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    async_setup_services(hass)
    async_setup_api(hass)
    await async_setup_card(hass)
    async_follow_renames(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: SmartClimateConfigEntry) -> bool:
    entry.async_on_unload(entry.add_update_listener(_async_reload))
    try:
        settings = from_document(HomeSettings, entry.data)
    except InputError as error:
        raise ConfigEntryError(
            translation_domain=DOMAIN,
            translation_key="invalid_settings",
            translation_placeholders={"problem": str(error)},
        ) from error
    subentries, renames = entry.subentries, async_take_renames(hass)
    rooms = await _async_readable_rooms(hass, subentries)
    stores = Stores(hass, entry)
    try:
        await stores.async_load(renames)
    except ConfigEntryNotReady:
        async_put_back_renames(hass, renames)
        raise

    new_devices = await async_register_devices(hass, entry)
    await stores.async_forget_all_but(subentries)
    entry.runtime_data = home = Home(hass, entry, settings, rooms, stores)
    await home.async_load(new_devices.keys())
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    async_move_into_areas(hass, new_devices, rooms)
    await home.async_start()
    return True


async def async_unload_entry(hass: HomeAssistant, entry: SmartClimateConfigEntry) -> bool:
    await entry.runtime_data.async_stop()
    async_clear_notices(hass)
    if entry.disabled_by:
        await _async_hand_back(hass, Stores(hass, entry))
    unloaded = True
    for platform in PLATFORMS:
        await asyncio.sleep(0)  # removing entities never lets the event loop run by itself
        unloaded &= await hass.config_entries.async_unload_platforms(entry, [platform])
    return unloaded


async def async_remove_entry(hass: HomeAssistant, entry: SmartClimateConfigEntry) -> None:
    async_clear_notices(hass, unconfirmed_too=True)
    stores = Stores(hass, entry)
    await _async_hand_back(hass, stores)
    await stores.async_remove()


async def _async_hand_back(hass: HomeAssistant, stores: Stores) -> None:
    store = stores.devices
    renames = async_take_renames(hass)
    try:
        await store.async_load(renames)
    except ConfigEntryNotReady:
        async_put_back_renames(hass, renames)
        async_report_once(hass, "hand_back_unknown", "devices")
        return
    store.async_save(replace(await async_hand_back(hass, store.value)), within=1)
    await store.async_flush()


async def _async_reload(hass: HomeAssistant, entry: SmartClimateConfigEntry) -> None:
    await asyncio.sleep(0)  # one change may update the entry and several rooms, one by one
    await hass.config_entries.async_reload(entry.entry_id)


async def _async_readable_rooms(
    hass: HomeAssistant, subentries: Mapping[str, ConfigSubentry]
) -> dict[str, RoomSettings]:
    rooms = {}
    for room_id, subentry in subentries.items():
        await asyncio.sleep(0)  # with many rooms, the event loop must get its turn
        try:
            rooms[room_id] = from_document(RoomSettings, subentry.data)
        except InputError as error:
            async_set_notice(
                hass, "invalid_room", room_id, True, room=subentry.title, problem=str(error)
            )
    return rooms
