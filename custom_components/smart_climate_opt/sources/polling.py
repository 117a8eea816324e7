"""Asking other integrations for data, without depending on their health."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from homeassistant.core import HomeAssistant

_LOGGER = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 60
# An integration's entities appear shortly before its actions work.
LOADING_SECONDS = 5


class Poll:
    """Runs one fetch at a time, with a time limit. An outage is logged once."""

    def __init__(self, subject: str, fetch: Callable[[], Awaitable[None]]) -> None:
        self.subject, self._fetch = subject, fetch
        self._running = self._failing = False

    async def async_run(self, delay: float = 0) -> None:
        if delay:
            await asyncio.sleep(delay)
        if self._running:
            return
        self._running = True
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                await self._fetch()
        except Exception as error:  # other people's code, which can raise anything
            if not self._failing:
                # A client's message can hold a URL with its key.
                _LOGGER.info("Could not get %s (%s)", self.subject, type(error).__name__)
            self._failing = True
        else:
            if self._failing:
                _LOGGER.info("Got %s again", self.subject)
            self._failing = False
        finally:
            self._running = False


async def async_ask(hass: HomeAssistant, action: str, **data: Any) -> Mapping[str, Any]:
    """The response of the action `domain.name`."""
    domain, name = action.split(".")
    response = await hass.services.async_call(
        domain, name, data, blocking=True, return_response=True
    )
    return response or {}
