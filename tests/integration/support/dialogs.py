"""Flows driven as the frontend drives them: it sends back every value that it was shown."""

import json
from pathlib import Path

import probatio
from homeassistant.helpers import config_validation as cv

from custom_components.smart_climate_opt import const

TEXTS = json.loads((Path(const.__file__).parent / "translations" / "en.json").read_text())
CLEAR = object()


class Dialog:
    def __init__(self, manager, result, texts):
        self.manager, self.result, self.texts = manager, result, texts

    @classmethod
    async def for_home(cls, hass, entry=None):
        context = {"source": "reconfigure", "entry_id": entry.entry_id} if entry else {}
        manager = hass.config_entries.flow
        result = await manager.async_init(const.DOMAIN, context={"source": "user"} | context)
        return cls(manager, result, TEXTS["config"])

    @classmethod
    async def for_room(cls, hass, entry, room_id=None):
        context = {"source": "reconfigure", "subentry_id": room_id} if room_id else {}
        manager = hass.config_entries.subentries
        handler = (entry.entry_id, const.SUBENTRY_ROOM)
        result = await manager.async_init(handler, context={"source": "user"} | context)
        return cls(manager, result, TEXTS["config_subentries"]["room"])

    @property
    def fields(self):
        schema = self.result["data_schema"]
        return probatio.to_field_list(schema, custom_serializer=cv.custom_serializer)

    @property
    def values(self):
        return _suggested(self.fields)

    @property
    def open_sections(self):
        return {field["name"] for field in self.fields if field.get("expanded")}

    @property
    def errors(self):
        """Each must have a text, and sit where the frontend shows it."""
        errors = self.result.get("errors") or {}
        assert set(errors.values()) <= set(self.texts["error"])
        assert not errors or set(errors) <= {field["name"] for field in self.fields}
        return errors

    async def submit(self, **changes):
        """A dict changes fields inside the section of that name."""
        # A section that starts out empty is sent only if it is touched.
        shown = {name: value for name, value in self.values.items() if value != {}}
        answers = _changed(shown, changes)
        self.result = await self.manager.async_configure(self.result["flow_id"], answers)
        await self.manager.hass.async_block_till_done()
        if next_flow := self.result.get("next_flow"):
            self.manager = self.manager.hass.config_entries.subentries
            self.texts = TEXTS["config_subentries"]["room"]
            self.result = await self.manager.async_configure(next_flow[1])
        return self.result


def _suggested(fields):
    values = {
        field["name"]: _suggested(field["schema"])
        if "schema" in field
        else field.get("description", {}).get("suggested_value")
        for field in fields
    }
    return {name: value for name, value in values.items() if value is not None}


def _changed(values, changes):
    merged = values | {
        name: _changed(values.get(name, {}), change) if isinstance(change, dict) else change
        for name, change in changes.items()
    }
    return {name: value for name, value in merged.items() if value is not CLEAR}
