"""The slow work, done in the background: seeding logs, refitting models, forecasting use."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Mapping

from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ..engine.smart_climate_engine.clock import HOUR, STEP, STEPS_PER_DAY
from ..sources.seed import async_seed_log
from ..usage import UsageForecast
from .room import FEW_DAYS, Room, Shared

NIGHT_HOUR = 3
_FORECAST_ROWS = 7 * STEPS_PER_DAY

_LOGGER = logging.getLogger(__name__)


async def async_guarded(what: str, work: Awaitable[object]) -> None:
    """Keep a fault in one piece of work from stopping the others."""
    try:
        await work
    except Exception:
        _LOGGER.exception("Cannot %s", what)


class Learning:
    def __init__(
        self, hass: HomeAssistant, rooms: Mapping[str, Room], shared: Shared, usage: UsageForecast
    ) -> None:
        self._hass, self._rooms, self._shared, self._usage = hass, rooms, shared, usage
        self._fitting = asyncio.Lock()
        self._forecasting = asyncio.Lock()

    async def async_catch_up(self) -> None:
        """After a start: learn from the recorder's history, and from a log that is ahead."""
        async with self._fitting:
            for room in self._rooms.values():
                if len(room.log) < STEPS_PER_DAY:
                    await async_guarded(f"read the history of {room.name}", self._async_seed(room))
        await self.async_fit(starting=True)
        await self.async_forecast_use()

    async def async_fit(self, *, starting: bool = False) -> None:
        """Called every hour; fits what is due."""
        nightly = not starting and dt_util.now().hour == NIGHT_HOUR
        async with self._fitting:
            due = [room for room in self._rooms.values() if nightly or _is_behind(room)]
            for room in due:
                await async_guarded(f"fit the model of {room.name}", room.async_refit())
            if starting or nightly:
                await async_guarded("fit the virtual sensors", self._async_fit_virtual())

    async def async_forecast_use(self) -> None:
        if not self._forecasting.locked():
            async with self._forecasting:
                await async_guarded("forecast the home's use", self._async_forecast_use())

    async def _async_seed(self, room: Room) -> None:
        # The recorder carries states across downtime, so it fills only the time before the log.
        until = room.log.start - STEP if len(room.log) else time.time()
        log = await async_seed_log(
            self._hass, room.sources, room.devices.heat_sources(), room.devices.read_past, until
        )
        if len(log):
            await room.async_add_history(log)

    async def _async_fit_virtual(self) -> None:
        shared = self._shared
        await shared.virtual.async_fit()
        shared.stores.virtual.async_save(shared.virtual.state, within=10)
        shared.scheduler.async_decide_soon(self._rooms)

    async def _async_forecast_use(self) -> None:
        now = time.time()
        outlook = self._shared.sources.outlook(now, _FORECAST_ROWS)
        rooms = [(room.spec, room.log) for room in self._rooms.values()]
        await self._usage.async_update(now, outlook, rooms)


def _is_behind(room: Room) -> bool:
    """A young model learns every six hours; an older one has missed a night after a day."""
    patience = 6 * HOUR if room.model.days < FEW_DAYS else 26 * HOUR
    return len(room.log) > 0 and room.log.end - STEP - room.model.fitted_until >= patience
