"""Kinds of input. Each has a selector, and converts between what is shown and what is stored."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import time
from typing import Any, override

import probatio
from homeassistant.const import UnitOfArea, UnitOfSpeed, UnitOfTemperature, UnitOfVolume
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import selector
from homeassistant.util import unit_conversion
from homeassistant.util.unit_system import METRIC_SYSTEM, UnitSystem

from ..const import DOMAIN

_Filter = selector.EntityWithDeviceFilterSelectorConfig


class Input(ABC):
    """How one setting is asked for."""

    @abstractmethod
    def selector(self, hass: HomeAssistant) -> selector.Selector[Any]: ...

    def show(self, hass: HomeAssistant, stored: Any) -> Any:
        return stored

    def store(self, hass: HomeAssistant, shown: Any) -> Any:
        return shown


@dataclass(frozen=True)
class Plain(Input):
    """Stored as it is shown."""

    widget: selector.Selector[Any]

    @override
    def selector(self, hass: HomeAssistant) -> selector.Selector[Any]:
        return self.widget


@dataclass(frozen=True)
class Entity(Input):
    """Entities that match any of the filters, but never our own: they would feed back."""

    filters: Sequence[_Filter]
    multiple: bool = False

    @override
    def selector(self, hass: HomeAssistant) -> selector.Selector[Any]:
        registry = er.async_get(hass)
        own = [
            entity.entity_id
            for entry in hass.config_entries.async_entries(DOMAIN)
            for entity in er.async_entries_for_config_entry(registry, entry.entry_id)
        ]
        return selector.EntitySelector(
            {"filter": list(self.filters), "multiple": self.multiple, "exclude_entities": own}
        )


def entity(*domains: str, multiple: bool = False) -> Entity:
    return Entity([{"domain": list(domains)}], multiple)


def sensor(*device_classes: str, units: Sequence[str] = ()) -> Entity:
    """Home-made sensors often lack a device class, so a telling unit will do."""
    filters: list[_Filter] = [{"domain": "sensor", "device_class": list(device_classes)}]
    if units:
        filters.append({"domain": "sensor", "unit_of_measurement": list(units)})
    return Entity(filters)


class _NumberSelector(selector.NumberSelector):
    @override
    def __call__(self, data: Any) -> float:
        if math.isnan(value := super().__call__(data)):  # it is neither too small nor too large
            raise probatio.Invalid("expected a number")
        return value


@dataclass(frozen=True)
class Number(Input):
    """`{currency}` in the unit stands for the home's."""

    low: float
    high: float
    unit: str = ""

    @override
    def selector(self, hass: HomeAssistant) -> selector.Selector[Any]:
        config = selector.NumberSelectorConfig(
            min=self.low, max=self.high, mode=selector.NumberSelectorMode.BOX, step="any"
        )
        if self.unit:
            config["unit_of_measurement"] = self.unit.format(currency=hass.config.currency)
        return _NumberSelector(config)


@dataclass(frozen=True)
class Measure(Input):
    """A number that is shown in the home's unit system. The limits are in the stored unit."""

    converter: type[unit_conversion.BaseUnitConverter]
    stored_unit: str
    shown_unit: Callable[[UnitSystem], str]
    low: float
    high: float

    @override
    def selector(self, hass: HomeAssistant) -> selector.Selector[Any]:
        low, high = self.show(hass, self.low), self.show(hass, self.high)
        return Number(low, high, self.shown_unit(hass.config.units)).selector(hass)

    @override
    def show(self, hass: HomeAssistant, stored: float) -> float:
        unit = self.shown_unit(hass.config.units)
        return round(self.converter.convert(stored, self.stored_unit, unit), 1)

    @override
    def store(self, hass: HomeAssistant, shown: float) -> float:
        unit = self.shown_unit(hass.config.units)
        return round(self.converter.convert(shown, unit, self.stored_unit), 3)


def temperature(low: float, high: float) -> Measure:
    converter = unit_conversion.TemperatureConverter
    return Measure(converter, UnitOfTemperature.CELSIUS, lambda u: u.temperature_unit, low, high)


def area(low: float, high: float) -> Measure:
    converter = unit_conversion.AreaConverter
    return Measure(converter, UnitOfArea.SQUARE_METERS, lambda u: u.area_unit, low, high)


def speed(low: float, high: float) -> Measure:
    converter = unit_conversion.SpeedConverter
    return Measure(converter, UnitOfSpeed.METERS_PER_SECOND, lambda u: u.wind_speed_unit, low, high)


def volume(low: float, high: float) -> Measure:
    def shown_unit(units: UnitSystem) -> str:  # the system's own is litres or gallons
        return UnitOfVolume.CUBIC_METERS if units is METRIC_SYSTEM else UnitOfVolume.CUBIC_FEET

    converter = unit_conversion.VolumeConverter
    return Measure(converter, UnitOfVolume.CUBIC_METERS, shown_unit, low, high)


class TimeOfDay(Input):
    """Stored as hours since midnight."""

    @override
    def selector(self, hass: HomeAssistant) -> selector.Selector[Any]:
        return selector.TimeSelector()

    @override
    def show(self, hass: HomeAssistant, stored: float) -> str:
        return time(*divmod(round(stored * 60) % (24 * 60), 60)).isoformat()

    @override
    def store(self, hass: HomeAssistant, shown: str) -> float:
        hour, minute, *_ = shown.split(":")
        return int(hour) + int(minute) / 60


@dataclass(frozen=True)
class Choice(Input):
    """`options` maps words to what is stored: in a row, the frontend translates no option."""

    options: Mapping[str, Any]
    multiple: bool = False

    @override
    def selector(self, hass: HomeAssistant) -> selector.Selector[Any]:
        return selector.SelectSelector(
            selector.SelectSelectorConfig(
                options=list(self.options),
                multiple=self.multiple,
                mode=selector.SelectSelectorMode("list" if self.multiple else "dropdown"),
            )
        )

    @override
    def show(self, hass: HomeAssistant, stored: Any) -> str | list[str]:
        keys = {value: key for key, value in self.options.items()}
        return [keys[value] for value in stored] if self.multiple else keys[stored]

    @override
    def store(self, hass: HomeAssistant, shown: Any) -> Any:
        return [self.options[key] for key in shown] if self.multiple else self.options[shown]


@dataclass(frozen=True)
class Named(Input):
    """Any of the things in `names`, by id. One that has since been deleted is left out."""

    names: Mapping[str, str]

    @override
    def selector(self, hass: HomeAssistant) -> selector.Selector[Any]:
        options = [selector.SelectOptionDict(value=k, label=v) for k, v in self.names.items()]
        return selector.SelectSelector({"options": options, "multiple": True})

    @override
    def show(self, hass: HomeAssistant, stored: list[str]) -> list[str]:
        return [key for key in stored if key in self.names]


TEXT = Plain(selector.TextSelector())
TOGGLE = Plain(selector.BooleanSelector())
AREA = Plain(selector.AreaSelector())
TIME_OF_DAY = TimeOfDay()
PRICE = Number(-1_000_000, 1_000_000, "{currency}/kWh")
MINUTES = Number(0, 120, "min")
THERMOMETER = sensor("temperature", units=list(UnitOfTemperature))
HYGROMETER = sensor("humidity")
POWER_METER = sensor("power", units=["W", "kW"])
