"""The integration and simulated devices in one Home Assistant, as a user would meet them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from types import MappingProxyType
from typing import Any

from homeassistant.config_entries import SOURCE_USER, ConfigEntry, ConfigSubentryDataWithId
from homeassistant.const import EVENT_CALL_SERVICE
from homeassistant.core import Context, Event, HomeAssistant, State, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.entity_component import DATA_INSTANCES
from homeassistant.setup import async_setup_component
from homeassistant.util import slugify

from custom_components.smart_climate_opt.const import DOMAIN, EVENT_ADVICE, SUBENTRY_ROOM
from custom_components.smart_climate_opt.engine.smart_climate_engine.documents import to_document
from custom_components.smart_climate_opt.settings import HomeSettings, RoomSettings

from .devices import Device

_DEVICE_DOMAINS = {"climate", "cover", "homeassistant", "input_boolean", "light", "switch"}
_UNITS = {
    "temperature": "°C",
    "humidity": "%",
    "carbon_dioxide": "ppm",
    "illuminance": "lx",
    "power": "W",
    "energy": "kWh",
    "wind_speed": "m/s",
}


@dataclass(frozen=True)
class Call:
    """A service call to one device. `data` is without the entity id."""

    time: datetime
    entity_id: str
    service: str
    data: dict[str, Any]


class Installation:
    """Rooms are named by their title; a room's id is that title as a slug."""

    entry: ConfigEntry

    def __init__(self, hass: HomeAssistant) -> None:
        self.hass = hass
        self.devices: list[Device] = []
        self.calls: list[Call] = []  # all but those made through `call`
        self.advice: list[Event] = []
        self._own_contexts: set[str] = set()
        hass.bus.async_listen(EVENT_CALL_SERVICE, self._record_call)
        hass.bus.async_listen(EVENT_ADVICE, callback(lambda event: self.advice.append(event)))

    async def add(self, *devices: Device) -> None:
        for device in devices:
            await async_setup_component(self.hass, device.domain, {})
            await self.hass.data[DATA_INSTANCES][device.domain].async_add_entities([device])
        self.devices += devices

    def set(self, entity_id: str, value: object, kind: str | None = None, **attributes: Any) -> str:
        """Report a state, keeping earlier attributes. `kind` is a device class and its usual unit.

        True and False are `on` and `off`; None is `unavailable`.
        """
        known = dict(state.attributes) if (state := self.hass.states.get(entity_id)) else {}
        if kind:
            known["device_class"] = kind
        if kind in _UNITS:
            known["unit_of_measurement"] = _UNITS[kind]
            known["state_class"] = "total_increasing" if kind == "energy" else "measurement"
        if isinstance(value, bool):
            value = "on" if value else "off"
        text = "unavailable" if value is None else str(value)
        self.hass.states.async_set(entity_id, text, known | attributes)
        return entity_id

    async def set_up(
        self, rooms: Mapping[str, RoomSettings], settings: HomeSettings | None = None
    ) -> None:
        """Add the config entry that the set-up flows would have made, and load it."""
        self.entry = ConfigEntry(
            domain=DOMAIN,
            entry_id="home",
            title="Home",
            data=to_document(settings or HomeSettings()),
            subentries_data=[
                ConfigSubentryDataWithId(
                    subentry_id=slugify(title),
                    subentry_type=SUBENTRY_ROOM,
                    title=title,
                    data=to_document(room),
                    unique_id=None,
                )
                for title, room in rooms.items()
            ],
            discovery_keys=MappingProxyType({}),
            options=None,
            source=SOURCE_USER,
            unique_id=None,
            version=1,
            minor_version=1,
        )
        await self.hass.config_entries.async_add(self.entry)
        if self.entry.state is not self.entry.state.LOADED:
            raise RuntimeError(f"The integration did not load: {self.entry.reason}")

    async def call(
        self, action: str, entity_id: str | None = None, *, user_id: str | None = None, **data: Any
    ) -> Any:
        """Call `domain.service` as someone other than the integration; returns any response."""
        domain, service = action.split(".")
        context = Context(user_id=user_id)
        self._own_contexts.add(context.id)
        return await self.hass.services.async_call(
            domain,
            service,
            data | ({"entity_id": entity_id} if entity_id else {}),
            blocking=True,
            context=context,
            return_response=self.hass.services.supports_response(domain, service) != "none",
        )

    def calls_to(self, device: Device, service: str | None = None) -> list[Call]:
        return [
            call
            for call in self.calls
            if call.entity_id == device.entity_id and service in (None, call.service)
        ]

    def entity_id(self, key: str, room: str | None = None) -> str:
        """One of the integration's own entities, of a room or of the home."""
        owner = slugify(room) if room else self.entry.entry_id
        entries = er.async_entries_for_config_entry(er.async_get(self.hass), self.entry.entry_id)
        return {entry.unique_id: entry.entity_id for entry in entries}[f"{owner}_{key}"]

    def state(self, key: str, room: str | None = None) -> State:
        state = self.hass.states.get(self.entity_id(key, room))
        if state is None:
            raise LookupError(f"{key} has no state; it may be disabled by default")
        return state

    @property
    def notices(self) -> list[str | None]:
        """The translation keys of the integration's open repair notices."""
        issues = ir.async_get(self.hass).issues.values()
        return [i.translation_key for i in issues if i.domain == DOMAIN and i.active]

    @callback
    def _record_call(self, event: Event) -> None:
        if event.data["domain"] not in _DEVICE_DOMAINS or event.context.id in self._own_contexts:
            return
        data = dict(event.data["service_data"])
        for entity_id in cv.ensure_list(data.pop("entity_id", None)):
            self.calls.append(Call(event.time_fired, entity_id, event.data["service"], data))
