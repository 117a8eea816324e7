"""The one thread for long or large jobs: fits, whole logs, exports and bundles.

They then take one core at most. And since the allocator keeps some of what each thread has once
used, spreading them over Home Assistant's pool would multiply the memory that stays taken.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from homeassistant.const import EVENT_HOMEASSISTANT_CLOSE
from homeassistant.core import Event, HomeAssistant
from homeassistant.helpers.singleton import singleton

from .const import DOMAIN

T = TypeVar("T")


async def async_in_worker(hass: HomeAssistant, job: Callable[..., T], *arguments: Any) -> T:
    return await hass.loop.run_in_executor(_worker(hass), job, *arguments)


@singleton(f"{DOMAIN}_worker")
def _worker(hass: HomeAssistant) -> ThreadPoolExecutor:
    worker = ThreadPoolExecutor(1, DOMAIN)

    async def close(_: Event) -> None:
        await hass.async_add_executor_job(worker.shutdown)

    hass.bus.async_listen_once(EVENT_HOMEASSISTANT_CLOSE, close)
    return worker
