"""The Energy dashboard's interface to a solar forecast."""

from homeassistant.core import HomeAssistant


async def async_get_solar_forecast(
    hass: HomeAssistant, config_entry_id: str
) -> dict[str, dict[str, float]]:
    """Wh by the start of each hour."""
    return {"wh_hours": hass.config_entries.async_get_known_entry(config_entry_id).runtime_data}
