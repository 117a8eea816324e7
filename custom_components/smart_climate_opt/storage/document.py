"""A dataclass in one of Home Assistant's stores."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import ConfigEntryNotReady, HomeAssistantError
from homeassistant.helpers.storage import Store

from ..const import DOMAIN
from ..engine.smart_climate_engine.documents import from_document, to_document
from ..renames import renamed
from .files import async_report_left, async_set_aside

VERSION = 1
T = TypeVar("T")
# What Home Assistant's store raises for JSON of another shape or version, and our own check.
_UNREADABLE = (HomeAssistantError, LookupError, NotImplementedError, TypeError, ValueError)


class DocumentStore(Generic[T]):
    """Values are converted outside the event loop, so they must not change once handed over."""

    def __init__(self, hass: HomeAssistant, name: str, kind: type[T]) -> None:
        self._hass, self._kind = hass, kind
        self._store = Store[dict[str, Any]](
            hass,
            VERSION,
            f"{DOMAIN}.{name}",
            private=True,
            atomic_writes=True,
            serialize_in_event_loop=False,
        )
        self._due = math.inf
        self.value = kind()

    async def async_load(self, renames: Mapping[str, str]) -> None:
        """Read `value`, unless the file is damaged. `renames` maps old entity ids to new ones.

        Raises `ConfigEntryNotReady` if the disk fails: what the file holds may well be intact.
        """
        path = Path(self._store.path)
        try:
            # The store itself sets aside and reports a file that is not JSON.
            if (document := await self._store.async_load()) is None:
                return
            self.value = await self._hass.async_add_executor_job(
                lambda: from_document(self._kind, renamed(document, renames))
            )
        except (OSError, *_UNREADABLE) as error:
            if isinstance(cause := error.__cause__ or error, OSError) or isinstance(error, OSError):
                raise ConfigEntryNotReady(
                    translation_domain=DOMAIN,
                    translation_key="cannot_read",
                    translation_placeholders={"path": str(path), "problem": str(cause)},
                ) from error
            try:
                await async_set_aside(self._hass, path, error)
            except OSError as refusal:
                self._store.make_read_only()
                async_report_left(self._hass, path, refusal)

    @callback
    def async_save(self, value: T, *, within: float) -> None:
        """Write a new value in at most `within` seconds, or when Home Assistant stops."""
        if value is not self.value:
            self.value = value
            self._async_schedule(within)

    async def async_flush(self) -> None:
        """Write what is waiting, now."""
        if self._due < math.inf:
            await self._store.async_save(await self._hass.async_add_executor_job(self._document))

    async def async_remove(self) -> None:
        await self._store.async_remove()

    @callback
    def _async_schedule(self, within: float) -> None:
        # Asking the store again would put off a write that is already due sooner.
        if (due := self._hass.loop.time() + within) < self._due:
            self._due = due
            self._store.async_delay_save(self._document, within)

    def _document(self) -> dict[str, Any]:
        self._due = math.inf
        document: dict[str, Any] = to_document(self.value, arrays_as_lists=True)
        return document
