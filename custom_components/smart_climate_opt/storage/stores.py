"""Every document that the integration keeps. What changes often lies apart from what is large."""

import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant

from ..choices import Choices
from ..devices import DevicesState
from ..engine.smart_climate_engine.control.memory import Memory
from ..engine.smart_climate_engine.room.model import RoomModel
from ..sources.home import SourcesState
from ..usage import UsageState
from ..virtual import VirtualState
from .document import DocumentStore
from .files import folder_of


@dataclass(frozen=True)
class StoredChoices:
    rooms: Mapping[str, Choices] = field(default_factory=dict)


@dataclass(frozen=True)
class StoredModels:
    rooms: Mapping[str, RoomModel] = field(default_factory=dict)


@dataclass(frozen=True)
class StoredMemory:
    rooms: Mapping[str, Memory] = field(default_factory=dict)
    prompts: tuple[float, ...] = ()


class Stores:
    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self._hass = hass
        self.folder = folder_of(hass, entry)
        self.choices = DocumentStore(hass, "choices", StoredChoices)
        self.models = DocumentStore(hass, "models", StoredModels)
        self.memory = DocumentStore(hass, "memory", StoredMemory)
        self.devices = DocumentStore(hass, "devices", DevicesState)
        self.sources = DocumentStore(hass, "sources", SourcesState)
        self.virtual = DocumentStore(hass, "virtual", VirtualState)
        self.usage = DocumentStore(hass, "usage", UsageState)

    async def async_load(self, renames: Mapping[str, str]) -> None:
        for store in self._all():
            await store.async_load(renames)

    async def async_forget_all_but(self, room_ids: Collection[str]) -> None:
        """Drop what was kept for rooms that have been removed."""
        stores: tuple[DocumentStore[Any], ...] = (self.choices, self.models, self.memory)
        for store in stores:
            kept = {key: item for key, item in store.value.rooms.items() if key in room_ids}
            if len(kept) < len(store.value.rooms):
                store.async_save(replace(store.value, rooms=kept), within=1)

        def delete_logs() -> None:
            for path in self.folder.glob("*.log"):
                if path.stem not in room_ids:
                    with suppress(OSError):  # the next start tries again
                        path.unlink()

        await self._hass.async_add_executor_job(delete_logs)

    async def async_flush(self) -> None:
        for store in self._all():
            await store.async_flush()

    async def async_remove(self) -> None:
        for store in self._all():
            await store.async_remove()
        await self._hass.async_add_executor_job(shutil.rmtree, self.folder, True)

    def _all(self) -> list[DocumentStore[Any]]:
        return [store for store in vars(self).values() if isinstance(store, DocumentStore)]
