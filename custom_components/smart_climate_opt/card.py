"""Serves the bundled dashboard card."""

from homeassistant.core import HomeAssistant


async def async_setup_card(hass: HomeAssistant) -> None:
    """Make the card known to the frontend."""
