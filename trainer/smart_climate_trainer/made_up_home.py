"""A small simulated home for the demos and the tests. Its seed decides everything in it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from smart_climate_engine import clock
from smart_climate_engine.air import relative_humidity, vapour_pressure
from smart_climate_engine.arrays import Floats
from smart_climate_engine.clock import DAY, HOUR, STEP, STEPS_PER_DAY, STEPS_PER_HOUR
from smart_climate_engine.energy.model import USE
from smart_climate_engine.room.log import log_of
from smart_climate_engine.room.reading import LevelState, Mode, Reading, ThermostatState
from smart_climate_engine.room.spec import (
    Blind,
    Comfort,
    Emitter,
    HeatSource,
    Lamp,
    Place,
    RoomSpec,
    SourceKind,
)
from smart_climate_engine.sensors.history import history_of
from smart_climate_engine.site import RoomHistory, Site
from smart_climate_engine.sun import sun_position
from smart_climate_engine.table import Table

PLACE = Place(time_zone="Europe/Brussels", latitude=50.85, longitude=4.35, country="BE")
_HEAT_PUMP = HeatSource(id="heat_pump", emitter=Emitter.AIR, can_cool=True, min_setpoint=16)
_RADIATOR = HeatSource(id="radiator", kind=SourceKind.ELECTRIC, emitter=Emitter.RADIATOR)
_ROOM = RoomSpec(name="", place=PLACE, sources=(_HEAT_PUMP,), lamp=Lamp(), has_door=True)
ROOMS = {
    "living_room": replace(_ROOM, name="Living room", blind=Blind(), floor_area_m2=30),
    "bedroom": replace(
        _ROOM,
        name="Bedroom",
        sources=(_RADIATOR,),
        comfort=Comfort(temperature_min=18, sleep=(23, 7), bedroom=True),
        floor_area_m2=14,
    ),
    "office": replace(_ROOM, name="Office", blind=Blind(), floor_area_m2=12),
}
# The direction of the window, the people, and their hours on working days and at weekends.
_Periods = list[tuple[float, float]]
_HABITS: dict[str, tuple[float, int, _Periods, _Periods]] = {
    "living_room": (200, 2, [(7, 8), (17.5, 23)], [(9, 13), (16, 23)]),
    "bedroom": (90, 2, [(23, 7)], [(23, 9)]),
    "office": (240, 1, [(9, 12), (13, 17)], []),
}
_TICK = 300  # seconds; short enough for the thermostat's loop to be stable
_HALL_TEMPERATURE, _HALL_CO2, _OUTDOOR_CO2 = 19.0, 550.0, 420.0
Moment = Mapping[str, float]


@dataclass
class Controls:
    """What can be set in a room, by people or by an automation."""

    mode: Mode = Mode.HEAT
    setpoint: float = 20.0
    lamp: float = 0.0
    blind: float = 100.0
    window_open: bool = False
    door_open: bool = False


@dataclass
class MadeUpRoom:
    """Air, walls and an emitter. Sizes are per square metre of floor, under a 2.5 m ceiling."""

    id: str
    controls: Controls = field(default_factory=Controls)
    air: float = 20.0
    walls: float = 19.0
    emitted: float = 0.0  # W/m²
    co2: float = 600.0
    vapour: float = 10.0  # hPa
    hvac_kwh: float = 0.0

    def heat(self) -> float:
        """W/m² that the thermostat asks for; negative to cool."""
        mode, shortfall = self.controls.mode, self.controls.setpoint - self.air
        return 80.0 * mode * min(max(mode * shortfall + 0.3, 0), 1)

    def power(self, now: Moment) -> float:
        lift = abs(self.air - now["outdoor_temperature"])
        efficiency = 1 if ROOMS[self.id].sources[0] is _RADIATOR else max(4.8 - 0.09 * lift, 1.5)
        return abs(self.heat()) * self._area / efficiency

    def illuminance(self, now: Moment) -> float:
        return 30 * self._sunshine(now) + 4 * self.controls.lamp

    def advance(self, now: Moment, seconds: float) -> None:
        controls, outdoor = self.controls, now["outdoor_temperature"]
        people = now[f"{self.id}_people"] / self._area
        fresh, shared = 0.5 + 4 * controls.window_open, 0.2 + 3 * controls.door_open  # changes/h
        self.hvac_kwh += self.power(now) * seconds / HOUR / 1000
        lag = 1200 if ROOMS[self.id].sources[0] is _RADIATOR else _TICK
        self.emitted += (self.heat() - self.emitted) * seconds / lag
        to_walls = 7 * (self.air - self.walls)
        lost = (0.6 + 0.83 * fresh) * (self.air - outdoor)
        lost += 0.83 * shared * (self.air - _HALL_TEMPERATURE)
        gained = self.emitted + 80 * people + 2 + self._sunshine(now) / 2
        self.air += (gained - lost - to_walls) * seconds / 45_000
        kept = to_walls + self._sunshine(now) / 2 - 0.3 * (self.walls - outdoor)
        self.walls += kept * seconds / 250_000
        hours, aired = seconds / HOUR, fresh * (self.co2 - _OUTDOOR_CO2)
        self.co2 += (5500 * people - aired - shared * (self.co2 - _HALL_CO2)) * hours
        damper = self.vapour - now["outdoor_vapour"]
        self.vapour += (25 * people + 1.5 - (fresh + shared / 4) * damper) * hours / 4

    @property
    def _area(self) -> float:
        return ROOMS[self.id].floor_area_m2 or 1.0

    def _sunshine(self, now: Moment) -> float:
        return 0.08 * now[f"{self.id}_sun"] * (0.15 + 0.85 * self.controls.blind / 100)


class MadeUpHome:
    """Set each room's `controls`, or `follow_habits`; then `step`, and take a `reading`."""

    def __init__(self, start: float, seed: int = 0) -> None:
        self.time = float(start)
        self.rooms = {room_id: MadeUpRoom(room_id) for room_id in ROOMS}
        random = np.random.default_rng(seed)
        self._periods = random.uniform(0.7, 6, (4, 6)) * DAY
        self._phases = random.uniform(0, math.tau, (4, 6))
        self._days: dict[int, dict[str, Floats]] = {}

    def conditions(self, times: ArrayLike) -> dict[str, Floats]:
        """Weather, prices, PV, the other loads and who is in, at any times."""
        times = np.atleast_1d(np.asarray(times, dtype=float))
        waves = np.sin(math.tau * times[:, None, None] / self._periods + self._phases)
        warmth, clouds, market, lateness = waves.sum(axis=2).T / math.sqrt(3)
        local = clock.local_seconds(times, PLACE.time_zone)
        hour, weekend = clock.hour_of_day(local), clock.weekday(local) >= 5
        season = -np.cos(math.tau * (times / DAY - 20) / 365.25)
        mean = 10.5 + 8 * season + 3 * warmth
        outdoor = mean + 3 * np.cos(math.tau * (hour - 15) / 24)
        vapour = vapour_pressure(mean - 3.5, 100.0) * (0.92 + 0.06 * np.tanh(clouds))
        cloud = np.clip(55 + 35 * clouds, 0, 100)
        elevation, azimuth = np.radians(sun_position(times, PLACE))
        height, clear = np.maximum(np.sin(elevation), 0), 1 - cloud / 110
        peaks = 0.6 * np.exp(-((hour // 1 - 8) ** 2) / 4) + np.exp(-((hour // 1 - 18.5) ** 2) / 5)
        found = {
            "outdoor_temperature": outdoor,
            "outdoor_vapour": vapour,
            "outdoor_humidity": relative_humidity(outdoor, vapour),
            "cloud_coverage": cloud,
            "import_price": (0.18 + 0.22 * peaks).round(3),
            "export_price": np.full(len(times), 0.05),
            "pv_power": 4500 * height * (0.2 + 0.8 * clear),
            "other_power": (180 + 700 * peaks + 120 * weekend * height) * np.exp(0.12 * market),
            "hour": hour,
        }
        for room_id, (facing, people, working, free) in _HABITS.items():
            direct = np.maximum(np.cos(elevation) * np.cos(azimuth - math.radians(facing)), 0)
            found[f"{room_id}_sun"] = 180 * height + 700 * clear * direct * np.tanh(6 * height)
            usual = [_during(hour - 0.4 * lateness, periods) for periods in (working, free)]
            found[f"{room_id}_people"] = people * np.where(weekend, usual[1], usual[0])
        return found

    def step(self, seconds: float = STEP) -> None:
        ticks = math.ceil(seconds / _TICK)
        for _ in range(ticks):
            now = self._now()
            for room in self.rooms.values():
                room.advance(now, seconds / ticks)
            self.time += seconds / ticks

    def follow_habits(self) -> None:
        """Set the controls as people do who have a timer on the thermostat and nothing else."""
        now = self._now()
        awake = 7 <= now["hour"] < 23
        for room in self.rooms.values():
            controls, spec = room.controls, ROOMS[room.id]
            up_and_in = awake and now[f"{room.id}_people"] > 0
            hot = room.air > (23 if controls.mode is Mode.COOL else 26) and spec.sources[0].can_cool
            controls.mode = Mode.COOL if hot else Mode.HEAT
            controls.setpoint = 25 if hot else spec.comfort.temperature_min + (1 if awake else -2)
            if spec.blind:
                controls.blind = 100 if awake and room.air < 24 else 0
            controls.lamp = 0
            controls.lamp = 80 if up_and_in and room.illuminance(now) < 150 else 0
            controls.window_open = up_and_in and room.co2 > 1100
            controls.door_open = 17 <= now["hour"] < 20

    def reading(self, room_id: str) -> Reading:
        now, room, spec = self._now(), self.rooms[room_id], ROOMS[room_id]
        controls, action = room.controls, Mode(int(np.sign(room.heat())))
        thermostat = ThermostatState(mode=controls.mode, setpoint=controls.setpoint, action=action)
        return Reading(
            time=self.time,
            temperature=round(room.air, 1),
            humidity=round(min(float(relative_humidity(room.air, room.vapour)), 100), 1),
            co2=round(room.co2),
            illuminance=round(room.illuminance(now)),
            hall_temperature=_HALL_TEMPERATURE,
            outdoor_temperature=round(now["outdoor_temperature"], 1),
            outdoor_humidity=round(now["outdoor_humidity"]),
            cloud_coverage=round(now["cloud_coverage"]),
            occupied=now[f"{room_id}_people"] > 0,
            window_open=controls.window_open,
            door_open=controls.door_open,
            hvac_power=round(room.power(now)),
            import_price=now["import_price"],
            export_price=now["export_price"],
            pv_power=round(now["pv_power"]),
            spare_pv=round(max(now["pv_power"] - now["other_power"], 0) / len(ROOMS)),
            thermostats={spec.sources[0].id: thermostat},
            lamp=LevelState(level=controls.lamp),
            blind=LevelState(level=controls.blind) if spec.blind else None,
        )

    def live(self, days: int) -> Site:
        """Go on by habit for some days from a whole hour, and give their history."""
        hours = Table(int(self.time), HOUR, {USE: np.zeros(24 * days)})
        readings: dict[str, list[Reading]] = {room_id: [] for room_id in ROOMS}
        for quarter in range(days * STEPS_PER_DAY):
            self.follow_habits()
            before = {each: (self.reading(each), self.rooms[each].hvac_kwh) for each in ROOMS}
            self.step()
            for room_id, (reading, meter) in before.items():
                kwh = self.rooms[room_id].hvac_kwh - meter
                readings[room_id].append(replace(reading, hvac_power=kwh * 1000 * STEPS_PER_HOUR))
                hours[USE][quarter // STEPS_PER_HOUR] += kwh
        logs = {
            each: log_of([*readings[each], self.reading(each)], ROOMS[each].sources)
            for each in ROOMS
        }
        weather = self.conditions(hours.times + HOUR / 2)
        columns = {
            name: weather[name]
            for name in ("outdoor_temperature", "outdoor_humidity", "cloud_coverage")
        }
        names = {room_id: spec.name for room_id, spec in ROOMS.items()}
        return Site(
            place=PLACE,
            rooms={each: RoomHistory(spec=ROOMS[each], log=log) for each, log in logs.items()},
            sensors=history_of(logs, time_zone=PLACE.time_zone, room_names=names),
            energy=hours.with_columns({USE: hours[USE] + weather["other_power"] / 1000, **columns}),
        )

    def _now(self) -> Moment:
        day, second = divmod(round(self.time), DAY)
        if day not in self._days:
            self._days = {day: self.conditions(day * DAY + np.arange(0, DAY, _TICK))}
        return {name: float(values[second // _TICK]) for name, values in self._days[day].items()}


def _during(hours: Floats, periods: _Periods) -> Floats:
    return sum((clock.between_hours(hours, *period) for period in periods), np.zeros(len(hours)))
