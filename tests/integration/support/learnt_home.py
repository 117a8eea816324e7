"""Three rooms with a week of readings behind them, from which virtual sensors are learnt."""

from dataclasses import replace

import numpy as np
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from custom_components.smart_climate_opt.engine.smart_climate_engine.clock import HOUR, STEP
from custom_components.smart_climate_opt.engine.smart_climate_engine.table import Table
from custom_components.smart_climate_opt.settings import RoomSettings
from tests.integration.support.study import running, winter
from tests.made_up_building import building

ROOMS = {"study": "room101", "kitchen": "room102", "attic": "room103"}
KINDS = ("temperature", "humidity")
PAST = 7 * 24


class LearntHome:
    """`truth` has each sensor's hourly values by its object id; hour `PAST` holds the set-up."""

    def __init__(self, home):
        self.home, made_up = home, building(days=9)
        self.truth = {"outdoors": made_up["outdoor_temperature"]} | {
            f"{room}_{quantity}": made_up[f"{source}_{quantity}"]
            for room, source in ROOMS.items()
            for quantity in KINDS
        }
        self.start = int(home.clock.now.timestamp()) // HOUR * HOUR - PAST * HOUR
        self.dead = set()

    @property
    def hour(self):
        return int(self.home.clock.now.timestamp() - self.start) // HOUR

    async def set_up(self, **study):
        hass, rooms, settings = self.home.hass, {}, winter(self.home)
        for room in ROOMS:
            area, sensors = ar.async_get(hass).async_get_or_create(room.title()).id, {}
            for quantity in KINDS:
                entry = er.async_get(hass).async_get_or_create(
                    "sensor", "zigbee", room + quantity, suggested_object_id=f"{room}_{quantity}"
                )
                er.async_get(hass).async_update_entity(entry.entity_id, area_id=area)
                sensors[quantity] = entry.entity_id
            rooms[room.title()] = RoomSettings(area=area, window_advice=False, **sensors)
        self.report()
        await self.home.set_up(rooms | {"Study": replace(rooms["Study"], **study)}, settings)
        for room in ROOMS:
            await running(self.home, room).stored_log.async_merge(self._past(room))
        await self.home.reload()
        return self

    def report(self, ahead=0):
        for name, values in self.truth.items():
            if name not in self.dead:
                kind = "humidity" if name.endswith("humidity") else "temperature"
                self.home.set(f"sensor.{name}", values[self.hour + ahead], kind)

    def kill(self, *names):
        self.dead.update(names)
        for name in names:
            self.home.set(f"sensor.{name}", None)

    async def live(self, hours):
        """The sensors report a second before each full hour. It ends just after the last."""
        for _ in range(hours):
            await self.home.advance(HOUR - self.home.clock.now.timestamp() % HOUR - 1)
            self.report(ahead=1)
            await self.home.advance(11)

    def shown(self, quantity="temperature", room="Study"):
        return self.home.state(f"virtual_{quantity}", room)

    def error(self, quantity="temperature"):
        return abs(float(self.shown(quantity).state) - self.truth[f"study_{quantity}"][self.hour])

    def _past(self, room):
        names = {name.removeprefix(f"{room}_"): name for name in self.truth if room in name}
        names["outdoor_temperature"] = "outdoors"
        rows = 4 * PAST + 1
        columns = {key: np.repeat(self.truth[name], 4)[:rows] for key, name in names.items()}
        return Table(self.start, STEP, columns)
