"""A room's comfort band, as a thermostat with a range."""

from dataclasses import replace
from typing import Any

from homeassistant.components.climate import ClimateEntity, ClimateEntityDescription
from homeassistant.components.climate.const import (
    ATTR_HVAC_MODE,
    ATTR_TARGET_TEMP_HIGH,
    ATTR_TARGET_TEMP_LOW,
    ClimateEntityFeature,
    HVACAction,
    HVACMode,
)
from homeassistant.const import ATTR_TEMPERATURE, Platform, UnitOfTemperature
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .choices import Band
from .engine.smart_climate_engine.room.reading import Mode
from .entity import RoomControl, async_add, refuse_nan
from .runtime.home import SmartClimateConfigEntry

PARALLEL_UPDATES = 0

COMFORT = ClimateEntityDescription(key="comfort")
_ACTIONS = {Mode.HEAT: HVACAction.HEATING, Mode.COOL: HVACAction.COOLING, Mode.OFF: HVACAction.IDLE}


async def async_setup_entry(
    hass: HomeAssistant,
    entry: SmartClimateConfigEntry,
    add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    await async_add(
        entry.runtime_data,
        Platform.CLIMATE,
        add_entities,
        of_room=lambda room: [ComfortBand(room, COMFORT)],
    )


class ComfortBand(RoomControl, ClimateEntity):
    _attr_hvac_modes = [HVACMode.HEAT_COOL, HVACMode.OFF]  # noqa: RUF012
    _attr_native_temperature_unit = UnitOfTemperature.CELSIUS
    _attr_min_temp = 5
    _attr_max_temp = 35
    # A single temperature is accepted too, as that is what voice and area calls bring.
    _attr_supported_features = (
        ClimateEntityFeature.TARGET_TEMPERATURE_RANGE
        | ClimateEntityFeature.TARGET_TEMPERATURE
        | ClimateEntityFeature.TURN_ON
        | ClimateEntityFeature.TURN_OFF
    )

    @property
    def hvac_mode(self) -> HVACMode:
        return HVACMode.OFF if self.coordinator.choices.comfort_off else HVACMode.HEAT_COOL

    @property
    def hvac_action(self) -> HVACAction | None:
        action = self.coordinator.action
        if not action and self.coordinator.choices.comfort_off:
            return HVACAction.OFF
        return None if action is None else _ACTIONS[action]

    @property
    def native_current_temperature(self) -> float | None:
        reading = self.coordinator.reading
        return reading.temperature if reading else None

    @property
    def native_target_temperature_low(self) -> float:
        return self.coordinator.band.low

    @property
    def native_target_temperature_high(self) -> float:
        return self.coordinator.band.high

    # Home Assistant 2026.10 knows only these names. Later releases prefer those above.
    _attr_temperature_unit = _attr_native_temperature_unit
    current_temperature = native_current_temperature
    target_temperature_low = native_target_temperature_low
    target_temperature_high = native_target_temperature_high

    async def async_set_hvac_mode(self, hvac_mode: HVACMode) -> None:
        room = self.coordinator
        room.async_choose(replace(room.choices, comfort_off=hvac_mode == HVACMode.OFF))

    async def async_set_temperature(self, **kwargs: Any) -> None:
        room = self.coordinator
        if ATTR_TARGET_TEMP_LOW in kwargs:
            band = Band(kwargs[ATTR_TARGET_TEMP_LOW], kwargs[ATTR_TARGET_TEMP_HIGH])
        else:
            cooling = kwargs.get(ATTR_HVAC_MODE, HVACMode.COOL if room.cooling else None)
            band = room.band.with_target(kwargs[ATTR_TEMPERATURE], cooling=cooling == HVACMode.COOL)
        refuse_nan(band.low, band.high)
        room.async_choose_band(Band(max(band.low, self.min_temp), min(band.high, self.max_temp)))
        if ATTR_HVAC_MODE in kwargs:
            await self.async_set_hvac_mode(kwargs[ATTR_HVAC_MODE])
