"""Observations to entities, and the devices' states and advice events back to actions."""

from collections.abc import Sequence
from typing import Any

from homeassistant.components.climate.const import HVACAction, HVACMode

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.log import log_of
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import RoomSpec

from ..installation import Installation
from ..room import SENSORS, EquippedRoom
from ..surroundings import Surroundings
from . import messages
from .messages import Message, pick

_OPENINGS = ("window", "door")


class RefereedRoom:
    def __init__(self, home: Installation, spec: RoomSpec, *, has_pv: bool) -> None:
        self.equipment = equipment = EquippedRoom(home, spec)
        if not (spec.lamp and equipment.lamp and equipment.blind):
            raise ValueError("The referee's rooms have a lamp and a blind")
        self._thermostat, self._lamp = equipment.thermostat, equipment.lamp
        self._blind, self._lamp_power_w = equipment.blind, spec.lamp.power_w
        self._home, self._has_pv = home, has_pv
        self._surroundings = Surroundings(home)
        self._last_advice: dict[str, str] = {}
        self._shown: Message = {}

    async def set_up(self, history: Sequence[Message], first: Message) -> None:
        """Load the integration with its control off, and give it the history."""
        await self.equipment.add_devices()
        self._show_devices(first)
        self.show_past(first)
        await self.show_present(first, history)
        rooms = {self.equipment.spec.name: self.equipment.settings(control=False)}
        await self._home.set_up(rooms, self._surroundings.settings())
        if not history:
            return
        rows, running = [*history, first], self._home.entry.runtime_data
        (room,) = running.rooms.values()
        sources = self.equipment.spec.sources
        await room.async_add_history(log_of(messages.readings_of(rows, sources[0].id), sources))
        if "other_load" in first:
            await running.usage.async_seed(messages.usage_of(rows, self._lamp_power_w))

    def show_past(self, observation: Message) -> None:
        """What held during the quarter hour before the observation; call it as that begins."""
        self.equipment.show(**pick(observation, "hvac_power"))
        if "hvac_action" in observation:
            self._thermostat.report(hvac_action=HVACAction(observation["hvac_action"]))
        if self._has_pv:
            self._surroundings.show(**pick(observation, "pv_power"))
        if "other_load" in observation:
            power = messages.household_power(observation, self._lamp_power_w)
            self._surroundings.show(household_power=power)
        # People follow advice as a quarter hour begins, but shut a window at its end as they leave.
        for opening, move in self._last_advice.items():
            if observation.get(field := f"{opening}_open") == (move == "open"):
                self.equipment.show(**{field: observation[field]})

    async def show_present(self, observation: Message, history: Sequence[Message] = ()) -> None:
        self.equipment.show(**pick(observation, *SENSORS))
        self._surroundings.show(**pick(observation, "outdoor_temperature", "outdoor_humidity"))
        if observation.get("prices") != self._shown.get("prices"):
            prices = messages.prices_of(observation, history)
            self._surroundings.show_prices(prices, messages.time_of(observation))
        if observation.get("forecast") != self._shown.get("forecast"):
            forecast = messages.forecast_of(observation, has_pv=self._has_pv)
            await self._surroundings.show_forecast(forecast)
        self._shown = observation

    def action(self) -> dict[str, Any]:
        """What the devices were last told, and the advice given since the last action."""
        events, self._home.advice = self._home.advice, []
        advice = pick({event.data["opening"]: event.data["move"] for event in events}, *_OPENINGS)
        self._last_advice |= advice
        return advice | {
            "hvac_mode": self._thermostat.hvac_mode,
            "setpoint": self._thermostat.target_temperature,
            "light_percent": self._lamp.percent,
            "cover_position": self._blind.current_cover_position,
        }

    def _show_devices(self, first: Message) -> None:
        if "hvac_mode" in first:
            self._thermostat.report(hvac_mode=HVACMode(first["hvac_mode"]))
        if "setpoint" in first:
            self._thermostat.report(target_temperature=first["setpoint"])
        if first.get("light_percent"):
            self._lamp.report(is_on=True, brightness=round(2.55 * first["light_percent"]))
        if "cover_position" in first:
            self._blind.report(current_cover_position=first["cover_position"])
