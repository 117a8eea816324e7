"""A room's four weights."""

from dataclasses import dataclass, fields, replace

from homeassistant.components.number import NumberEntity, NumberEntityDescription, NumberMode
from homeassistant.const import EntityCategory, Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .engine.smart_climate_engine.room.spec import Weights
from .entity import RoomControl, async_add, refuse_nan
from .runtime.home import SmartClimateConfigEntry

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class Row(NumberEntityDescription):
    term: str


ROWS = tuple(Row(key=f"{term.name}_weight", term=term.name) for term in fields(Weights))


async def async_setup_entry(
    hass: HomeAssistant,
    entry: SmartClimateConfigEntry,
    add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    await async_add(
        entry.runtime_data,
        Platform.NUMBER,
        add_entities,
        of_room=lambda room: (Weight(room, row) for row in ROWS),
    )


class Weight(RoomControl, NumberEntity):
    entity_description: Row
    _attr_entity_category = EntityCategory.CONFIG
    _attr_mode = NumberMode.BOX
    _attr_native_min_value = 0.1
    _attr_native_max_value = 10
    _attr_native_step = 0.1

    @property
    def native_value(self) -> float:
        return float(getattr(self.coordinator.choices.weights, self.entity_description.term))

    async def async_set_native_value(self, value: float) -> None:
        refuse_nan(value)
        choices = self.coordinator.choices
        weights = replace(choices.weights, **{self.entity_description.term: value})
        self.coordinator.async_choose(replace(choices, weights=weights))
