"""The actions."""

import asyncio
from datetime import timedelta
from typing import Any

import numpy as np
import probatio
from homeassistant.const import UnitOfTemperature
from homeassistant.core import (
    HomeAssistant,
    ServiceCall,
    ServiceResponse,
    SupportsResponse,
    callback,
)
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.service import async_get_config_entry, verify_domain_control
from homeassistant.util.unit_conversion import TemperatureConverter

from .const import DOMAIN
from .devices import Control
from .engine.smart_climate_engine.documents import to_document
from .engine.smart_climate_engine.table import Table
from .figures import local_time
from .runtime.home import Home
from .runtime.room import Room

MAX_HOLD = timedelta(days=30)


def _period(value: Any) -> timedelta:
    try:
        period: timedelta = cv.time_period(value)
    except OverflowError:
        return timedelta.max  # which is then refused as too long
    return period


_ROOMS = probatio.Schema(
    {probatio.Optional("room"): probatio.All(cv.ensure_list, [cv.string], probatio.Length(min=1))}
)
_DEVICES = _ROOMS.extend(
    {
        probatio.Optional("devices", default=list(Control)): probatio.All(
            cv.ensure_list, [probatio.Coerce(Control)], probatio.Length(min=1)
        )
    }
)
_HOLD = _DEVICES.extend(
    {
        probatio.Optional("duration"): probatio.All(
            _period, probatio.Range(timedelta(minutes=1), MAX_HOLD)
        )
    }
)


@callback
def async_setup_services(hass: HomeAssistant) -> None:
    for name, action, schema in (
        ("optimize", _optimize, _ROOMS),
        ("hold", _hold, _HOLD),
        ("resume", _resume, _DEVICES),
    ):
        hass.services.async_register(DOMAIN, name, verify_domain_control(DOMAIN)(action), schema)
    for name, question, schema in (
        ("get_plan", _get_plan, _ROOMS),
        ("get_energy_forecast", _get_energy_forecast, probatio.Schema({})),
    ):
        hass.services.async_register(DOMAIN, name, question, schema, SupportsResponse.ONLY)


async def _optimize(call: ServiceCall) -> None:
    rooms = _rooms(call)
    await _home(call).async_decide([room.id for room in rooms])
    if failed := [room for room in rooms if not room.last_update_success]:
        raise _no_plan(failed)


async def _hold(call: ServiceCall) -> None:
    duration = call.data.get("duration")
    for room in _rooms(call):
        room.devices.hold(duration and duration.total_seconds(), call.data["devices"])
        await _async_show(room)


async def _resume(call: ServiceCall) -> None:
    for room in _rooms(call):
        room.devices.resume(call.data["devices"])
        await _async_show(room)


async def _get_plan(call: ServiceCall) -> ServiceResponse:
    asked = _rooms(call)
    decided = {room: room.decision for room in asked if room.decision and room.last_update_success}
    if asked and not decided:
        raise _no_plan(asked)

    def plans() -> list[Any]:
        return [
            {
                "room": room.name,
                "device_id": room.device_id,
                "status": decision.status.value,
                "plan": _records(_in_users_unit(call.hass, decision.plan)),
            }
            for room, decision in decided.items()
        ]

    return {"rooms": await call.hass.async_add_executor_job(plans)}


async def _get_energy_forecast(call: ServiceCall) -> ServiceResponse:
    if (hours := _home(call).usage.hours) is None:
        raise HomeAssistantError(translation_domain=DOMAIN, translation_key="no_energy_forecast")
    return {"hours": _records(hours)}


async def _async_show(room: Room) -> None:
    room.async_update_listeners()
    await asyncio.sleep(0)  # with many rooms, the event loop must get its turn


def _home(call: ServiceCall) -> Home:
    home: Home = async_get_config_entry(call.hass, DOMAIN, None).runtime_data
    return home


def _rooms(call: ServiceCall) -> list[Room]:
    """The rooms named by their device's id or by their name; by default all."""
    rooms = list(_home(call).rooms.values())
    found = []
    for wanted in call.data.get("room", ()):
        named = [
            r for r in rooms if wanted == r.device_id or wanted.casefold() == r.name.casefold()
        ]
        if not named:
            raise ServiceValidationError(
                translation_domain=DOMAIN,
                translation_key="unknown_room",
                translation_placeholders={"room": wanted, "rooms": _names(rooms)},
            )
        found += named
    return list(dict.fromkeys(found)) or rooms


def _names(rooms: list[Room]) -> str:
    return ", ".join(room.name for room in rooms)


def _no_plan(rooms: list[Room]) -> HomeAssistantError:
    return HomeAssistantError(
        translation_domain=DOMAIN,
        translation_key="no_plan",
        translation_placeholders={"rooms": _names(rooms)},
    )


def _in_users_unit(hass: HomeAssistant, plan: Table) -> Table:
    convert = TemperatureConverter.converter_factory(
        UnitOfTemperature.CELSIUS, hass.config.units.temperature_unit
    )
    return plan.with_columns(
        {name: np.vectorize(convert)(plan[name]) for name in plan.columns if "temperature" in name}
    )


def _records(table: Table) -> list[Any]:
    columns = to_document(
        {name: values.round(4) for name, values in table.columns.items()}, arrays_as_lists=True
    )
    return [
        {"start": local_time(time), **dict(zip(columns, row, strict=True))}
        for time, *row in zip(table.times.tolist(), *columns.values(), strict=True)
    ]
