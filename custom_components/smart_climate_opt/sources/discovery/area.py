"""A room's settings, from the entities in its area."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from homeassistant.const import ATTR_DEVICE_CLASS
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from ...const import DOMAIN
from ...settings import RoomSettings
from ..groups import members_of
from ..units import TEMPERATURE, is_live

_ROOM_TEMPERATURES = (5.0, 38.0)
_SHADING = ("awning", "blind", "curtain", "shade", "shutter")
# Names settle what device classes leave open: most contacts call themselves a door.
_SHADING_WORDS = re.compile(r"blind|curtain|shade|shutter|awning|roll[ol]|jalousie|volet|gordijn")
_BALCONY_WORDS = re.compile(r"bal[ck]on|terra[cs]|patio|garden|veranda")
_OUTER_DOOR_WORDS = re.compile(r"front|back ?door|entrance|exterior|garage|haust|voordeur")
_WINDOW_WORDS = re.compile(r"window|fenster|fenetre|fenêtre|ventana|finestra|raam|vindu|fönster")
_APPLIANCE = re.compile(r"\b(fridge|refrigerator|freezer|oven|hot water|pool|sauna|aquarium)\b")
_NOT_THE_ROOM = re.compile(
    rf"{_APPLIANCE.pattern}|\b(out(door|side)|dew ?point|dishwasher|washer|dryer|cpu|internal"
    r"|device temperature|water|soil|flow|return|target|cabinet|cupboard|drawer|mailbox)\b"
)


def is_ours(entry: er.RegistryEntry | None) -> bool:
    return entry is not None and entry.platform == DOMAIN


@dataclass(frozen=True, kw_only=True)
class _Found:
    entity_id: str
    domain: str
    device_class: str | None
    device_id: str | None
    area_id: str | None
    name: str  # with the entity id's words, and without the area's: a garden room is indoors
    listed: bool  # neither hidden nor a setting or a diagnostic
    members: frozenset[str]  # of a group, with groups inside it opened


def _describe(hass: HomeAssistant, entry: er.RegistryEntry, area: ar.AreaEntry) -> _Found:
    state = hass.states.get(entry.entity_id)
    stated = state.attributes.get(ATTR_DEVICE_CLASS) if state else None
    name = state.name if state else entry.name or entry.original_name or ""
    words = f"{name} {entry.entity_id}".replace("_", " ").lower()
    return _Found(
        entity_id=entry.entity_id,
        domain=entry.domain,
        device_class=entry.device_class or stated or entry.original_device_class,
        device_id=entry.device_id,
        area_id=er.async_get_effective_area_id(hass, entry),
        name=re.sub(rf"\b{re.escape(area.name.lower())}\b", "", words),
        listed=not entry.hidden and entry.entity_category is None,
        members=members_of(hass, entry.entity_id),
    )


class _Area:
    def __init__(self, hass: HomeAssistant, area: ar.AreaEntry) -> None:
        self._hass, self._area, self._registry = hass, area, er.async_get(hass)
        self._found = sorted(
            (
                _describe(hass, entry, area)
                for entry in self._registry.entities.values()
                if not entry.disabled
                and not is_ours(entry)
                and er.async_get_effective_area_id(hass, entry) == area.id
            ),
            key=lambda found: found.entity_id,
        )
        self._heaters = self._devices_with("climate") | self._devices_with("water_heater")

    def all(self, domain: str, fits: Callable[[_Found], bool] = lambda _: True) -> tuple[str, ...]:
        """A group if all that is in it fits and is here, and otherwise the members that do."""
        candidates = [f for f in self._found if f.domain == domain and f.listed and fits(f)]
        chosen: list[str] = []
        covered: set[str] = set()
        for found in sorted(candidates, key=lambda found: -len(found.members)):
            own = found.members or {found.entity_id}
            if covered.isdisjoint(own) and all(self._belongs(m, fits) for m in found.members):
                chosen.append(found.entity_id)
                covered |= own
        return tuple(sorted(chosen))

    def measures_room(self, found: _Found) -> bool:
        """A valve's thermometer reads the radiator, and its window sensor only guesses."""
        return found.device_id not in self._heaters and not _NOT_THE_ROOM.search(found.name)

    def sensor(self, *device_classes: str) -> str | None:
        """A working one goes first, and then one on a device that is made for room air."""
        air_devices = self._devices_with("sensor", "humidity")
        ranked = [
            (not is_live(self._hass.states.get(f.entity_id)), f.device_id not in air_devices, f)
            for f in self._sensors(device_classes)
            if self.measures_room(f) and self._is_plausible(f)
        ]
        return min(ranked, key=lambda rank: rank[:2])[2].entity_id if ranked else None

    def heating_power(self, thermostats: Collection[str]) -> str | None:
        """Only where one meter covers all of the room's heating."""
        devices = [f.device_id for f in self._found if f.entity_id in thermostats]
        meters = [f for f in self._sensors(["power"]) if f.device_id and [f.device_id] == devices]
        return meters[0].entity_id if len(meters) == 1 else None

    def chosen_by_user(self, entity_id: str | None) -> str | None:
        return None if is_ours(self._registry.async_get(entity_id or "")) else entity_id

    def _sensors(self, device_classes: Collection[str]) -> list[_Found]:
        sensors = [f for f in self._found if f.domain == "sensor" and f.listed]
        return [found for found in sensors if found.device_class in device_classes]

    def _devices_with(self, domain: str, device_class: str | None = None) -> set[str]:
        return {
            found.device_id
            for found in self._found
            if found.device_id
            and found.domain == domain
            and device_class in (None, found.device_class)
        }

    def _belongs(self, entity_id: str, fits: Callable[[_Found], bool]) -> bool:
        if (entry := self._registry.async_get(entity_id)) is None:
            return True
        member = _describe(self._hass, entry, self._area)
        return member.area_id in (None, self._area.id) and not is_ours(entry) and fits(member)

    def _is_plausible(self, found: _Found) -> bool:
        state = self._hass.states.get(found.entity_id)
        if found.device_class != "temperature" or not is_live(state):
            return True
        value = TEMPERATURE.of(self._hass, state)
        return value is not None and _ROOM_TEMPERATURES[0] <= value <= _ROOM_TEMPERATURES[1]


def _is_shading(cover: _Found) -> bool:
    """Without a class, a cover may as well be a garage door."""
    if cover.device_class or not cover.members:
        named = cover.device_class is None and bool(_SHADING_WORDS.search(cover.name))
        return cover.device_class in _SHADING or named
    return True  # a group, which is judged by its members


def _opening(contact: _Found) -> str | None:
    if contact.device_class not in ("window", "door", "opening"):
        return None
    if _BALCONY_WORDS.search(contact.name) and not _WINDOW_WORDS.search(contact.name):
        return "balcony"
    if contact.device_class == "window" or _WINDOW_WORDS.search(contact.name):
        return "window"
    if _OUTER_DOOR_WORDS.search(contact.name):
        return "window"  # it lets in the outdoors, and nobody should be told to leave it open
    return "door" if contact.device_class == "door" or "door" in contact.name else None


@callback
def discover_room(hass: HomeAssistant, area_id: str) -> RoomSettings:
    """What is clearly the room's. Anything doubtful is left for the user to add."""
    registered = ar.async_get(hass).areas[area_id]
    area = _Area(hass, registered)
    temperature = area.chosen_by_user(registered.temperature_entity_id)
    humidity = area.chosen_by_user(registered.humidity_entity_id)
    thermostats = area.all("climate", lambda found: not _APPLIANCE.search(found.name))

    def contacts(kind: str) -> tuple[str, ...]:
        return area.all("binary_sensor", lambda f: _opening(f) == kind and area.measures_room(f))

    return RoomSettings(
        area=area_id,
        thermostats=thermostats,
        lights=area.all("light", area.measures_room),
        covers=area.all("cover", _is_shading),
        temperature=temperature or area.sensor("temperature"),
        humidity=humidity or area.sensor("humidity"),
        co2=area.sensor("carbon_dioxide"),
        voc=area.sensor("volatile_organic_compounds", "volatile_organic_compounds_parts"),
        illuminance=area.sensor("illuminance"),
        occupancy=area.all(
            "binary_sensor", lambda f: f.device_class in ("occupancy", "motion", "presence")
        ),
        windows=contacts("window"),
        doors=contacts("door"),
        balcony_doors=contacts("balcony"),
        hvac_power=area.heating_power(thermostats),
    )
