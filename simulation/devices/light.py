"""A lamp."""

from typing import Any, ClassVar

from homeassistant.components.light import LightEntity
from homeassistant.components.light.const import ColorMode, LightEntityFeature

from .base import Device


class Light(Device, LightEntity):
    """Off at first. Turned off with a `transition`, it reports `on` until that has ended."""

    domain = "light"
    defaults: ClassVar[dict[str, Any]] = {
        "is_on": False,
        "brightness": 255,
        "supported_features": LightEntityFeature.TRANSITION,
    }

    def __init__(self, name: str, *, dimmable: bool = True, **attributes: Any) -> None:
        mode = ColorMode.BRIGHTNESS if dimmable else ColorMode.ONOFF
        super().__init__(name, color_mode=mode, supported_color_modes={mode}, **attributes)

    @property
    def percent(self) -> int:
        return round((self.brightness or 0) / 2.55) if self.is_on else 0

    async def async_turn_on(self, **kwargs: Any) -> None:
        self._command(is_on=True, brightness=kwargs.get("brightness", self.brightness))

    async def async_turn_off(self, **kwargs: Any) -> None:
        if kwargs.get("transition"):
            self._later(kwargs["transition"], {"is_on": False})
        else:
            self._command(is_on=False)
