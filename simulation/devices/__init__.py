"""Real entity classes with no hardware behind them, so Home Assistant validates every call."""

from .base import Device, Radio
from .cover import Cover
from .light import Light
from .switch import Switch
from .thermostat import Thermostat
from .weather import Weather

__all__ = ["Cover", "Device", "Light", "Radio", "Switch", "Thermostat", "Weather"]
