"""A room of one heat capacity whose true figures are known, heated by simulated thermostats."""

from dataclasses import dataclass, field

from homeassistant.util import dt as dt_util
from homeassistant.util import slugify

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import (
    Emitter,
    SourceKind,
)
from custom_components.smart_climate_opt.settings import HomeSettings, RoomSettings, SourceSettings
from simulation.devices import Weather
from tests.integration.support.single_room import FLAT_PRICE

HALL_TEMPERATURE = 18.0


@dataclass
class HeatedRoom:
    """`heaters` maps each thermostat to its W at full load; it regulates over half a kelvin."""

    name: str
    heaters: dict
    temperature: float = 20.0
    outdoor: float = 5.0
    capacity: float = 1500.0  # Wh/K
    outdoor_loss: float = 35.0  # W/K
    hall_loss: float = 25.0  # W/K
    airing_loss: float = 0.0  # W/K on top, while a window is open
    boiler: object = None  # heaters that cannot cool give heat only while this switch is on
    delivered: dict = field(default_factory=dict)  # kWh by entity id

    @property
    def sensor(self):
        return f"sensor.{slugify(self.name)}_temperature"

    def settings(self, **changes):
        thermostats = tuple(heater.entity_id for heater in self.heaters)
        usual = {"thermostats": thermostats, "temperature": self.sensor, "control_heating": True}
        return RoomSettings(**usual | changes)

    def watts(self, heater):
        sign = {"heat": 1, "cool": -1}.get(heater.hvac_mode, 0)
        load = min(max(sign * (heater.target_temperature - self.temperature) * 2 + 0.5, 0), 1)
        cold = self.boiler and not self.boiler.is_on and "cool" not in heater.hvac_modes
        return 0 if cold else sign * load * self.heaters[heater]

    def step(self, seconds):
        hours = seconds / 3600
        gain = self.hall_loss * (HALL_TEMPERATURE - self.temperature)
        gain += (self.outdoor_loss + self.airing_loss) * (self.outdoor - self.temperature)
        for heater in self.heaters:
            gain += (watts := self.watts(heater))
            kwh = self.delivered.get(heater.entity_id, 0)
            self.delivered[heater.entity_id] = kwh + watts * hours / 1000
        self.temperature += gain * hours / self.capacity

    def report(self, home):
        home.set(self.sensor, round(self.temperature, 1), "temperature")


async def live(home, *rooms, hours, step=300):
    """Let the rooms warm and cool. Returns each one's true temperatures, by name."""
    temperatures = {room.name: [] for room in rooms}
    for _ in range(round(hours * 3600 / step)):
        await home.advance(step)
        for room in rooms:
            room.step(step)
            room.report(home)
            temperatures[room.name].append(room.temperature)
    return temperatures


async def watch(home, rooms, tend, *, hours, metered=True):
    """Electric heaters on a timer, with our control off. `tend` is called every minute."""
    sky, hall = Weather("Sky"), "sensor.hall"
    await home.add(sky, *(heater for room in rooms for heater in room.heaters))

    def settings(room):
        ((heater, watts),) = room.heaters.items()
        source = SourceSettings(kind=SourceKind.ELECTRIC, emitter=Emitter.AIR, rated_power_w=watts)
        room.report(home)
        return room.settings(
            sources={heater.entity_id: source},
            hvac_power=home.set(f"sensor.{room.name}_power", 0, "power") if metered else None,
            windows=(home.set(f"binary_sensor.{room.name}", False, "window"),),
            hall_temperature=home.set(hall, HALL_TEMPERATURE, "temperature"),
            control_heating=False,
        )

    await home.set_up(
        {room.name: settings(room) for room in rooms},
        HomeSettings(weather=sky.entity_id, import_price=FLAT_PRICE),
    )
    for _ in range(hours * 60):
        now = dt_util.now()
        for room in rooms:
            (heater,) = room.heaters
            if now.minute == 0:
                heater.report(target_temperature=21 if 6 <= now.hour < 20 else 14)
                home.set(hall, HALL_TEMPERATURE)
            tend(room, now)
            if metered and now.minute % 5 == 0:
                home.set(f"sensor.{room.name}_power", round(room.watts(heater), -1))
            room.step(60)
        await home.advance(60)
