"""A real `HomeAssistant` with no web server, no recorder and no socket."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from homeassistant import bootstrap, loader
from homeassistant.config_entries import ConfigEntries
from homeassistant.core import HomeAssistant

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Place


@asynccontextmanager
async def running_core(config_dir: str, place: Place) -> AsyncIterator[HomeAssistant]:
    """Starting it again on the same folder is a restart, but loads no config entry by itself."""
    hass = HomeAssistant(config_dir)
    hass.config.skip_pip = True
    hass.config.latitude, hass.config.longitude = place.latitude, place.longitude
    hass.config.country = place.country
    loader.async_setup(hass)
    hass.config_entries = ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    await hass.config.async_set_time_zone(place.time_zone)
    hass.config.components.update({"http", "file_upload"})  # the real ones would open a port
    await hass.async_start()
    try:
        yield hass
    finally:
        await hass.async_stop()
