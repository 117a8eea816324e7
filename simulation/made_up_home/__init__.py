"""A custom integration that runs the made-up home in real time, inside a booted Home Assistant."""

import time
from datetime import datetime, timedelta
from typing import Any

from homeassistant.components.energy.data import async_get_manager
from homeassistant.core import HomeAssistant, ServiceCall
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.helpers.typing import ConfigType

from simulation.installation import Installation
from simulation.live_home import STEP_SECONDS, LiveHome, Past, household_power

DOMAIN = "made_up_home"


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    home = Installation(hass)
    live = LiveHome(home, await hass.async_add_executor_job(Past, time.time()))
    await live.add_entities()
    meters = dict.fromkeys(("grid_import", "grid_export", "solar_energy"), 0.0)

    async def step(_: datetime | None = None) -> None:
        seconds = time.time() - live.house.time
        await live.step(seconds)
        solar = float(live.house.conditions(live.house.time)["pv_power"][0])
        net = household_power(live.house) - solar
        for name, watts in zip(meters, (max(net, 0), max(-net, 0), solar), strict=True):
            meters[name] += watts * seconds / 3.6e6
            home.set(f"sensor.{name}", round(meters[name], 3), "energy")

    async def add_history(_: ServiceCall) -> None:
        await live.add_history()

    async def set_up(_: ServiceCall) -> None:
        await live.set_up(control=True)

    await step()
    async_track_time_interval(hass, step, timedelta(seconds=STEP_SECONDS), cancel_on_shutdown=True)
    hass.services.async_register(DOMAIN, "add_history", add_history)
    hass.services.async_register(DOMAIN, "set_up", set_up)
    await (await async_get_manager(hass)).async_update(_energy_dashboard(live))
    return True


def _energy_dashboard(live: LiveHome) -> Any:
    settings = live.surroundings.settings()
    grid = {
        "type": "grid",
        "stat_energy_from": "sensor.grid_import",
        "stat_energy_to": "sensor.grid_export",
        "stat_cost": None,
        "stat_compensation": None,
        "entity_energy_price": settings.import_price.entity,
        "entity_energy_price_export": settings.export_price.entity,
        "number_energy_price": None,
        "number_energy_price_export": None,
        "cost_adjustment_day": 0.0,
    }
    solar = {
        "type": "solar",
        "stat_energy_from": "sensor.solar_energy",
        "stat_rate": settings.pv_power,
        "config_entry_solar_forecast": list(settings.solar_forecasts),
    }
    return {"energy_sources": [grid, solar]}
