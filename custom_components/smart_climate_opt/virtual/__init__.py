"""Virtual sensors: each room's temperature, humidity and CO₂, whether or not its sensor lives."""

from .home import VirtualSensors
from .state import SensorValue, Source, VirtualRoom, VirtualState

__all__ = ["SensorValue", "Source", "VirtualRoom", "VirtualSensors", "VirtualState"]
