"""One room with every kind of device, in which things go wrong at random."""

import math
import random
from collections import defaultdict

from homeassistant.util import dt as dt_util

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Comfort
from custom_components.smart_climate_opt.settings import HomeSettings, PriceSettings
from simulation.devices import Cover, Light, Radio, Thermostat, Weather
from tests.integration.support.heated_room import HeatedRoom
from tests.integration.support.single_room import STUDY, split_unit

MINUTE, HOUR, DAY = 60, 3600, 86400
STEP = 10 * MINUTE
SLEEP = (23, 7)
HOLD = 2 * HOUR
CONTROLS = {"valve": "heating", "unit": "heating", "lamp": "lamp", "blind": "blind"}
# Times a day, and the longest duration in hours.
EPISODES = {
    "thermometer dead": (0.15, 20),
    "thermometer frozen": (0.15, 12),
    "prices missing": (0.2, 30),
    "weather missing": (0.2, 12),
    "door contact dead": (0.2, 8),
    "window open": (1.0, 5),
    "balcony door open": (0.7, 3),
    "storm": (0.5, 3),
    "restart": (0.5, 0),
    **{f"{name} control off": (0.2, 8) for name in ("heating", "lamp", "blind")},
    **{f"{name} turned off": (0.15, 10) for name in ("valve", "unit")},
    **{f"{name} touched": (0.5, 0) for name in CONTROLS},
    **{f"{name} {fault}": (0.15, 4) for name in CONTROLS for fault in ("deaf", "late", "offline")},
}


class FaultyHome:
    """Everything changes between steps, so a call can be judged by the state during its step."""

    def __init__(self, home, seed):
        self.home, self._random = home, random.Random(seed)
        self.devices = {
            "valve": Thermostat("Valve", target_temperature_step=0.5),
            "unit": split_unit(target_temperature_step=1),
            "lamp": Light("Lamp"),
            "blind": Cover("Blind"),
        }
        self.room = HeatedRoom(
            STUDY, {self.devices[name]: 2000 for name in ("valve", "unit")}, capacity=700
        )
        self.occupied, self.blind_before, self.last_frost = False, 100, -math.inf
        self.began, self.ended = {}, defaultdict(lambda: -math.inf)
        self._ends = {}
        self._sky, self._start = Weather("Sky"), self.now

    @property
    def now(self):
        return self.home.clock.now.timestamp()

    def lasting(self, episode):
        """Seconds for which an episode has been going on, or None."""
        return self.now - self.began[episode] if episode in self._ends else None

    def free_of(self, *episodes, seconds=0):
        return all(e not in self._ends and self.now - self.ended[e] >= seconds for e in episodes)

    def describe(self, calls):
        seen = self.home.entry.runtime_data.rooms["study"].reading.thermostats.values()
        settings = [(state.mode.name, state.setpoint, state.charge.name) for state in seen]
        status = self.home.state("status", STUDY).state
        sent = [(f"{call.time:%M:%S}", call.service, call.data) for call in calls]
        facts = (f"{self.room.temperature:.1f} °C", status, settings, sorted(self._ends), sent)
        return f"{dt_util.now():%d %H:%M}, {facts}"

    async def set_up(self):
        await self.home.add(self._sky, *self.devices.values())
        self._report()
        room = self.room.settings(
            lights=("light.lamp",),
            covers=("cover.blind",),
            windows=("binary_sensor.window",),
            balcony_doors=("binary_sensor.balcony",),
            occupancy=("binary_sensor.presence",),
            comfort=Comfort(sleep=SLEEP),
            control_lamps=True,
            control_blinds=True,
            hold_minutes=HOLD / MINUTE,
            wind_limit=11,
        )
        price = PriceSettings(entity="sensor.price")
        settings = HomeSettings(import_price=price, weather="weather.sky", wind_speed="sensor.wind")
        await self.home.set_up({STUDY: room}, settings)

    async def step(self):
        """Returns the calls of the step."""
        self.room.airing_loss = 250 * (not self.free_of("window open", "balcony door open"))
        for _ in range(STEP // MINUTE):
            self.room.step(MINUTE)
        first_call, end = len(self.home.calls), self.now + STEP
        for episode in [episode for episode, time in self._ends.items() if time <= self.now]:
            del self._ends[episode]
            self.ended[episode] = self.now
            await self._switch(episode, on=False)
        begun = [
            e for e, (rate, _) in EPISODES.items() if self._random.random() < rate * STEP / DAY
        ]
        for episode in begun:
            if episode not in self._ends:
                self.began[episode] = self.now
                self._ends[episode] = self.now + self._random.uniform(
                    0, EPISODES[episode][1] * HOUR
                )
                await self._switch(episode, on=True)
        self._report()
        self.blind_before = self.devices["blind"].current_cover_position
        if self.room.temperature < 11:
            self.last_frost = self.now
        if "restart" in self._ends:
            await self.home.restart()
        await self.home.advance(end - self.now)
        return self.home.calls[first_call:]

    async def _switch(self, episode, *, on):
        name, _, what = episode.partition(" ")
        device = self.devices.get(name)
        if what == "control off":
            service = "switch.turn_off" if on else "switch.turn_on"
            entity = {"entity_id": self.home.entity_id(f"{name}_control", STUDY)}
            await self.home.hass.services.async_call(*service.split("."), entity, blocking=True)
        elif what == "offline":
            device.report(available=not on)
        elif what in ("deaf", "late"):
            lose = 0 if self.free_of(f"{name} deaf") else math.inf
            device.radio = Radio(lose=lose, delay=0 if self.free_of(f"{name} late") else 75)
        elif what == "turned off":
            if on and device.hvac_mode == "off":
                del self._ends[episode]  # it is off already, so nobody does anything
            else:
                device.report(hvac_mode="off" if on else "heat")
        elif what == "touched" and on:
            self._touch(name, device)

    def _touch(self, name, device):
        if name == "lamp":
            device.report(is_on=not device.is_on)
        elif name == "blind":
            device.report(current_cover_position=25 if device.current_cover_position > 50 else 85)
        elif self.free_of(f"{name} turned off"):
            setpoint = 19 if device.target_temperature > 21 else 24
            device.report(hvac_mode="heat", target_temperature=setpoint)
        else:
            del self._ends[f"{name} touched"]

    def _report(self):
        home, room, hour = self.home, self.room, dt_util.now().hour
        days = (self.now - self._start) / DAY
        # Hard frost to a heat wave and back, twice in the month.
        room.outdoor = 12 - 24 * math.cos(days * math.tau / 15) - 4 * math.cos(hour * math.tau / 24)
        if self._random.random() < STEP / (3 * HOUR):
            self.occupied = not self.occupied
        if not self.free_of("thermometer dead"):
            home.set(room.sensor, None)
        elif self.free_of("thermometer frozen"):
            room.report(home)
        for thermostat in room.heaters:
            thermostat.report(current_temperature=round(room.temperature, 1))
        outdoor, sky_known = round(room.outdoor), self.free_of("weather missing")
        self._sky.report(native_temperature=outdoor, cloud_coverage=10, available=sky_known)
        price = 0.3 + 0.5 * math.sin(1.7 * hour + days // 1) ** 5
        price = round(price, 3) if self.free_of("prices missing") else None
        home.set("sensor.price", price, unit_of_measurement="EUR/kWh")
        home.set("sensor.wind", 3 if self.free_of("storm") else 16, "wind_speed")
        home.set("binary_sensor.presence", self.occupied, "presence")
        home.set("binary_sensor.window", not self.free_of("window open"), "window")
        door = not self.free_of("balcony door open")
        home.set(
            "binary_sensor.balcony", door if self.free_of("door contact dead") else None, "door"
        )
