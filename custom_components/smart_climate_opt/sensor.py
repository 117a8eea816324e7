"""The sensors of the home and of each room."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic

from homeassistant.components.sensor import SensorEntity, SensorEntityDescription
from homeassistant.components.sensor.const import SensorDeviceClass, SensorStateClass
from homeassistant.const import (
    PERCENTAGE,
    Platform,
    UnitOfEnergy,
    UnitOfRatio,
    UnitOfTemperature,
)
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from . import figures
from .engine.smart_climate_engine.control.decision import Move, Status
from .entity import Owner, SmartClimateEntity, async_add
from .figures import Figure
from .runtime.home import Home, SmartClimateConfigEntry
from .runtime.room import Room

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class Row(SensorEntityDescription, Generic[Owner]):
    figure: Callable[[Owner], Figure | None]  # None makes the sensor unavailable
    exists: Callable[[Owner], bool] = lambda _: True
    money_unit: str | None = None  # with a place for the home's currency


def _advice(opening: str, exists: Callable[[Room], bool]) -> Row[Room]:
    return Row[Room](
        key=f"{opening}_advice",
        device_class=SensorDeviceClass.ENUM,
        options=[move.value for move in Move],
        figure=lambda room: figures.advice(room, opening),
        exists=exists,
    )


def _virtual(quantity: str, device_class: SensorDeviceClass, unit: str, digits: int) -> Row[Room]:
    return Row[Room](
        key=f"virtual_{quantity}",
        device_class=device_class,
        native_unit_of_measurement=unit,
        state_class=SensorStateClass.MEASUREMENT,
        suggested_display_precision=digits,
        figure=lambda room: figures.virtual(room, quantity, digits + 1),
        exists=lambda room: room.virtual.offers(room.id, quantity),
    )


def _use(key: str, period: str) -> Row[Home]:
    return Row[Home](
        key=key,
        device_class=SensorDeviceClass.ENERGY,
        native_unit_of_measurement=UnitOfEnergy.KILO_WATT_HOUR,
        suggested_display_precision=1,
        figure=lambda home: figures.forecast(home, period),
    )


ROOM_ROWS = (
    Row[Room](
        key="status",
        device_class=SensorDeviceClass.ENUM,
        options=[status.value for status in Status],
        figure=figures.status,
    ),
    _advice("window", lambda room: room.settings.window_advice),
    _advice("door", lambda room: bool(room.settings.doors)),
    _advice("blind", lambda room: room.settings.manual_blind),
    _virtual("temperature", SensorDeviceClass.TEMPERATURE, UnitOfTemperature.CELSIUS, 1),
    _virtual("humidity", SensorDeviceClass.HUMIDITY, PERCENTAGE, 0),
    _virtual("co2", SensorDeviceClass.CO2, UnitOfRatio.PARTS_PER_MILLION, 0),
)
HOME_ROWS = (
    Row[Home](
        key="price_now",
        money_unit="{}/kWh",
        state_class=SensorStateClass.MEASUREMENT,
        suggested_display_precision=3,
        figure=figures.price,
    ),
    _use("use_today", "today"),
    _use("use_tomorrow", "tomorrow"),
    _use("use_this_month", "month"),
    Row[Home](
        key="cost_this_month",
        device_class=SensorDeviceClass.MONETARY,
        money_unit="{}",
        suggested_display_precision=2,
        figure=lambda home: figures.forecast(home, "month_cost"),
    ),
    Row[Home](
        key="estimated_savings",
        device_class=SensorDeviceClass.MONETARY,
        money_unit="{}",
        state_class=SensorStateClass.TOTAL,
        suggested_display_precision=2,
        figure=figures.savings,
    ),
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: SmartClimateConfigEntry,
    add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    home = entry.runtime_data
    await async_add(
        home,
        Platform.SENSOR,
        add_entities,
        of_home=(Sensor(home, row) for row in HOME_ROWS),
        of_room=lambda room: (Sensor(room, row) for row in ROOM_ROWS if row.exists(room)),
    )


class Sensor(SmartClimateEntity[Owner], SensorEntity):
    _unrecorded_attributes = frozenset({"inputs", "days_of_data", "method"})

    def __init__(self, owner: Owner, row: Row[Owner]) -> None:
        super().__init__(owner, row)
        self._figure: Callable[[], Figure | None] = lambda: row.figure(owner)
        if row.money_unit:
            currency = owner.hass.config.currency
            self._attr_native_unit_of_measurement = row.money_unit.format(currency)

    @property
    def available(self) -> bool:
        return super().available and self._figure() is not None

    @property
    def native_value(self) -> float | str | None:
        return figure.value if (figure := self._figure()) else None

    @property
    def extra_state_attributes(self) -> Mapping[str, Any] | None:
        return figure.attributes if (figure := self._figure()) else None
