"""All the rooms' sensors together: each stands in for the others."""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from homeassistant.core import HomeAssistant

from ..engine.smart_climate_engine.clock import DAY, STEP
from ..engine.smart_climate_engine.on_demand import OnDemand
from ..engine.smart_climate_engine.room.reading import Reading
from ..engine.smart_climate_engine.sensors.channels import ESTIMATED, Channel, Quantity
from ..engine.smart_climate_engine.sensors.fit import fit_history
from ..engine.smart_climate_engine.sensors.history import OUTDOOR_CHANNELS, history_of
from ..engine.smart_climate_engine.sensors.live import estimate_now
from ..engine.smart_climate_engine.sensors.model import SensorHistory, SensorModel, SensorModels
from ..engine.smart_climate_engine.table import Table
from ..worker import async_in_worker
from .library import adopted, preferred
from .placement import area_of, device_of, floor_of, thermometer
from .sensor import RoomSensor
from .state import SensorState, SensorValue, Source, Stretch, VirtualRoom, VirtualState

_KEPT_SECONDS = 400 * DAY  # longer than a log
_MAX_STRETCHES = 1000
_NAMED_INPUTS = 5
_REUSE_SECONDS = 60  # a room is read whenever one of its entities changes


class VirtualSensors:
    def __init__(
        self, hass: HomeAssistant, rooms: Mapping[str, VirtualRoom], state: VirtualState
    ) -> None:
        self._hass, self._rooms = hass, rooms
        self._names = {room_id: room.name for room_id, room in rooms.items()}
        self._sensors = {
            channel.column: RoomSensor(
                hass, room, channel, state.sensors.get(channel.column, SensorState())
            )
            for room_id, room in rooms.items()
            for channel in (Channel(room_id, quantity) for quantity in ESTIMATED)
        }
        self._learnt = {name: each for name, each in state.models.items() if name in self._sensors}
        self._bundled: Mapping[str, SensorModel] = {}
        self._models = dict(self._learnt)
        self._untrusted = tuple(each for each in state.untrusted if each.room in rooms)
        self._estimates: dict[str, tuple[float, SensorValue | None]] = {}
        for sensor in self._sensors.values():
            if sensor.is_new:
                self._welcome(sensor, state)

    @property
    def state(self) -> VirtualState:
        sensors = {name: sensor.state for name, sensor in self._sensors.items()}
        return VirtualState(sensors=sensors, models=self._learnt, untrusted=self._untrusted)

    def value(self, room_id: str, quantity: str) -> SensorValue | None:
        """As of the room's last reading; None with nothing to go on."""
        return self._sensor(room_id, quantity).value

    def offers(self, room_id: str, quantity: str) -> bool:
        """Whether the room can have a value for this quantity at all."""
        sensor = self._sensor(room_id, quantity)
        return (
            sensor.entity is not None
            or sensor.watch.value is not None
            or sensor.channel.column in self._models
            or (quantity == Quantity.TEMPERATURE and bool(sensor.room.settings.thermostats))
        )

    async def async_complete(self, room_id: str, reading: Reading) -> Reading:
        """The reading with the values to act on. Those not measured are marked as estimated."""
        values: dict[str, Any] = {}
        estimated = set(reading.estimated)
        for quantity in ESTIMATED:
            sensor, now = self._sensor(room_id, quantity), reading.time
            was_frozen = sensor.watch.frozen
            await sensor.async_update(now, partial(self._async_estimate, sensor, reading))
            if sensor.watch.frozen and not was_frozen:
                self._distrust(sensor, sensor.watch.changed_at + STEP, now)
            sensor.report(now, has_model=sensor.channel.column in self._models)
            values[quantity.value] = sensor.value.value if sensor.value else None
            if sensor.value and sensor.value.source is not Source.MEASURED:
                estimated.add(quantity.value)
        return replace(reading, **values, estimated=frozenset(estimated))

    def trusted(self, room_id: str, log: Table) -> Table:
        """The log without the stretches in which a sensor was frozen or elsewhere. Thread-safe."""
        return _blanked(log, [each for each in self._untrusted if each.room == room_id])

    def use_bundle(self, models: SensorModels | None) -> None:
        self._bundled = adopted(models, self._names) if models else {}
        self._choose_models()

    async def async_history(self, logs: Mapping[str, Table] | None = None) -> SensorHistory:
        """The home's hourly history, from these logs or else from the rooms' recent weeks."""
        rooms, zone = self._rooms.items(), self._hass.config.time_zone
        chosen = logs or {room_id: room.log() for room_id, room in rooms}
        floors = {
            key: floor for key, room in rooms if (floor := floor_of(self._hass, room.settings))
        }
        devices = {
            name: device
            for name, sensor in self._sensors.items()
            if (device := device_of(self._hass, sensor.entity))
        }

        def build() -> SensorHistory:
            trusted = OnDemand(chosen.keys(), lambda key: self.trusted(key, chosen[key]))
            return history_of(trusted, time_zone=zone, room_names=self._names, floors=floors)

        history = await async_in_worker(self._hass, build)
        channels = {
            name: replace(channel, device=devices.get(name, channel.device))
            for name, channel in history.channels.items()
        }
        return replace(history, channels=channels, retired=self._retired())

    async def async_fit(self) -> None:
        history = await self.async_history()
        self._learnt = await async_in_worker(self._hass, fit_history, history, self._learnt)
        self._choose_models()

    def _sensor(self, room_id: str, quantity: str) -> RoomSensor:
        return self._sensors[Channel(room_id, Quantity(quantity)).column]

    def _retired(self) -> tuple[str, ...]:
        return tuple(name for name, sensor in self._sensors.items() if sensor.has_left)

    def _choose_models(self) -> None:
        self._models = preferred(self._learnt, self._bundled, self._retired())
        self._estimates.clear()

    def _welcome(self, sensor: RoomSensor, state: VirtualState) -> None:
        """A sensor newly chosen for a room may come from another, with that room's past."""
        area = area_of(self._hass, sensor.entity)
        known = state.sensors.get(sensor.channel.column)
        elsewhere = any(each.placement.entity == sensor.entity for each in state.sensors.values())
        if elsewhere if known is None else known.watch.value is None:
            self._distrust(sensor, 0.0, time.time() - 1)
        for name, other in self._sensors.items():
            stays = area is not None and area == other.room.settings.area
            if (
                other.entity == sensor.entity
                and not (other.is_new or stays)
                and name in self._learnt
            ):
                other.placement = replace(other.placement, taken=True)

    def _distrust(self, sensor: RoomSensor, start: float, end: float) -> None:
        kept = [each for each in self._untrusted if each.end > end - _KEPT_SECONDS]
        stretch = Stretch(sensor.channel.room, sensor.channel.quantity, start, end)
        self._untrusted = (*kept[-_MAX_STRETCHES:], stretch)

    async def _async_estimate(self, sensor: RoomSensor, reading: Reading) -> SensorValue | None:
        name, now = sensor.channel.column, reading.time
        if (model := self._models.get(name)) is None or sensor.knows_better(model):
            return None
        made_at, value = self._estimates.get(name, (0.0, None))
        if not 0 <= now - made_at < _REUSE_SECONDS:
            value = await self._async_run(model, sensor, reading)
            self._estimates[name] = now, value
        return value

    async def _async_run(
        self, model: SensorModel, sensor: RoomSensor, reading: Reading
    ) -> SensorValue | None:
        room, now = sensor.channel.room, reading.time
        rooms = {room, *(channel.room for channel in model.inputs.channels)} & self._rooms.keys()
        logs = {key: self._rooms[key].log() for key in sorted(rooms)}
        present = self._present(model, reading)
        # While its value stands still, a sensor must not vouch for itself.
        doubted = [sensor.channel.quantity] if sensor.reading() is not None else []
        if sensor.is_echoed:
            doubted.append(Quantity.DEVICE_TEMPERATURE)
            present[sensor.thermostat_channel.column] = None
        since = sensor.watch.changed_at + STEP

        def run() -> SensorValue | None:
            trusted = {key: self.trusted(key, log) for key, log in logs.items()}
            trusted[room] = _blanked(trusted[room], [Stretch(room, q, since, now) for q in doubted])
            found = estimate_now(model, trusted, present, now, self._hass.config.time_zone)
            if found is None:
                return None
            inputs = tuple(each.label(self._names) for each in found.inputs[:_NAMED_INPUTS])
            return SensorValue(found.value, Source.ESTIMATED, inputs, found.band)

        return await self._hass.async_add_executor_job(run)

    def _present(self, model: SensorModel, reading: Reading) -> dict[str, float | None]:
        """The inputs that are read at this moment; the others come from the logs."""
        present = {each.column: getattr(reading, key) for key, each in OUTDOOR_CHANNELS.items()}
        for channel in model.inputs.channels:
            if channel.column in self._sensors:
                present[channel.column] = self._sensors[channel.column].reading()
            elif channel.quantity is Quantity.DEVICE_TEMPERATURE:
                room = self._rooms.get(channel.room)
                present[channel.column] = room and thermometer(self._hass, room.settings)
        return present


def _blanked(log: Table, stretches: list[Stretch]) -> Table:
    columns, times = {}, log.times
    for each in stretches:
        if each.end >= log.start:
            if each.quantity not in columns:
                columns[each.quantity.value] = log[each.quantity].copy()
            columns[each.quantity][(times > each.start) & (times <= each.end)] = np.nan
    return log.with_columns(columns)
