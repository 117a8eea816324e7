"""Set-up of the home and its rooms."""

from homeassistant.config_entries import ConfigFlow

from .const import DOMAIN


class HomeFlow(ConfigFlow, domain=DOMAIN):
    VERSION = 1
