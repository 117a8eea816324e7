"""A room's log: a file that only grows at its end, and its recent weeks in memory."""

import asyncio
import logging
import time
from pathlib import Path

import numpy as np
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ..engine.smart_climate_engine.clock import STEPS_PER_DAY
from ..engine.smart_climate_engine.table import Table
from ..issues import async_set_notice
from .files import async_set_aside, write_whole
from .log_format import NO_ROWS, Rows, decode, encode, merged, rows_of, table_of

RECENT_ROWS = 42 * STEPS_PER_DAY
KEPT_ROWS = 366 * STEPS_PER_DAY
MAX_ROWS = KEPT_ROWS + 30 * STEPS_PER_DAY  # the margin makes rewriting the file a monthly event

_LOGGER = logging.getLogger(__name__)


class RoomLog:
    """If the disk fails, the room carries on with the weeks in memory."""

    def __init__(self, hass: HomeAssistant, path: Path) -> None:
        self._hass, self._path = hass, path
        self._lock = asyncio.Lock()
        self._rows = NO_ROWS  # those of `recent`
        self._rows_in_file: int | None = None  # None until the file is known to end cleanly
        self._failing = False
        self.recent = table_of(NO_ROWS, time.time(), RECENT_ROWS)

    async def async_load(self) -> None:
        if await self._hass.async_add_executor_job(self._load):
            await self._async_add(NO_ROWS, at_end=False)

    async def async_append(self, table: Table) -> None:
        """Add the rows that have just ended."""
        await self._async_add(rows_of(table), at_end=True)

    async def async_merge(self, table: Table) -> None:
        """Fill in earlier times. Rows that the log has already stay as they are."""
        await self._async_add(await self._hass.async_add_executor_job(rows_of, table), at_end=False)

    async def async_whole(self) -> Table:
        """The last year."""
        async with self._lock:
            return await self._hass.async_add_executor_job(
                lambda: table_of(merged(self._rows, self._read()[0]), time.time(), KEPT_ROWS)
            )

    async def _async_add(self, rows: Rows, *, at_end: bool) -> None:
        async with self._lock:
            try:
                if not await self._hass.async_add_executor_job(self._append, rows, at_end):
                    await self._async_rewrite(rows)
                self._failing = False
            except (OSError, HomeAssistantError) as error:
                if not self._failing:
                    _LOGGER.error("Cannot write %s: %s", self._path, error)
                self._failing = True
        async_set_notice(
            self._hass, "cannot_write", self._path.stem, self._failing, path=str(self._path)
        )

    async def _async_rewrite(self, rows: Rows) -> None:
        stored, damage = await self._hass.async_add_executor_job(self._read)
        if damage:
            await async_set_aside(self._hass, self._path, damage)

        def rewrite() -> int:
            whole = merged(stored, self._rows, rows)[-KEPT_ROWS:]
            write_whole(self._path, encode(whole))
            return len(whole)

        self._rows_in_file = await self._hass.async_add_executor_job(rewrite)

    def _load(self) -> bool:
        """Returns whether the file is damaged."""
        rows, damage = self._read()
        self._remember(rows)
        if rows.size and self._path.read_bytes() == encode(rows):
            self._rows_in_file = len(rows)
        return damage is not None

    def _read(self) -> tuple[Rows, str | None]:
        try:
            return decode(self._path.read_bytes())
        except FileNotFoundError:
            return NO_ROWS, None
        except OSError as error:
            return NO_ROWS, str(error)

    def _append(self, rows: Rows, at_end: bool) -> bool:
        """Add to memory, and to the file if that needs no rewriting. Returns whether it did."""
        self._remember(np.concatenate([self._rows, rows]) if at_end else merged(self._rows, rows))
        count, self._rows_in_file = self._rows_in_file, None
        if not at_end or count is None or count >= MAX_ROWS or not self._path.exists():
            return False
        with self._path.open("ab") as file:
            file.write(rows.tobytes())
        self._rows_in_file = count + len(rows)
        return True

    def _remember(self, rows: Rows) -> None:
        self._rows = rows[-RECENT_ROWS:].copy()
        self.recent = table_of(self._rows, time.time(), RECENT_ROWS)
