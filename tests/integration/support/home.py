"""An installation in Home Assistant's test harness, on a simulated clock."""

from datetime import datetime, time, timedelta

from homeassistant.const import EVENT_HOMEASSISTANT_STARTED
from homeassistant.core import CoreState
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from custom_components.smart_climate_opt.const import DOMAIN
from simulation.installation import Installation


class SimulatedHome(Installation):
    def __init__(self, hass, clock):
        super().__init__(hass)
        self.clock = clock
        self.advance = clock.advance

    async def set_up(self, rooms, settings=None):
        await super().set_up(rooms, settings)
        await self.advance()

    async def call(self, *args, **data):
        response = await super().call(*args, **data)
        await self.advance()
        return response

    async def advance_to(self, hour, minute=0):
        """Run until the local clock next shows this time."""
        now = dt_util.now()
        moment = datetime.combine(now.date(), time(hour, minute), now.tzinfo)
        await self.clock.advance_to(moment if moment >= now else moment + timedelta(days=1))

    async def stay(self, *, minutes=0, hours=0):
        """Let time pass while every sensor reports its value again each quarter hour."""
        left = minutes + 60 * hours
        while left > 0:
            await self.advance(minutes=min(left, 15))
            left -= 15
            for state in self._foreign_sensors():
                self.set(state.entity_id, state.state)

    def _foreign_sensors(self):
        registry = er.async_get(self.hass)
        return [
            state
            for state in self.hass.states.async_all(("sensor", "binary_sensor"))
            if getattr(registry.async_get(state.entity_id), "platform", None) != DOMAIN
        ]

    async def reload(self):
        assert await self.hass.config_entries.async_reload(self.entry.entry_id)
        await self.advance()

    async def restart(self, down_seconds=60, meanwhile=lambda: None):
        """The integration starts again from its stores, before any device or sensor is back."""
        assert await self.hass.config_entries.async_unload(self.entry.entry_id)
        present = [device for device in self.devices if device.available]
        sensors = self._foreign_sensors()
        for device in present:
            device.report(available=False)
        for state in sensors:
            self.set(state.entity_id, None)
        meanwhile()
        await self.advance(down_seconds)

        self.hass.set_state(CoreState.starting)
        assert await self.hass.config_entries.async_setup(self.entry.entry_id)
        await self.advance(5)
        for device in present:
            device.report(available=True)
        for state in sensors:
            self.set(state.entity_id, state.state)
        self.hass.set_state(CoreState.running)
        self.hass.bus.async_fire(EVENT_HOMEASSISTANT_STARTED)
        await self.advance()
