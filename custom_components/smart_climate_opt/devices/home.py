"""All the home's devices. Each exists once, however many rooms it serves."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

from homeassistant.const import STATE_ON
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers.event import async_track_state_change_event

from ..issues import async_report_once
from ..settings import HomeSettings, RoomSettings
from .boiler import Boiler
from .calls import async_watch_calls
from .circuit import Circuit
from .device import Device
from .drivers import driver_for
from .drivers.base import Driver
from .heating import Heating
from .levels import Blinds, Lamps
from .room import RoomDevices
from .state import Control, DevicesState, Record, RoomRecord

_HAND_BACK_TIMEOUT = 10  # seconds


class Devices:
    """`on_change` asks for a room to be decided again, and `on_update` for `state` to be saved."""

    def __init__(
        self,
        hass: HomeAssistant,
        settings: HomeSettings,
        rooms: Mapping[str, RoomSettings],
        stored: DevicesState,
        on_change: Callable[[str], None],
        on_update: Callable[[], None],
    ) -> None:
        self._hass, self._settings, self._stored = hass, settings, stored
        self._on_change, self._on_update = on_change, on_update
        self._devices: dict[str, Device[Any]] = {}
        self._served: dict[str, dict[str, Circuit[Driver]]] = defaultdict(dict)  # by room id
        self._records: list[RoomRecord] = []
        self._subscriptions: list[CALLBACK_TYPE] = []
        self.rooms = {room_id: self._add_room(room_id, room) for room_id, room in rooms.items()}
        switch = self._device(settings.boiler) if settings.boiler else None
        if switch:
            switch.hold.seconds = (
                max((room.hold_minutes for room in rooms.values()), default=0) * 60
            )
        heating = [room.heating for room in self.rooms.values()]
        self._boiler = Boiler(hass, settings, heating, switch, stored.heat_demand, on_update)
        for entity_id, record in stored.devices.items():
            if record.ours:
                self._device(entity_id)  # it may be in no room any more, and is owed a hand-back

    @property
    def state(self) -> DevicesState:
        """A snapshot that later changes do not touch."""
        return DevicesState(
            devices={entity_id: copy(each.record) for entity_id, each in self._devices.items()},
            rooms={room_id: copy(room.record) for room_id, room in self.rooms.items()},
            heat_demand=self._boiler.demand,
        )

    @property
    def heat_demand(self) -> bool:
        return self._boiler.demand.on

    @property
    def has_fuel_source(self) -> bool:
        return bool(self._boiler.switch) or any(r.heating.burners for r in self.rooms.values())

    @callback
    def start(self) -> None:
        """Begin to watch. Nothing is sent but hand-backs, until a room has decided."""
        doors = {door for room in self.rooms.values() for door in room.settings.balcony_doors}
        self._assign_control()
        self._subscriptions = [
            async_track_state_change_event(self._hass, self._devices, self._state_changed),
            async_track_state_change_event(self._hass, doors, self._door_changed),
            async_watch_calls(self._hass, self._devices, self.rooms),
        ]
        for device in self._devices.values():
            device.start()

    @callback
    def stop(self) -> None:
        """Sends nothing, as a reload or a restart may follow."""
        while self._subscriptions:
            self._subscriptions.pop()()
        self._boiler.stop()
        for device in self._devices.values():
            device.stop()

    async def async_wait_for_calls(self, seconds: float) -> None:
        if tasks := [each.sender.task for each in self._devices.values() if each.sender.task]:
            await asyncio.wait(tasks, timeout=seconds)

    def _device(self, entity_id: str) -> Device[Any]:
        if entity_id not in self._devices:
            record = copy(self._stored.devices.get(entity_id, Record()))
            driver = driver_for(self._hass, entity_id, record)
            self._devices[entity_id] = Device(driver, self._device_changed, self._on_update)
        return self._devices[entity_id]

    def _add_room(self, room_id: str, settings: RoomSettings) -> RoomDevices:
        record = _room_record(settings, self._stored.rooms.get(room_id))
        self._records.append(record)
        thermostats, lights, covers = (
            [self._device(entity_id) for entity_id in dict.fromkeys(chosen)]
            for chosen in (settings.thermostats, settings.lights, settings.covers)
        )
        room = RoomDevices(
            hass=self._hass,
            settings=settings,
            record=record,
            heating=Heating(settings, record, thermostats, self._records),
            lamps=Lamps(settings, record, lights, self._records),
            blinds=Blinds(settings, record, covers, self._records),
            on_decided=self._update_boiler,
            on_update=self._on_update,
            on_switched=lambda: self._room_switched(room_id),
            on_resumed=self._resume_boiler,
        )
        room.heating.has_boiler = self._settings.boiler is not None
        for cover in room.blinds.devices:
            cover.record.inverted = cover.entity_id in settings.inverted_covers
            cover.driver.doors += settings.balcony_doors
        for circuit in room.circuits:
            for device in circuit.devices:
                self._served[device.entity_id][room_id] = circuit
                device.hold.seconds = max(device.hold.seconds, settings.hold_minutes * 60)
        return room

    def _assign_control(self) -> None:
        for entity_id, circuits in self._served.items():
            controlled = any(circuit.controlled for circuit in circuits.values())
            self._devices[entity_id].set_controlled(controlled)
        if switch := self._boiler.switch:
            switch.set_controlled(any(room.heating.controlled for room in self.rooms.values()))

    def _room_switched(self, room_id: str) -> None:
        self._assign_control()
        self._on_update()
        self._on_change(room_id)

    def _resume_boiler(self) -> None:
        if self._boiler.switch:
            self._boiler.switch.resume()

    def _update_boiler(self) -> None:
        if self._subscriptions:
            self._boiler.update()

    def _device_changed(self, entity_id: str) -> None:
        for room_id in self._served.get(entity_id, ()):
            self._on_change(room_id)
        if entity_id == self._settings.boiler:
            # Not from within the switch's own bookkeeping.
            self._hass.loop.call_soon(self._update_boiler)

    @callback
    def _state_changed(self, event: Event[EventStateChangedData]) -> None:
        device = self._devices[event.data["entity_id"]]
        burning = {
            room_id: circuit
            for room_id, circuit in self._served.get(device.entity_id, {}).items()
            if isinstance(circuit, Heating) and device in circuit.burners
        }
        before = [circuit.calls_for_heat(device) for circuit in burning.values()]
        device.refresh()
        # The boiler must not wait for the next quarter hour when a valve opens or shuts.
        for (room_id, circuit), called in zip(burning.items(), before, strict=True):
            if circuit.calls_for_heat(device) != called:
                self._on_change(room_id)

    @callback
    def _door_changed(self, event: Event[EventStateChangedData]) -> None:
        if self._hass.states.is_state(door := event.data["entity_id"], STATE_ON):
            for room in self.rooms.values():
                if door in room.settings.balcony_doors:
                    room.blinds.clear_doorway()


def _room_record(settings: RoomSettings, stored: RoomRecord | None) -> RoomRecord:
    """What is stored about devices that have left the room is dropped."""
    if stored is None:
        first = {
            Control.HEATING: settings.control_heating,
            Control.LAMPS: settings.control_lamps,
            Control.BLINDS: settings.control_blinds,
        }
        return RoomRecord(controls=frozenset(control for control, on in first.items() if on))
    record, present = copy(stored), {*settings.thermostats, *settings.lights, *settings.covers}
    record.requests = {name: each for name, each in stored.requests.items() if name in present}
    record.levels = {name: each for name, each in stored.levels.items() if name in present}
    record.skews = {name: each for name, each in stored.skews.items() if name in present}
    return record


async def async_hand_back(hass: HomeAssistant, stored: DevicesState) -> DevicesState:
    """Hand every device back, for an entry that is disabled or removed. Returns what to store."""
    devices = Devices(hass, HomeSettings(), {}, stored, lambda _: None, lambda: None)
    devices.start()
    await devices.async_wait_for_calls(_HAND_BACK_TIMEOUT)
    devices.stop()
    handled = devices.state.devices
    for entity_id, record in handled.items():
        if record.ours and driver_for(hass, entity_id, record).normal():
            async_report_once(hass, "hand_back_failed", entity_id, entity=entity_id)
    return DevicesState(devices={**stored.devices, **handled}, rooms=stored.rooms)
