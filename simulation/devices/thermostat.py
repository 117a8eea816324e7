"""A valve, a split unit or a central thermostat."""

from typing import Any, ClassVar

from homeassistant.components.climate import ClimateEntity
from homeassistant.components.climate.const import ClimateEntityFeature, HVACMode
from homeassistant.const import UnitOfTemperature

from .base import Device

_FIELDS = {
    "temperature": "target_temperature",
    "target_temp_low": "target_temperature_low",
    "target_temp_high": "target_temperature_high",
}


class Thermostat(Device, ClimateEntity):
    """By default a valve in °C that heats to 20, with no thermometer and no `hvac_action`."""

    domain = "climate"
    defaults: ClassVar[dict[str, Any]] = {
        "supported_features": ClimateEntityFeature.TARGET_TEMPERATURE,
        "temperature_unit": UnitOfTemperature.CELSIUS,
        "hvac_modes": [HVACMode.OFF, HVACMode.HEAT],
        "hvac_mode": HVACMode.HEAT,
        "min_temp": 5.0,
        "max_temp": 30.0,
        "target_temperature_step": 0.5,
        "target_temperature": 20.0,
        "target_temperature_low": None,
        "target_temperature_high": None,
    }

    def __init__(self, name: str, *, wakes_on_setpoint: bool = False, **attributes: Any) -> None:
        super().__init__(name, **attributes)
        self._wakes_on_setpoint = wakes_on_setpoint
        self._attr_supported_features = ClimateEntityFeature(self._attr_supported_features)

    async def async_set_hvac_mode(self, hvac_mode: HVACMode) -> None:
        self._command(hvac_mode=hvac_mode)

    async def async_set_temperature(self, **kwargs: Any) -> None:
        # Home Assistant passes `hvac_mode` on, but many integrations ignore it, and so does this.
        changes = {field: kwargs[key] for key, field in _FIELDS.items() if key in kwargs}
        if self._wakes_on_setpoint and self.hvac_mode == HVACMode.OFF:
            changes["hvac_mode"] = HVACMode.HEAT
        self._command(**changes)
