"""The dashboard card: its files, and the command that it reads a room with."""

import time
from pathlib import Path
from typing import Any

import probatio
from homeassistant.auth.permissions.const import POLICY_READ
from homeassistant.components import frontend, websocket_api
from homeassistant.components.http.server import StaticPathConfig
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.const import ERR_NOT_FOUND
from homeassistant.components.websocket_api.decorators import websocket_command
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import Unauthorized
from homeassistant.helpers import entity_registry as er
from homeassistant.loader import async_get_integration

from .const import DOMAIN
from .runtime.home import loaded_home
from .timeline import timeline

_FILES = Path(__file__).parent / "frontend"


async def async_setup_card(hass: HomeAssistant) -> None:
    """Make the card known to the frontend, if there is one."""
    websocket_api.async_register_command(hass, _read_room)
    if frontend.DOMAIN not in hass.config.components:
        return
    # With the version in the path, browsers fetch every module anew after an update.
    url = f"/{DOMAIN}/{(await async_get_integration(hass, DOMAIN)).version}"
    await hass.http.async_register_static_paths([StaticPathConfig(url, str(_FILES))])
    frontend.add_extra_js_url(hass, f"{url}/loader.js")


@websocket_command({"type": f"{DOMAIN}/room", probatio.Required("entity_id"): str})
@callback
def _read_room(hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]) -> None:
    """For anyone who may see the room's entity. The card shows an error's text as it is."""
    entity_id = message["entity_id"]
    if not connection.user.permissions.check_entity(entity_id, POLICY_READ):
        raise Unauthorized(entity_id=entity_id)
    home, entity = loaded_home(hass), er.async_get(hass).async_get(entity_id)
    if home is None:
        problem = "Smart Climate Opt is not running."
    elif entity is None or (room := home.rooms.get(entity.config_subentry_id or "")) is None:
        problem = "Edit this card and choose the comfort entity of a Smart Climate room."
    elif not room.last_update_success:
        problem = "The room's last decision failed. The log says why."
    elif room.decision is None:
        problem = "The room is making its first plan."
    else:
        unit = hass.config.units.temperature_unit
        connection.send_result(message["id"], timeline(room, room.decision, time.time(), unit))
        return
    connection.send_error(message["id"], ERR_NOT_FOUND, problem)
