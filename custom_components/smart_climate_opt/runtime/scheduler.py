"""When rooms are read and decided for."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Iterable
from datetime import datetime

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HassJob, HomeAssistant, callback
from homeassistant.helpers.event import async_call_later

DECIDE_WITHIN = 2.0  # seconds; long enough for the states that one event sets off to arrive


class Scheduler:
    """Gathers requests, so that a burst of changes gives one round of work.

    Unlike Home Assistant's debouncer, it keeps a request that falls into a running round.
    """

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        work: Callable[[set[str], set[str]], Awaitable[None]],
    ) -> None:
        """`work` is given the ids of the rooms to read, and of those to decide for."""
        self._hass, self._entry, self._work = hass, entry, work
        self._to_read: set[str] = set()
        self._to_decide: set[str] = set()
        self._lock = asyncio.Lock()
        self._job = HassJob(self._async_on_timer, cancel_on_shutdown=True)
        self._cancel_timer: CALLBACK_TYPE | None = None
        self._due = math.inf
        self.running = False

    @callback
    def async_start(self) -> None:
        self.running = True

    async def async_stop(self) -> None:
        """Take no more requests, and let a running round finish."""
        self.running = False
        self._async_clear_timer()
        async with self._lock:
            return

    @callback
    def async_read_soon(self, room_ids: Iterable[str], within: float) -> None:
        self._to_read.update(room_ids)
        self._async_set_timer(within)

    @callback
    def async_decide_soon(self, room_ids: Iterable[str]) -> None:
        self._to_decide.update(room_ids)
        self._async_set_timer(DECIDE_WITHIN)

    async def async_decide_now(self, room_ids: Iterable[str]) -> None:
        self._to_decide.update(room_ids)
        await self._async_run()

    async def _async_run(self) -> None:
        async with self._lock:
            if not self.running or self._hass.is_stopping:
                return
            self._async_clear_timer()
            to_decide, to_read = self._to_decide, self._to_read - self._to_decide
            self._to_decide, self._to_read = set(), set()
            if to_read or to_decide:
                await self._work(to_read, to_decide)

    @callback
    def _async_set_timer(self, delay: float) -> None:
        due = self._hass.loop.time() + delay
        if self.running and due < self._due:
            self._async_clear_timer()
            self._cancel_timer, self._due = async_call_later(self._hass, delay, self._job), due

    @callback
    def _async_clear_timer(self) -> None:
        if self._cancel_timer:
            self._cancel_timer()
        self._cancel_timer, self._due = None, math.inf

    @callback
    def _async_on_timer(self, _: datetime) -> None:
        self._entry.async_create_task(self._hass, self._async_run(), "decide")
