"""A small home with one area, as the dialogs find it."""

import pytest
from homeassistant.components.energy.data import async_get_manager
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from custom_components.smart_climate_opt.settings import HomeSettings, PriceSettings, RoomSettings
from simulation.devices import Cover, Light, Thermostat, Weather


@pytest.fixture
async def house(home):
    """The integration is not set up yet."""
    hass = home.hass
    area, registry = ar.async_get(hass).async_create("Study"), er.async_get(hass)
    devices = [Thermostat("Valve"), Light("Lamp"), Cover("Blind")]
    await home.add(*devices, Weather("Sky"))
    registry.async_get_or_create("sensor", "test", "air", suggested_object_id="air")
    home.set("sensor.air", 19.0, "temperature")
    home.set("sensor.price", 0.3, unit_of_measurement="EUR/kWh")
    for entity_id in ("sensor.air", *(device.entity_id for device in devices)):
        registry.async_update_entity(entity_id, area_id=area.id)
    return home


@pytest.fixture
async def energy_dashboard(house):
    manager = await async_get_manager(house.hass)
    grid = {
        "type": "grid",
        "stat_energy_from": "sensor.meter",
        "entity_energy_price": "sensor.price",
    }
    manager.data = manager.default_preferences() | {"energy_sources": [grid]}


@pytest.fixture
async def running(house):
    room = RoomSettings(
        area="study",
        thermostats=("climate.valve",),
        lights=("light.lamp",),
        temperature="sensor.air",
        control_heating=True,
    )
    settings = HomeSettings(
        import_price=PriceSettings(entity="sensor.price"), weather="weather.sky"
    )
    await house.set_up({"Study": room}, settings)
    return house
