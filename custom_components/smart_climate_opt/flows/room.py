"""Adding and changing a room."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import probatio
from homeassistant.components.cover import CoverDeviceClass
from homeassistant.config_entries import (
    SOURCE_USER,
    ConfigSubentry,
    ConfigSubentryFlow,
    SubentryFlowResult,
)
from homeassistant.const import ATTR_DEVICE_CLASS, Platform
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.selector import AreaSelector

from ..choices import Band
from ..const import DOMAIN
from ..engine.smart_climate_engine.documents import from_document, to_document
from ..engine.smart_climate_engine.errors import InputError
from ..runtime.home import loaded_home
from ..runtime.room import Room
from ..settings import RoomSettings
from ..sources.discovery import discover_room
from .form import Document, Form, entity_names, markdown_list
from .room_form import NEW_ROOM_FORM, ROOM_FORM, room_document, room_settings


class RoomFlow(ConfigSubentryFlow):
    """An area fills in a new room; the same form changes it later."""

    _form: Form
    _draft: Document
    _thermostats: Collection[str]  # that the form first had rows for
    _covers: set[str]  # whose direction the user has been shown
    _asked: Collection[str] = ()  # the sections that start open

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        areas = ar.async_get(self.hass)
        if user_input is None:
            field = probatio.Optional("area", description={"suggested_value": self._next_area()})
            schema = probatio.Schema({field: AreaSelector()})
            return self.async_show_form(step_id="user", data_schema=schema, last_step=False)
        area = areas.async_get_area(user_input.get("area", ""))
        settings = discover_room(self.hass, area.id) if area else RoomSettings()
        self._begin(NEW_ROOM_FORM, area.name if area else "", settings, ())
        asked = {
            "control": True,
            "heating": bool(settings.thermostats),  # no thermostat says what it burns
            "awnings": self._take_new_awnings(),
            "devices": not _entities(self._draft, "devices"),
            "sensors": not (settings.temperature or settings.thermostats),
        }
        self._asked = [name for name, ask in asked.items() if ask]
        return await self.async_step_room()

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        subentry = self._get_reconfigure_subentry()
        if (settings := _readable(subentry)) is None:
            return self.async_abort(reason="invalid_settings")
        if room := self._running_room():  # its band may have been moved on its entity
            settings = replace(settings, comfort=room.lasting_spec.comfort)
        self._begin(ROOM_FORM, subentry.title, settings, settings.covers)
        return await self.async_step_room()

    async def async_step_room(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        if user_input is None:
            return self._show({})
        draft = self._draft = self._form.edit(self.hass, self._draft, user_input)
        errors = dict(_mistakes(draft, self._thermostats)) or dict(self._clashes(draft))
        if self._take_new_awnings():
            errors["awnings"] = "check_awning"
        if errors:
            return self._show(errors)
        settings = room_settings(draft)
        title, data = draft["name"].strip(), to_document(settings)
        if self.source == SOURCE_USER:
            return self.async_create_entry(title=title, data=data)
        if room := self._running_room():  # going back to the stored band changes no data
            room.async_choose(replace(room.choices, band=Band.of(settings.comfort)))
        subentry = self._get_reconfigure_subentry()
        return self.async_update_and_abort(self._get_entry(), subentry, title=title, data=data)

    def _begin(
        self, form: Form, name: str, settings: RoomSettings, covers: Collection[str]
    ) -> None:
        self._form, self._thermostats, self._covers = form, settings.thermostats, set(covers)
        self._draft = room_document(name, settings)

    def _take_new_awnings(self) -> bool:
        """Most shade when open. The user must see this guess: if wrong, wind pushes them out."""
        added = [
            cover
            for cover in self._draft.get("covers", ())
            if cover not in self._covers
            and (state := self.hass.states.get(cover))
            and state.attributes.get(ATTR_DEVICE_CLASS) == CoverDeviceClass.AWNING
        ]
        self._covers.update(added)
        self._draft["inverted_covers"] = sorted({*self._draft.get("inverted_covers", ()), *added})
        return bool(added)

    def _show(self, errors: dict[str, str]) -> SubentryFlowResult:
        """Errors are keyed by section, as the frontend shows none inside one."""
        return self.async_show_form(
            step_id="room",
            data_schema=self._form.schema(self.hass, self._draft, errors or self._asked),
            errors=errors,
            description_placeholders={
                name: markdown_list(entity_names(self.hass, _entities(self._draft, name)))
                for name in ("devices", "sensors")
            },
            last_step=True,
        )

    def _running_room(self) -> Room | None:
        home = loaded_home(self.hass)
        return home.rooms.get(self._reconfigure_subentry_id) if home else None

    def _other_rooms(self) -> dict[str, RoomSettings]:
        return {
            subentry.title: _readable(subentry) or RoomSettings()
            for subentry in self._get_entry().subentries.values()
            if subentry.subentry_id != self.context.get("subentry_id")
        }

    def _next_area(self) -> str | None:
        """The first area that has a device to control and is no room yet, thermostats first."""
        taken = {None, *(room.area for room in self._other_rooms().values())}
        entities = er.async_get(self.hass).entities.values()
        areas = dict.fromkeys(
            er.async_get_effective_area_id(self.hass, entity)
            for domain in (Platform.CLIMATE, Platform.COVER, Platform.LIGHT)
            for entity in entities
            if entity.domain == domain and not entity.disabled and entity.platform != DOMAIN
        )
        return next((area for area in areas if area not in taken), None)

    def _clashes(self, document: Document) -> Iterator[tuple[str, str]]:
        """What two rooms cannot have in common. A thermostat they can."""
        room, name = room_settings(document), document["name"].strip().casefold()
        for title, other in self._other_rooms().items():
            if title.casefold() == name:
                yield "name", "name_taken"
            if {*room.lights, *room.covers} & {*other.lights, *other.covers}:
                yield "devices", "device_in_other_room"


def _readable(subentry: ConfigSubentry) -> RoomSettings | None:
    try:
        return from_document(RoomSettings, subentry.data)
    except InputError:
        return None


def _entities(document: Document, section: str) -> list[str]:
    values = (document.get(field.name) or [] for field in ROOM_FORM.sections[section])
    return [entity for value in values for entity in ([value] if isinstance(value, str) else value)]


def _mistakes(edited: Document, had_rows: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each section that does not add up, with the key of its message."""
    comfort = edited["comfort"]
    bands = comfort.get("preferences", ())
    described = [row["thermostat"] for row in edited.get("sources", ())]
    if not edited["name"].strip():
        yield "name", "name_missing"
    if not _entities(edited, "devices") and not _entities(edited, "sensors"):
        yield "devices", "room_empty"
    if min(band["temperature_min"] for band in (comfort, *bands)) < comfort["frost_temperature"]:
        yield "comfort", "frost_above_band"
    if comfort["temperature_min"] > comfort["temperature_max"]:
        yield "comfort", "band_reversed"
    if any(band["temperature_min"] > band["temperature_max"] for band in bands):
        yield "occupants", "band_reversed"
    if any(("from_hour" in band) != ("to_hour" in band) for band in bands):
        yield "occupants", "period_incomplete"
    sleep = (edited.get("sleep_from"), edited.get("sleep_to"))
    if sleep.count(None) == 1 or (None not in sleep and sleep[0] == sleep[1]):
        yield "times", "sleep_incomplete"
    elif comfort.get("bedroom") and None in sleep:
        yield "times", "bedroom_needs_sleep"
    if len(described) > len(set(described)):
        yield "heating", "thermostat_twice"
    if set(described) - {*edited.get("thermostats", ()), *had_rows}:
        yield "heating", "thermostat_not_in_room"
