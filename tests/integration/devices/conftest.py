"""The devices under decisions that the test makes, with no engine in between."""

import json
import time

import pytest

from custom_components.smart_climate_opt.devices import Devices, DevicesState, async_hand_back
from custom_components.smart_climate_opt.engine.smart_climate_engine.control.decision import (
    Decision,
    LevelWish,
    Status,
    ThermostatWish,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.documents import (
    from_document,
    to_document,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.reading import (
    Mode,
    Reading,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Comfort
from custom_components.smart_climate_opt.engine.smart_climate_engine.table import Table
from custom_components.smart_climate_opt.settings import HomeSettings, RoomSettings

ROOM = "study"


class Rig:
    def __init__(self, home):
        self.home, self.devices = home, None
        self.asked = []  # the rooms that were asked to decide again
        self._settings, self._rooms = HomeSettings(), {}

    @staticmethod
    def settings(*devices, **changes):
        def ids(domain):
            return tuple(device.entity_id for device in devices if device.domain == domain)

        usual = {"thermostats": ids("climate"), "lights": ids("light"), "covers": ids("cover")}
        usual |= dict.fromkeys(("control_heating", "control_lamps", "control_blinds"), True)
        return RoomSettings(**usual | changes)

    @property
    def room(self):
        return self.devices.rooms[ROOM]

    async def start(self, *devices, **changes):
        """One room with these devices."""
        await self.home.add(*devices)
        await self.load({ROOM: self.settings(*devices, **changes)})

    async def load(self, rooms=None, settings=None, stored=None):
        """Start, or start again from what was stored."""
        stored = stored or (self.unload() if self.devices else DevicesState())
        self._rooms = self._rooms if rooms is None else rooms
        self._settings = settings or self._settings
        self.devices = Devices(
            self.home.hass, self._settings, self._rooms, stored, self.asked.append, lambda: None
        )
        self.devices.start()
        await self.home.advance()

    def unload(self):
        self.devices.stop()
        text = json.dumps(to_document(self.devices.state, arrays_as_lists=True))
        return from_document(DevicesState, json.loads(text))

    async def disable(self):
        return await async_hand_back(self.home.hass, self.unload())

    def read(self, room=ROOM, **fields):
        return self.devices.rooms[room].read(Reading(time=time.time(), **fields))

    def sees(self, thermostat, room=ROOM):
        return self.read(room).thermostats[thermostat.entity_id]

    async def wish(
        self,
        room=ROOM,
        *,
        heat=None,
        cool=None,
        off=False,
        lamp=None,
        blind=None,
        safety=False,
        fuel=False,
        **fields,
    ):
        """Decide. Further keywords are fields of the reading. Returns the calls that follow."""
        before, reading = len(self.home.calls), self.read(room, **fields)
        mode = Mode.OFF if off else Mode.HEAT if heat else Mode.COOL
        wish = ThermostatWish(mode=mode, setpoint=heat or cool or 7, safety=safety)
        decision = Decision(
            status=Status.FROST_PROTECTION if safety else Status.COMFORTABLE,
            temperature_min=20,
            temperature_max=25,
            plan=Table(0, 900),
            thermostats=dict.fromkeys(reading.thermostats, wish) if heat or cool or off else {},
            lamp=None if lamp is None else LevelWish(level=lamp),
            blind=None if blind is None else LevelWish(level=blind, safety=safety),
            fuel_demand=fuel,
        )
        self.devices.rooms[room].apply(decision, reading, Comfort())
        await self.home.advance()
        return self.sent(before)

    def sent(self, start=0):
        return [(call.service, call.data) for call in self.home.calls[start:]]


@pytest.fixture
async def rig(home):
    rig = Rig(home)
    yield rig
    if rig.devices:
        rig.devices.stop()
