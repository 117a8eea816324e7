"""Watching the entities that the settings name: for the log, and for ones that are deleted."""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Event, HomeAssistant, callback, valid_entity_id
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import (
    async_track_device_registry_updated_event,
    async_track_state_change_event,
)

from ..devices import Control
from ..issues import async_set_notice
from ..settings import HomeSettings, PriceSettings, RoomSettings
from .room import Room
from .scheduler import Scheduler

# Seconds from a change to the reading that logs it. Meters may report every second.
ROOM_CHANGE_WITHIN = 5
HOME_CHANGE_WITHIN = 60
# An entity without a registry entry may merely be late.
LATE_SECONDS = 30 * 60


def entities_of(settings: HomeSettings | RoomSettings | PriceSettings) -> Iterator[str]:
    for field in fields(settings):
        value = getattr(settings, field.name)
        if isinstance(value, PriceSettings):
            yield from entities_of(value)
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, str) and valid_entity_id(item):
                yield item


class Inputs:
    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, scheduler: Scheduler) -> None:
        self._hass, self._entry, self._scheduler = hass, entry, scheduler
        self._required: dict[tuple[str, str], list[str]] = {}  # by their owner's id and name
        self._registered: set[str] = set()
        self._last_seen: dict[str, float] = {}

    @callback
    def async_watch(self, settings: HomeSettings, rooms: Mapping[str, Room]) -> None:
        entry, own = self._entry, sorted(set(entities_of(settings)))
        self._required[entry.entry_id, entry.title] = own
        self._async_read_on_change(own, list(rooms), HOME_CHANGE_WITHIN)
        for room in rooms.values():
            named = set(entities_of(room.settings))
            # A lent sensor is meant to go, and a dead one has a notice of its own.
            replaceable = {room.settings.temperature, room.settings.humidity, room.settings.co2}
            self._required[room.id, room.name] = sorted(named - replaceable)
            self._async_read_on_change(named, [room.id], ROOM_CHANGE_WITHIN)
            self._async_let_go_when_disabled(room)
        entry.async_on_unload(
            self._hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, self._async_on_registry)
        )
        self.async_report_missing()

    @callback
    def async_report_missing(self) -> None:
        for (owner_id, name), entity_ids in self._required.items():
            missing = ", ".join(filter(self._is_missing, entity_ids))
            async_set_notice(
                self._hass, "entity_missing", owner_id, bool(missing), name=name, entities=missing
            )

    def _is_missing(self, entity_id: str) -> bool:
        now, registered = time.time(), er.async_get(self._hass).async_get(entity_id)
        if registered:
            self._registered.add(entity_id)
            return registered.disabled
        if entity_id in self._registered:
            return True
        if self._hass.states.get(entity_id):
            self._last_seen[entity_id] = now
        return now - self._last_seen.setdefault(entity_id, now) > LATE_SECONDS

    @callback
    def _async_on_registry(self, event: Event[er.EventEntityRegistryUpdatedData]) -> None:
        if event.data["entity_id"] in self._registered:
            self.async_report_missing()

    @callback
    def _async_read_on_change(
        self, entity_ids: Iterable[str], room_ids: list[str], within: float
    ) -> None:
        @callback
        def read(_: object) -> None:
            self._scheduler.async_read_soon(room_ids, within)

        self._entry.async_on_unload(async_track_state_change_event(self._hass, entity_ids, read))

    @callback
    def _async_let_go_when_disabled(self, room: Room) -> None:
        """A room whose device is disabled has no switches left, so its control must end."""

        @callback
        def check(_: object) -> None:
            device = dr.async_get(self._hass).async_get(room.device_id)
            if device and device.disabled_by is dr.DeviceEntryDisabler.USER:
                for control in Control:
                    room.async_set_control(control, False)

        self._entry.async_on_unload(
            async_track_device_registry_updated_event(self._hass, room.device_id, check)
        )
