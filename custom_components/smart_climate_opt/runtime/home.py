"""The home at run time: it puts the parts together and keeps their time."""

import asyncio
import logging
import time
from collections.abc import Collection, Coroutine
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, TypeAlias

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.event import async_track_time_change
from homeassistant.helpers.start import async_at_started
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator

from ..const import DOMAIN
from ..devices import Devices
from ..engine.smart_climate_engine.bundle import Bundle
from ..engine.smart_climate_engine.clock import HOUR
from ..engine.smart_climate_engine.home.air_quality import AirQuality, air_quality
from ..settings import HomeSettings, RoomSettings
from ..sources.home import HomeSources
from ..storage.stores import Stores
from ..usage import UsageForecast
from ..virtual import VirtualRoom, VirtualSensors
from .announcer import Announcer
from .inputs import Inputs
from .learning import Learning, async_guarded
from .room import Room, Shared
from .scheduler import Scheduler
from .training import Training

SmartClimateConfigEntry: TypeAlias = "ConfigEntry[Home]"

_LOGGER = logging.getLogger(__name__)
_RARELY = 6 * HOUR


@dataclass(frozen=True)
class HomeFigures:
    price: float | None = None
    saved: float | None = None
    air: AirQuality | None = None


@callback
def loaded_home(hass: HomeAssistant) -> "Home | None":
    entries: list[SmartClimateConfigEntry] = hass.config_entries.async_loaded_entries(DOMAIN)
    return entries[0].runtime_data if entries else None


class Home(DataUpdateCoordinator[HomeFigures]):
    config_entry: SmartClimateConfigEntry

    def __init__(
        self,
        hass: HomeAssistant,
        entry: SmartClimateConfigEntry,
        settings: HomeSettings,
        rooms: dict[str, RoomSettings],
        stores: Stores,
    ) -> None:
        super().__init__(hass, _LOGGER, config_entry=entry, name=entry.title)
        self.settings, self._room_settings, self._stores = settings, rooms, stores
        self.id, self.data = entry.entry_id, HomeFigures()
        self.rooms: dict[str, Room] = {}
        self._scheduler = Scheduler(hass, entry, self._async_work)
        self._devices_updated = Debouncer[None](
            hass, _LOGGER, cooldown=1, immediate=False, function=self._async_devices_updated
        )
        self.usage = UsageForecast(hass, settings, stores.usage.value)
        self.sources = HomeSources(
            hass,
            entry,
            settings,
            stores.sources.value,
            on_change=lambda: self._scheduler.async_decide_soon(self.rooms),
            other_load=self.usage.other_load,
        )
        self.devices = Devices(
            hass,
            settings,
            rooms,
            stores.devices.value,
            on_change=lambda room_id: self._scheduler.async_decide_soon([room_id]),
            on_update=self._devices_updated.async_schedule_call,
        )
        self.virtual = VirtualSensors(
            hass, {key: self._virtual_room(key) for key in rooms}, stores.virtual.value
        )
        self._shared = Shared(
            stores=stores,
            sources=self.sources,
            devices=self.devices,
            virtual=self.virtual,
            announcer=Announcer(hass, stores.memory.value.prompts),
            scheduler=self._scheduler,
            deciding=asyncio.Lock(),
        )
        self._learning = Learning(hass, self.rooms, self._shared, self.usage)
        self._training = Training(hass, self.rooms, self._shared, self.usage)
        self._inputs = Inputs(hass, entry, self._scheduler)
        self._background: set[asyncio.Task[None]] = set()

    @property
    def bundle(self) -> Bundle | None:
        return self._training.bundle

    async def async_load(self, new_rooms: Collection[str]) -> None:
        """Make the rooms from what is stored. Nothing runs yet."""
        entry = self.config_entry
        for room_id, settings in self._room_settings.items():
            subentry = entry.subentries[room_id]
            self.rooms[room_id] = Room(
                self.hass, entry, subentry, settings, self._shared, is_new=room_id in new_rooms
            )
            await self.rooms[room_id].stored_log.async_load()
        await self._shared.announcer.async_load_texts()
        await self._training.async_load()

    async def async_start(self) -> None:
        """Watch from now on, and decide once the other integrations have started too."""
        for start in (self.sources.async_start, self.devices.start, self.usage.async_start):
            start()
            await asyncio.sleep(0)  # with many rooms, the event loop must get its turn
        on_unload = self.config_entry.async_on_unload
        on_unload(self.hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, self._async_wind_down))
        on_unload(async_at_started(self.hass, self._async_begin))

    async def async_stop(self) -> None:
        """Stop all work and save. No device is told anything."""
        await self._scheduler.async_stop()
        self.devices.stop()
        self.usage.async_stop()
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
        self._devices_updated.async_shutdown()
        self._training.close()
        self._async_save()
        await self._stores.async_flush()

    async def async_decide(self, room_ids: list[str] | None = None) -> None:
        await self._scheduler.async_decide_now(self.rooms if room_ids is None else room_ids)

    async def async_export(self) -> bytes:
        return await self._training.async_export()

    async def async_install_bundle(self, data: bytes) -> list[str]:
        """Returns the names of the parts taken; an `InputError` leaves the bundle in use."""
        taken = await self._training.async_install(data)
        await self.async_decide()
        self._async_in_background(self._async_forecast_use())
        return taken

    def _virtual_room(self, room_id: str) -> VirtualRoom:
        name = self.config_entry.subentries[room_id].title
        return VirtualRoom(name, self._room_settings[room_id], lambda: self.rooms[room_id].log)

    @callback
    def _async_begin(self, _: HomeAssistant) -> None:
        entry = self.config_entry
        self._scheduler.async_start()
        self._inputs.async_watch(self.settings, self.rooms)
        entry.async_on_unload(
            async_track_time_change(self.hass, self._async_tick, minute="/5", second=0)
        )
        entry.async_create_task(self.hass, self.async_decide(), "first decision", eager_start=False)
        self._async_in_background(self._async_catch_up())

    async def _async_wind_down(self, _: Event) -> None:
        """Home Assistant unloads nothing when it stops, and timers fire until it has closed."""
        self._async_save()
        await self._scheduler.async_stop()

    @callback
    def _async_tick(self, now: datetime) -> None:
        if not self._scheduler.running:
            return
        if now.minute == 55 or now.minute % 15 == 0:
            self._scheduler.async_decide_soon(self.rooms)
        elif now.minute % 15 == 5:  # between decisions, and with the last quarter hour logged
            self._inputs.async_report_missing()
            self._async_in_background(self._async_forecast_use())
        elif now.minute == 10:
            self._async_in_background(self._learning.async_fit())

    async def _async_work(self, to_read: set[str], to_decide: set[str]) -> None:
        for room in self.rooms.values():
            if room.id in to_decide:
                await room.async_refresh()
            elif room.id in to_read and room.last_update_success:
                await async_guarded(f"read {room.name}", room.async_read())
                room.async_update_listeners()
                await asyncio.sleep(0)  # reading alone never lets the event loop run
        if to_decide:
            await self.async_refresh()
            self._async_save()

    async def _async_update_data(self) -> HomeFigures:
        rooms = self.rooms.values()
        price = self.sources.price_now(time.time())
        return HomeFigures(
            price=price,
            saved=None if price is None else self._stores.memory.value.saved,
            air=air_quality((room.spec, room.log) for room in rooms),
        )

    async def _async_catch_up(self) -> None:
        await self._learning.async_catch_up()
        self.async_update_listeners()

    async def _async_forecast_use(self) -> None:
        await self._learning.async_forecast_use()
        self.async_update_listeners()

    @callback
    def _async_in_background(self, work: Coroutine[Any, Any, None]) -> None:
        task = self.config_entry.async_create_background_task(
            self.hass, work, DOMAIN, eager_start=False
        )
        self._background.add(task)
        task.add_done_callback(self._background.discard)

    @callback
    def _async_devices_updated(self) -> None:
        self._stores.devices.async_save(self.devices.state, within=1)
        self.async_update_listeners()

    @callback
    def _async_save(self) -> None:
        """Most of this can be fetched or learnt again after a crash, so SD cards are spared."""
        stores, sources = self._stores, self.sources.state
        contact_moved = sources.contacts != stores.sources.value.contacts
        stores.sources.async_save(sources, within=60 if contact_moved else _RARELY)
        stores.virtual.async_save(self.virtual.state, within=_RARELY)
        stores.usage.async_save(self.usage.state, within=_RARELY)
        stores.devices.async_save(self.devices.state, within=_RARELY)
        # Home Assistant only logs a write that fails, and choices may not change for months.
        stores.choices.async_save(replace(stores.choices.value), within=_RARELY)
