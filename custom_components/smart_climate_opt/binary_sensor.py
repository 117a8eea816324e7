"""The home's heat demand."""

from homeassistant.components.binary_sensor import BinarySensorEntity, BinarySensorEntityDescription
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import SmartClimateEntity, async_add
from .runtime.home import Home, SmartClimateConfigEntry

PARALLEL_UPDATES = 0

HEAT_DEMAND = BinarySensorEntityDescription(key="heat_demand")


async def async_setup_entry(
    hass: HomeAssistant,
    entry: SmartClimateConfigEntry,
    add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    home = entry.runtime_data
    entities = [HeatDemand(home, HEAT_DEMAND)] if home.devices.has_fuel_source else []
    await async_add(home, Platform.BINARY_SENSOR, add_entities, of_home=entities)


class HeatDemand(SmartClimateEntity[Home], BinarySensorEntity):
    @property
    def is_on(self) -> bool:
        return self.coordinator.devices.heat_demand
