"""Settings that Home Assistant already knows."""

from .area import discover_room
from .home import async_discover_home

__all__ = ["async_discover_home", "discover_room"]
