"""The engine's wishes as service calls, device states as plain values, and who is in charge."""

from .home import Devices, async_hand_back
from .room import RoomDevices
from .state import Control, DevicesState

__all__ = ["Control", "Devices", "DevicesState", "RoomDevices", "async_hand_back"]
