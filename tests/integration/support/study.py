"""An ordinary room, for tests that are about something else."""

from dataclasses import replace

import numpy as np

from custom_components.smart_climate_opt.engine.smart_climate_engine.clock import STEP
from custom_components.smart_climate_opt.engine.smart_climate_engine.table import Table
from custom_components.smart_climate_opt.settings import HomeSettings, PriceSettings, RoomSettings
from simulation.devices import Thermostat


async def add_room(home, name="Study", temperature=18.0, **settings):
    """A cold room with a valve at 16 °C and a shut window. Returns the valve and the settings."""
    slug = name.lower()
    valve = Thermostat(f"{name} valve", target_temperature=16.0)
    await home.add(valve)
    room = RoomSettings(
        thermostats=(valve.entity_id,),
        temperature=home.set(f"sensor.{slug}_temperature", temperature, "temperature"),
        windows=(home.set(f"binary_sensor.{slug}_window", False, "window"),),
        control_heating=True,
    )
    return valve, replace(room, **settings)


def winter(home, **settings):
    outdoors = home.set("sensor.outdoors", 3.0, "temperature")
    plain = HomeSettings(outdoor_temperature=outdoors, import_price=PriceSettings(fixed=0.3))
    return replace(plain, **settings)


async def set_up_study(home, temperature=18.0, **settings):
    """Returns the valve, once the first decision has reached it."""
    valve, room = await add_room(home, temperature=temperature, **settings)
    await home.set_up({"Study": room}, winter(home))
    await home.advance(10)
    return valve


def running(home, room_id="study"):
    return home.entry.runtime_data.rooms[room_id]


def past_log(home, days, temperature=20.0):
    """A log of a quiet room that ends with the last quarter hour."""
    rows = int(days * 96)
    start = (int(home.clock.now.timestamp()) // STEP - rows + 1) * STEP
    swing = np.sin(np.arange(rows) / 96 * 2 * np.pi)
    columns = {"temperature": temperature + swing / 2, "outdoor_temperature": 3 + 2 * swing}
    return Table(start, STEP, columns | {"hvac_power": 200 - 20 * swing})
