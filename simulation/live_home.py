"""The trainer's made-up home, moved by the devices in Home Assistant and shown on its sensors."""

import numpy as np
from homeassistant.core import Event, callback

from custom_components.smart_climate_opt.const import DOMAIN, EVENT_ADVICE
from custom_components.smart_climate_opt.engine.smart_climate_engine.clock import DAY, HOUR
from custom_components.smart_climate_opt.engine.smart_climate_engine.documents import (
    from_document,
    to_document,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.energy.model import USE
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.reading import Mode
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import (
    Place,
    RoomSpec,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.table import Table
from smart_climate_engine.room.reading import Mode as HouseMode
from smart_climate_trainer import made_up_home
from smart_climate_trainer.made_up_home import ROOMS, MadeUpHome

from .installation import Installation
from .room import SENSORS, EquippedRoom
from .surroundings import Surroundings

PLACE = Place(**vars(made_up_home.PLACE))
STEP_SECONDS = 60
_HISTORY_DAYS = 21
_FORECAST_HOURS = 48
_MEASURED = [field for field in SENSORS if field != "hall_temperature"]


class Past:
    """The weeks in which people ran the home by hand, up to the hour before `now`. Slow."""

    def __init__(self, now: float) -> None:
        self.house = MadeUpHome(now // HOUR * HOUR - _HISTORY_DAYS * DAY)
        site = self.house.live(_HISTORY_DAYS)
        # The trainer's engine and the integration's are two sets of classes.
        self.logs = {
            room.spec.name: from_document(Table, to_document(room.log))
            for room in site.rooms.values()
        }
        energy = from_document(Table, to_document(site.energy))
        self.usage = energy.with_columns({"power": 1000 * energy[USE]})
        self.house.step(now - self.house.time)


class LiveHome:
    """Its people follow all advice, and shut the window when they leave."""

    def __init__(self, home: Installation, past: Past) -> None:
        self.house, self._home, self._past = past.house, home, past
        self.rooms = {
            room_id: EquippedRoom(home, from_document(RoomSpec, to_document(spec)))
            for room_id, spec in ROOMS.items()
        }
        self.surroundings = Surroundings(home)
        self._hour_shown = 0.0
        home.hass.bus.async_listen(EVENT_ADVICE, self._follow_advice)

    async def add_entities(self) -> None:
        for room in self.rooms.values():
            await room.add_devices()
        await self.step(0)

    async def set_up(self, *, control: bool) -> None:
        rooms = {room.spec.name: room.settings(control=control) for room in self.rooms.values()}
        await self._home.set_up(rooms, self.surroundings.settings())
        await self.add_history()

    async def add_history(self) -> None:
        """Give the integration the past of each of its rooms, found by name."""
        (entry,) = self._home.hass.config_entries.async_entries(DOMAIN)
        async with entry.setup_lock:  # a new room reloads the entry
            for room in entry.runtime_data.rooms.values():
                await room.async_add_history(self._past.logs[room.name])
            await entry.runtime_data.usage.async_seed(self._past.usage)

    async def step(self, seconds: float = STEP_SECONDS) -> None:
        for room_id, room in self.rooms.items():
            controls = self.house.rooms[room_id].controls
            controls.mode, controls.setpoint = HouseMode(room.mode), room.setpoint
            controls.lamp = room.lamp.percent if room.lamp else 0
            if room.blind:
                controls.blind = room.blind.current_cover_position or 0
        self.house.step(seconds)
        for room_id, room in self.rooms.items():
            self.show_room(room_id, room)
        await self._show_surroundings()

    def show_room(self, room_id: str, room: EquippedRoom) -> None:
        reading = self.house.reading(room_id)
        self.house.rooms[room_id].controls.window_open &= bool(reading.occupied)
        room.show(**{field: getattr(reading, field) for field in _MEASURED})
        (thermostat,) = reading.thermostats.values()
        room.show_thermostat(reading.temperature or 0, Mode(thermostat.action or 0))

    async def _show_surroundings(self) -> None:
        now = self.house.time
        reading = self.house.reading(next(iter(ROOMS)))
        self.surroundings.show(
            outdoor_temperature=reading.outdoor_temperature,
            outdoor_humidity=reading.outdoor_humidity,
            pv_power=reading.pv_power,
            household_power=round(household_power(self.house)),
        )
        if (hour := int(now // HOUR * HOUR)) != self._hour_shown:
            self._hour_shown = hour
            middles = hour + HOUR * (np.arange(_FORECAST_HOURS) + 0.5)
            coming = {name: each.round(3) for name, each in self.house.conditions(middles).items()}
            prices = {name: coming[name] for name in ("import_price", "export_price")}
            self.surroundings.show_prices(Table(hour, HOUR, prices), now)
            await self.surroundings.show_forecast(Table(hour, HOUR, coming))

    @callback
    def _follow_advice(self, event: Event) -> None:
        for room_id, spec in ROOMS.items():
            if spec.name == event.data["room"]:
                field = f"{event.data['opening']}_open"
                setattr(self.house.rooms[room_id].controls, field, event.data["move"] == "open")


def household_power(house: MadeUpHome) -> float:
    """W, with the rooms' heating and lamps."""
    power = float(house.conditions(house.time)["other_power"][0])
    for room_id, spec in ROOMS.items():
        lamp = spec.lamp.power_w * house.rooms[room_id].controls.lamp / 100 if spec.lamp else 0
        power += (house.reading(room_id).hvac_power or 0) + lamp
    return power
