"""Diagnostics with no place, no names and no record of who is in when.

Home Assistant adds the open repair notices to the download as they are, names included.
"""

from typing import Any

from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant
from homeassistant.helpers.redact import async_redact_data

from .devices import Control
from .engine.smart_climate_engine.documents import to_document
from .renames import renamed
from .runtime.home import SmartClimateConfigEntry
from .runtime.inputs import entities_of
from .runtime.room import Room

_PRIVATE = {
    *("name", "area", "occupant", "place"),
    *("occupied", "scheduled", "anyone_home", "away", "habits", "sleep", "plan"),
}
_PRIVATE_IN_A_ROOM = {"from_hour", "to_hour"}  # a preference's hours are someone's routine


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: SmartClimateConfigEntry
) -> dict[str, Any]:
    home = entry.runtime_data
    rooms, bundle = list(home.rooms.values()), home.bundle
    of_rooms = (entity_id for room in rooms for entity_id in entities_of(room.settings))
    entity_ids = dict.fromkeys([*entities_of(home.settings), *of_rooms])
    # Entity ids often hold people's names, and must still be told apart.
    aliases = {
        entity_id: f"{entity_id.partition('.')[0]}.entity_{number}"
        for number, entity_id in enumerate(entity_ids, 1)
    }
    available = {entity_id: _is_available(hass, entity_id) for entity_id in entity_ids}
    report = {
        "settings": home.settings,
        "available": available,
        "bundle": bundle
        and {
            "rooms": len(bundle.rooms),
            "sensors": bool(bundle.sensors),
            "energy": bool(bundle.energy),
        },
        "rooms": [_room(room) for room in rooms],
    }

    def redacted() -> dict[str, Any]:
        document = renamed(to_document(report, arrays_as_lists=True), aliases)
        document["rooms"] = async_redact_data(document["rooms"], _PRIVATE_IN_A_ROOM)
        return dict(async_redact_data(document, _PRIVATE))

    return await hass.async_add_executor_job(redacted)


def _is_available(hass: HomeAssistant, entity_id: str) -> bool:
    return (state := hass.states.get(entity_id)) is not None and state.state != STATE_UNAVAILABLE


def _room(room: Room) -> dict[str, Any]:
    return {
        "settings": room.settings,
        "spec": room.spec,
        "control": {control: room.devices.controls(control) for control in Control},
        "hold_until": room.hold_until,
        "model": room.model,
        "reading": room.reading,
        "decision": room.decision,
        "deciding": room.last_update_success,
        "policy": {"proposals_made": room.proposals_made, "proposals_kept": room.proposals_kept},
        "log_rows": len(room.log),
    }
