"""The trainer's endpoints."""

from homeassistant.core import HomeAssistant, callback


@callback
def async_setup_api(hass: HomeAssistant) -> None:
    """Register the endpoints."""
