"""A relay, such as a boiler's."""

from typing import Any, ClassVar

from homeassistant.components.switch import SwitchEntity

from .base import Device


class Switch(Device, SwitchEntity):
    domain = "switch"
    defaults: ClassVar[dict[str, Any]] = {"is_on": False}

    async def async_turn_on(self, **kwargs: Any) -> None:
        self._command(is_on=True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        self._command(is_on=False)
