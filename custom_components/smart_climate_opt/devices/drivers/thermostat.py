"""Valves, split units, heat pumps and central thermostats."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from homeassistant.components.climate.const import (
    ATTR_CURRENT_TEMPERATURE,
    ATTR_HVAC_ACTION,
    ATTR_HVAC_MODE,
    ATTR_HVAC_MODES,
    ATTR_MAX_TEMP,
    ATTR_MIN_TEMP,
    ATTR_TARGET_TEMP_HIGH,
    ATTR_TARGET_TEMP_LOW,
    ATTR_TARGET_TEMP_STEP,
    DEFAULT_MAX_TEMP,
    DEFAULT_MIN_TEMP,
    SERVICE_SET_HVAC_MODE,
    SERVICE_SET_PRESET_MODE,
    SERVICE_SET_TEMPERATURE,
    ClimateEntityFeature,
    HVACAction,
    HVACMode,
)
from homeassistant.const import ATTR_TEMPERATURE, UnitOfTemperature
from homeassistant.core import State
from homeassistant.util.unit_conversion import TemperatureConverter, TemperatureDeltaConverter

from ...engine.smart_climate_engine.room.reading import Mode, ThermostatState
from ...sources.units import number, texts
from ..state import Command, Setting, Traits
from .base import OFF, Call, Driver

BOTH_WAYS = (HVACMode.HEAT_COOL, HVACMode.AUTO)
SETPOINTS = ClimateEntityFeature.TARGET_TEMPERATURE | ClimateEntityFeature.TARGET_TEMPERATURE_RANGE
_SHUT = 8.0  # °C; at a setpoint this low, many valves call themselves off
_MOST_DEGREES = 250  # in either unit; beyond it lie error codes such as 3276.7
_CELSIUS = UnitOfTemperature.CELSIUS
_FIELDS = {"value": ATTR_TEMPERATURE, "low": ATTR_TARGET_TEMP_LOW, "high": ATTR_TARGET_TEMP_HIGH}
_MODES: dict[str | None, Mode] = {HVACMode.HEAT: Mode.HEAT, HVACMode.COOL: Mode.COOL}
_ACTIONS: dict[str, Mode] = {
    HVACAction.HEATING: Mode.HEAT,
    HVACAction.PREHEATING: Mode.HEAT,
    HVACAction.DEFROSTING: Mode.HEAT,
    HVACAction.COOLING: Mode.COOL,
    HVACAction.DRYING: Mode.COOL,
}


def _degrees(value: object) -> float | None:
    found = number(value)
    return found if found is not None and abs(found) <= _MOST_DEGREES else None


class ThermostatDriver(Driver):
    patience = 180.0  # battery valves wake every few minutes
    stale_seconds = 180.0
    tolerance = 0.05
    services = Driver.services | {
        SERVICE_SET_HVAC_MODE,
        SERVICE_SET_PRESET_MODE,
        SERVICE_SET_TEMPERATURE,
    }

    @property
    def step(self) -> float:
        """In Home Assistant's unit. Steps are not converted, and °F are shown whole."""
        declared = self.traits.step or 0.5
        return max(declared, 0.1) if self._unit == _CELSIUS else float(math.ceil(declared))

    @property
    def step_kelvin(self) -> float:
        return TemperatureDeltaConverter.convert(self.step, self._unit, _CELSIUS)

    @property
    def limits(self) -> tuple[float, float]:
        """The lowest and highest setpoint that Home Assistant will accept, on the step.

        It checks in the device's own unit but shows rounded limits: 32 °C becomes 90 °F, which
        is too much. So a limit is drawn in to the half degree Celsius that it may stand for.
        """
        shown = (self.traits.minimum, self.traits.maximum)
        low, high = (
            self.from_celsius(default) if limit is None else limit
            for limit, default in zip(shown, (DEFAULT_MIN_TEMP, DEFAULT_MAX_TEMP), strict=True)
        )
        up, down = (math.ceil, math.floor) if self._unit == _CELSIUS else (round, round)
        native_low = self.from_celsius(up(self.to_celsius(low) * 2) / 2)
        native_high = self.from_celsius(down(self.to_celsius(high) * 2) / 2)
        first = math.ceil(round(max(low, native_low) / self.step, 6)) * self.step
        last = math.floor(round(min(high, native_high) / self.step, 6)) * self.step
        return (round(first, 2), round(last, 2)) if first <= last else (low, low)

    @property
    def _unit(self) -> str:
        return self.hass.config.units.temperature_unit

    def to_celsius(self, temperature: float) -> float:
        return round(TemperatureConverter.convert(temperature, self._unit, _CELSIUS), 6)

    def from_celsius(self, temperature: float) -> float:
        return TemperatureConverter.convert(temperature, _CELSIUS, self._unit)

    def setpoint_for(self, celsius: float) -> float:
        """The nearest setpoint that the device takes."""
        low, high = self.limits
        return min(
            max(round(round(self.from_celsius(celsius) / self.step) * self.step, 2), low), high
        )

    def plain(self, setting: Setting, state: State, offset: float) -> ThermostatState:
        """A setting in the engine's terms, with the thermometer's skew taken out."""
        reported = state.attributes.get(ATTR_HVAC_ACTION)
        action = _ACTIONS.get(reported, Mode.OFF) if reported else None
        if action and state.state == HVACMode.OFF:
            action = Mode.OFF  # some keep their last action, which would keep the boiler on
        mode = self.direction_of(setting)
        if setting.mode in BOTH_WAYS:
            mode = action or self._likely_direction(setting, state)
        setpoint = setting.value
        if setpoint is None:
            setpoint = setting.high if mode is Mode.COOL else setting.low
        return ThermostatState(
            mode=mode,
            setpoint=None if setpoint is None else round(self.to_celsius(setpoint) - offset, 6),
            action=action,
        )

    def direction_of(self, setting: Setting) -> Mode:
        """OFF also where the mode does not tell."""
        return _MODES.get(setting.mode, Mode.OFF)

    def read_traits(self, state: State) -> Traits:
        """Some units admit to a setpoint only while they are in a mode that uses one."""
        traits = super().read_traits(state)
        known = 0 if state.state in (*_MODES, *BOTH_WAYS) else self.traits.features & SETPOINTS
        return replace(
            traits,
            features=traits.features | int(known),
            modes=texts(state.attributes.get(ATTR_HVAC_MODES)),
            minimum=_degrees(state.attributes.get(ATTR_MIN_TEMP)),
            maximum=_degrees(state.attributes.get(ATTR_MAX_TEMP)),
            step=abs(_degrees(state.attributes.get(ATTR_TARGET_TEMP_STEP)) or 0) or None,
        )

    def read(self, state: State) -> Setting:
        """Setpoints that the mode does not use are left out: many devices scramble them."""
        mode = state.state
        if mode not in (*_MODES, *BOTH_WAYS):
            return Setting(mode=mode)
        value, low, high = (_degrees(state.attributes.get(name)) for name in _FIELDS.values())
        if low is not None and (value is None or self.takes_range(mode)):
            return Setting(mode=mode, low=low, high=high)
        return Setting(mode=mode, value=value)

    def takes_range(self, mode: str) -> bool:
        features = self.traits.features
        if not features & ClimateEntityFeature.TARGET_TEMPERATURE_RANGE:
            return False
        return mode == HVACMode.HEAT_COOL or not features & ClimateEntityFeature.TARGET_TEMPERATURE

    def calls(self, wanted: Setting, mode: str | None) -> list[Call]:
        """The mode gets a call of its own, as `set_temperature` may ignore one.

        It is repeated there for devices that send their whole state with every command.
        """
        new_mode = {} if wanted.mode == mode else {ATTR_HVAC_MODE: wanted.mode}
        setpoints = {_FIELDS[name]: part for name, part in wanted.parts.items() if name in _FIELDS}
        calls = [Call(SERVICE_SET_HVAC_MODE, new_mode)] if new_mode else []
        return calls + ([Call(SERVICE_SET_TEMPERATURE, setpoints | new_mode)] if setpoints else [])

    def normal(self) -> Setting | None:
        """One that we took off its own schedule goes back to that."""
        found = self.record.found
        if found and found.mode == HVACMode.AUTO and HVACMode.HEAT in self.traits.modes:
            return Setting(mode=found.mode)
        return self.record.normal

    def is_near(self, shown: Setting, wanted: Setting) -> bool:
        """Devices round to a coarser step than they admit, or to their own unit."""
        if shown == OFF and wanted.mode == HVACMode.HEAT and wanted.value is not None:
            return self.to_celsius(wanted.value) <= _SHUT
        missed = self.differences(shown, wanted)
        return "mode" not in missed and all(
            self._rounds_to(getattr(wanted, name), getattr(shown, name)) for name in missed
        )

    def is_on_its_way(self, shown: Setting, command: Command) -> bool:
        """A new mode first comes with the setpoint that the device remembers for it."""
        turns = command.origin.mode != command.setting.mode
        return turns and command.due is not None and shown.mode == command.setting.mode

    def activity(self, state: State) -> object:
        return state.attributes.get(ATTR_HVAC_ACTION)

    def is_at_work(self, state: State, command: Command) -> bool:
        """So that whoever hears a unit start and turns it straight off is believed."""
        started = command.origin.mode == HVACMode.OFF and state.state == command.setting.mode
        return started and state.attributes.get(ATTR_HVAC_ACTION) in _ACTIONS

    def is_turned_off_by(self, service: str, data: Mapping[str, Any]) -> bool:
        asked = data.get(ATTR_HVAC_MODE) == HVACMode.OFF or super().is_turned_off_by(service, data)
        return asked and HVACMode.OFF in self.traits.modes

    def _rounds_to(self, wanted: float, shown: float) -> bool:
        miss = abs(shown - wanted)
        if self._unit != _CELSIUS:
            return miss <= 1
        return miss <= 0.3 or (miss < 1 and shown == round(shown))

    def _likely_direction(self, setting: Setting, state: State) -> Mode:
        own = _degrees(state.attributes.get(ATTR_CURRENT_TEMPERATURE))
        if own is None or setting.low is None or setting.high is None:
            return self.record.direction or Mode.HEAT
        return Mode.COOL if own > (setting.low + setting.high) / 2 else Mode.HEAT
