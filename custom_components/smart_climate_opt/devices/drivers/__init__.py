"""What differs between kinds of device: how each is read, told and given time."""

from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, split_entity_id

from ..state import Record
from .base import Driver
from .cover import CoverDriver
from .lamp import LampDriver
from .switch import SwitchDriver
from .thermostat import ThermostatDriver

_BY_DOMAIN: dict[str, type[Driver]] = {
    Platform.CLIMATE: ThermostatDriver,
    Platform.COVER: CoverDriver,
    Platform.LIGHT: LampDriver,
}


def driver_for(hass: HomeAssistant, entity_id: str, record: Record) -> Driver:
    """Whatever is not a thermostat, a cover or a lamp is the boiler's switch."""
    return _BY_DOMAIN.get(split_entity_id(entity_id)[0], SwitchDriver)(hass, entity_id, record)
