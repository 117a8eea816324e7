"""A blind, a shutter or an awning."""

from typing import Any, ClassVar

from homeassistant.components.cover import CoverEntity
from homeassistant.components.cover.const import CoverEntityFeature

from .base import Device


class Cover(Device, CoverEntity):
    """Open at first. With `current_cover_position=None` it never knows where it is."""

    domain = "cover"
    defaults: ClassVar[dict[str, Any]] = {
        "supported_features": CoverEntityFeature.OPEN
        | CoverEntityFeature.CLOSE
        | CoverEntityFeature.STOP
        | CoverEntityFeature.SET_POSITION,
        "current_cover_position": 100,
    }

    def __init__(self, name: str, **attributes: Any) -> None:
        super().__init__(name, **attributes)
        self._attr_supported_features = CoverEntityFeature(self._attr_supported_features or 0)

    @property
    def is_closed(self) -> bool | None:
        return None if self.current_cover_position is None else self.current_cover_position == 0

    async def async_open_cover(self, **kwargs: Any) -> None:
        await self.async_set_cover_position(position=100)

    async def async_close_cover(self, **kwargs: Any) -> None:
        await self.async_set_cover_position(position=0)

    async def async_stop_cover(self, **kwargs: Any) -> None:
        self._command()

    async def async_set_cover_position(self, **kwargs: Any) -> None:
        known = self.current_cover_position is not None
        self._command(current_cover_position=kwargs["position"] if known else None)

    async def async_open_cover_tilt(self, **kwargs: Any) -> None:
        self._command(current_cover_tilt_position=100)

    async def async_close_cover_tilt(self, **kwargs: Any) -> None:
        self._command(current_cover_tilt_position=0)

    async def async_set_cover_tilt_position(self, **kwargs: Any) -> None:
        self._command(current_cover_tilt_position=kwargs["tilt_position"])
