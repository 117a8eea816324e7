"""What the user has already told the Energy dashboard."""

from collections.abc import Mapping
from typing import Any

from homeassistant.components.energy.data import async_get_manager
from homeassistant.core import HomeAssistant


async def async_energy_sources(hass: HomeAssistant) -> list[Mapping[str, Any]]:
    """The dashboard's grid, solar, battery and other sources; none if it was never set up."""
    preferences = (await async_get_manager(hass)).data
    return list(preferences["energy_sources"]) if preferences else []
