"""What all entities share: their id, their device, and being added and cleared away."""

import asyncio
import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from homeassistant.const import Platform
from homeassistant.core import callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.device_registry import DeviceInfo
from homeassistant.helpers.entity import Entity, EntityDescription
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.update_coordinator import CoordinatorEntity

from .const import DOMAIN
from .registry import device_id_of
from .runtime.home import Home
from .runtime.room import Room

Owner = TypeVar("Owner", bound=Home | Room)


class SmartClimateEntity(CoordinatorEntity[Owner]):
    _attr_has_entity_name = True

    def __init__(self, owner: Owner, description: EntityDescription) -> None:
        super().__init__(owner)
        self.entity_description = description
        self._attr_translation_key = description.key
        self._attr_unique_id = f"{owner.id}_{description.key}"
        self._attr_device_info = DeviceInfo(identifiers={(DOMAIN, owner.id)})


class RoomControl(SmartClimateEntity[Room]):
    @property
    def available(self) -> bool:
        """A room that cannot decide must still take orders, above all to let go."""
        return True


async def async_add(
    home: Home,
    platform: Platform,
    add_entities: AddConfigEntryEntitiesCallback,
    *,
    of_home: Iterable[SmartClimateEntity[Home]] = (),
    of_room: Callable[[Room], Iterable[SmartClimateEntity[Room]]] = lambda _: (),
) -> None:
    """Add a platform's entities, and remove those that the settings no longer call for."""
    _async_set_entities(home, platform, add_entities, None, list(of_home))
    for room in home.rooms.values():
        await asyncio.sleep(0)  # adding entities never lets the event loop run by itself
        _async_set_entities(home, platform, add_entities, room.id, list(of_room(room)))


@callback
def _async_set_entities(
    home: Home,
    platform: Platform,
    add_entities: AddConfigEntryEntitiesCallback,
    room_id: str | None,
    entities: Sequence[Entity],
) -> None:
    registry, wanted = er.async_get(home.hass), {entity.unique_id for entity in entities}
    device_id = device_id_of(home.hass, home.id, room_id or home.id)
    for known in er.async_entries_for_device(registry, device_id, include_disabled_entities=True):
        if (known.platform, known.domain) == (DOMAIN, platform) and known.unique_id not in wanted:
            registry.async_remove(known.entity_id)
    add_entities(entities, config_subentry_id=room_id)


def refuse_nan(*values: float) -> None:
    """A template can yield "nan", which passes Home Assistant's range checks."""
    if any(map(math.isnan, values)):
        raise ServiceValidationError(translation_domain=DOMAIN, translation_key="not_a_number")
