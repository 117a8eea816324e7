"""The boiler's switch."""

from homeassistant.const import SERVICE_TURN_OFF, SERVICE_TURN_ON
from homeassistant.core import State

from ..state import Setting
from .base import OFF, Call, Driver


class SwitchDriver(Driver):
    patience = 60.0
    stale_seconds = 15.0

    def read(self, state: State) -> Setting:
        return Setting(mode=state.state)

    def calls(self, wanted: Setting, mode: str | None) -> list[Call]:
        return [Call(SERVICE_TURN_OFF if wanted == OFF else SERVICE_TURN_ON, {})]

    def is_default(self, shown: Setting) -> bool:
        return True

    def normal(self) -> Setting | None:
        """Only its owner knows whether the boiler is meant to rest on or off."""
        return self.record.found
