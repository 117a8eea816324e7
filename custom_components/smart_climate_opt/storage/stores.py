"""Every document that the integration keeps. What changes often lies apart from what is large."""

import shutil
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers.storage import STORAGE_DIR

from ..choices import Choices
from ..const import DOMAIN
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
    saved_by_removed_rooms: float = 0.0

    @property
    def saved(self) -> float:
        """Money, by every room that there ever was. It feeds long-term statistics."""
        return self.saved_by_removed_rooms + sum(room.savings.money for room in self.rooms.values())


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
        for store in self._all() if renames else ():  # only now, as a failed load is repeated
            store.async_save(replace(store.value), within=0)

    async def async_forget_all_but(self, room_ids: Collection[str]) -> None:
        """Drop what was kept for rooms that have been removed, except the money they saved."""
        memory = self.memory.value
        if gone := [room for key, room in memory.rooms.items() if key not in room_ids]:
            saved = memory.saved_by_removed_rooms + sum(room.savings.money for room in gone)
            self.memory.async_save(replace(memory, saved_by_removed_rooms=saved), within=1)
        stores: tuple[DocumentStore[Any], ...] = (self.choices, self.models, self.memory)
        for store in stores:
            kept = {key: item for key, item in store.value.rooms.items() if key in room_ids}
            if len(kept) < len(store.value.rooms):
                store.async_save(replace(store.value, rooms=kept), within=1)

        def delete_logs() -> None:
            logs = self.folder.glob("*.log*")  # with the damaged ones that were set aside
            _delete(path for path in logs if path.name.partition(".")[0] not in room_ids)

        await self._hass.async_add_executor_job(delete_logs)

    async def async_flush(self) -> None:
        for store in self._all():
            await store.async_flush()

    async def async_remove(self) -> None:
        for store in self._all():
            await store.async_remove()

        def delete_files() -> None:
            shutil.rmtree(self.folder, ignore_errors=True)
            _delete(Path(self._hass.config.path(STORAGE_DIR)).glob(f"{DOMAIN}.*"))  # set aside

        await self._hass.async_add_executor_job(delete_files)

    def _all(self) -> list[DocumentStore[Any]]:
        return [store for store in vars(self).values() if isinstance(store, DocumentStore)]


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):  # a file that stays must not fail a start or a removal
            path.unlink()
