"""A real `HomeAssistant` with no web server, no recorder and no socket."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from types import SimpleNamespace
from typing import cast

from homeassistant import bootstrap, loader
from homeassistant.components.http.server import HomeAssistantHTTP
from homeassistant.config_entries import ConfigEntries
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Place


@asynccontextmanager
async def running_core(config_dir: str, place: Place) -> AsyncIterator[HomeAssistant]:
    """Starting it again on the same folder is a restart, but loads no config entry by itself."""
    hass, time_zone = HomeAssistant(config_dir), dt_util.get_default_time_zone()
    hass.config.skip_pip = True
    hass.config.latitude, hass.config.longitude = place.latitude, place.longitude
    hass.config.country = place.country
    loader.async_setup(hass)
    hass.config_entries = ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    await hass.config.async_set_time_zone(place.time_zone)
    hass.config.components.update({"http", "file_upload"})  # the real ones would open a port
    hass.http = cast(HomeAssistantHTTP, SimpleNamespace(register_view=lambda view: None))
    await hass.async_start()
    try:
        yield hass
    finally:
        await hass.async_stop()
        dt_util.set_default_time_zone(time_zone)  # it belongs to the whole process
