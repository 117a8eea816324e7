"""Following entities to which the user gives a new id."""

from collections.abc import Mapping
from typing import Any

from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.util.hass_dict import HassKey

from .const import DOMAIN

_PENDING: HassKey[dict[str, str]] = HassKey(f"{DOMAIN}_renames")


def renamed(document: Any, renames: Mapping[str, str]) -> Any:
    """A document with entity ids replaced, as keys and as values."""
    if not renames:
        return document
    if isinstance(document, Mapping):
        return {renamed(key, renames): renamed(item, renames) for key, item in document.items()}
    if isinstance(document, list | tuple):
        return type(document)(renamed(item, renames) for item in document)
    return renames.get(document, document) if isinstance(document, str) else document


@callback
def async_follow_renames(hass: HomeAssistant) -> None:
    """Keep the settings up to date, which reloads the entry.

    This outlives the entry, since renaming a device renames its entities one by one, and all but
    the first would fall into the reload.
    """

    @callback
    def follow(event: Event[er.EventEntityRegistryUpdatedData]) -> None:
        if event.data["action"] == "update" and (old := event.data.get("old_entity_id")):
            _async_rename(hass, old, event.data["entity_id"])

    hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, follow)


@callback
def async_take_renames(hass: HomeAssistant) -> dict[str, str]:
    """The renames that the settings have, and the stored state has not."""
    return hass.data.pop(_PENDING, {})


@callback
def async_put_back_renames(hass: HomeAssistant, renames: Mapping[str, str]) -> None:
    """For when the stored state could not be read. Others may have come since."""
    since = hass.data.get(_PENDING, {})
    hass.data[_PENDING] = since | {first: since.get(last, last) for first, last in renames.items()}


@callback
def _async_rename(hass: HomeAssistant, old: str, new: str) -> None:
    entries, rename = hass.config_entries, {old: new}
    for entry in entries.async_entries(DOMAIN):
        settings = [entry.data, *(room.data for room in entry.subentries.values())]
        if renamed(settings, rename) == settings:
            continue
        pending = hass.data.get(_PENDING, {})
        hass.data[_PENDING] = rename | {
            first: rename.get(last, last) for first, last in pending.items()
        }
        entries.async_update_entry(entry, data=renamed(entry.data, rename))
        for room in entry.subentries.values():
            entries.async_update_subentry(entry, room, data=renamed(room.data, rename))
