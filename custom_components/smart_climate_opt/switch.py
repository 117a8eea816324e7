"""A room's control switches. Off means watching and advising only."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from homeassistant.components.switch import SwitchEntity, SwitchEntityDescription
from homeassistant.const import EntityCategory, Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .devices import Control
from .entity import RoomControl, async_add
from .runtime.home import SmartClimateConfigEntry
from .settings import RoomSettings

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class Row(SwitchEntityDescription):
    control: Control
    devices: Callable[[RoomSettings], tuple[str, ...]]


ROWS = (
    Row(key="heating_control", control=Control.HEATING, devices=lambda room: room.thermostats),
    Row(key="lamp_control", control=Control.LAMPS, devices=lambda room: room.lights),
    Row(key="blind_control", control=Control.BLINDS, devices=lambda room: room.covers),
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: SmartClimateConfigEntry,
    add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    await async_add(
        entry.runtime_data,
        Platform.SWITCH,
        add_entities,
        of_room=lambda room: (
            ControlSwitch(room, row) for row in ROWS if row.devices(room.settings)
        ),
    )


class ControlSwitch(RoomControl, SwitchEntity):
    entity_description: Row
    _attr_entity_category = EntityCategory.CONFIG  # "turn off the study" must not reach it

    @property
    def is_on(self) -> bool:
        return self.coordinator.devices.controls(self.entity_description.control)

    async def async_turn_on(self, **kwargs: Any) -> None:
        self._set(True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        self._set(False)

    def _set(self, on: bool) -> None:
        self.coordinator.async_set_control(self.entity_description.control, on)
        self.async_write_ha_state()
