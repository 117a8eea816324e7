"""A room's log: a file that only grows at its end, and its recent weeks in memory."""

import asyncio
import logging
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ..engine.smart_climate_engine.clock import STEPS_PER_DAY
from ..engine.smart_climate_engine.errors import InputError
from ..engine.smart_climate_engine.table import Table
from ..issues import async_set_notice
from ..worker import async_in_worker
from .files import async_set_aside, write_whole
from .log_format import NO_ROWS, Contents, decode, encode, extended, merged, rows_of, table_of

RECENT_ROWS = 42 * STEPS_PER_DAY
KEPT_ROWS = 366 * STEPS_PER_DAY
MAX_ROWS = KEPT_ROWS + 30 * STEPS_PER_DAY  # the margin makes rewriting the file a monthly event

_LOGGER = logging.getLogger(__name__)


class RoomLog:
    """If the disk fails, the room carries on with the weeks in memory."""

    def __init__(self, hass: HomeAssistant, path: Path) -> None:
        self._hass, self._path = hass, path
        self._lock = asyncio.Lock()
        self._unwritten = NO_ROWS
        self._rows_in_file: int | None = None  # None unless the file can be appended to
        self._failing = False
        self.recent = table_of(NO_ROWS, time.time(), 0)

    async def async_load(self) -> None:
        if await async_in_worker(self._hass, self._load):
            await self._async_add(self.recent, at_end=False)

    async def async_mend(self) -> None:
        """Find and report damage that has come about since the start."""
        with suppress(OSError):  # `whole` tells of it
            if await async_in_worker(self._hass, lambda: self._read().damage):
                await self._async_add(self.recent, at_end=False)

    def close(self) -> None:
        self.recent = table_of(NO_ROWS, time.time(), 0)

    async def async_append(self, table: Table) -> None:
        """Add the rows that have just ended."""
        await self._async_add(table, at_end=True)

    async def async_merge(self, table: Table) -> None:
        """Fill in earlier times. Rows that the log has already stay as they are."""
        await self._async_add(table, at_end=False)

    def whole(self) -> Table:
        """The last year, in the file's own float32. Call it in the worker, where rewrites run."""
        try:
            unwritten, rows = self._unwritten, self._read().rows
        except OSError as error:
            raise InputError(
                f"A room's log cannot be read ({error}). Check the storage and try again."
            ) from error
        if unwritten.size:
            rows = merged(rows, unwritten)
        return table_of(rows, time.time(), KEPT_ROWS, np.float32)

    async def _async_add(self, table: Table, *, at_end: bool) -> None:
        async with self._lock:
            try:
                if not (at_end and await self._hass.async_add_executor_job(self._append, table)):
                    await self._async_rewrite(table)
                self._failing, self._unwritten = False, NO_ROWS
            except (OSError, HomeAssistantError) as error:
                if not self._failing:
                    _LOGGER.error("Cannot write or read %s: %s", self._path, error)
                self._failing, self._rows_in_file = True, None
        async_set_notice(
            self._hass, "cannot_write", self._path.stem, self._failing, path=str(self._path)
        )

    async def _async_rewrite(self, table: Table) -> None:
        """What the file holds is never replaced unless it has been read, or else moved aside."""
        self._rows_in_file = None
        stored = await async_in_worker(self._hass, self._take_in, table)
        if stored.damage:
            await async_set_aside(self._hass, self._path, stored.damage)

        def rewrite() -> int:
            whole = merged(stored.rows, self._unwritten)[-KEPT_ROWS:]
            if stored.damage:
                self._unwritten = whole  # its intact rows have left with the file
            write_whole(self._path, encode(whole))
            return len(whole)

        self._rows_in_file = await async_in_worker(self._hass, rewrite)

    def _take_in(self, table: Table) -> Contents:
        """Read the file. The new rows are kept in memory even if that fails."""
        self._unwritten = merged(self._unwritten, rows_of(table))[-KEPT_ROWS:]
        known = rows_of(self.recent)
        try:
            stored = self._read()
            known = stored.rows
        finally:
            self.recent = table_of(merged(known, self._unwritten), time.time(), RECENT_ROWS)
        return stored

    def _load(self) -> bool:
        """Returns whether the file is damaged, or has to be tried again."""
        try:
            stored = self._read()
        except OSError:
            return True
        self.recent = table_of(stored.rows, time.time(), RECENT_ROWS)
        self._rows_in_file = len(stored.rows) if stored.appendable else None
        return stored.damage is not None

    def _read(self) -> Contents:
        try:
            return decode(self._path.read_bytes())
        except FileNotFoundError:
            return Contents()

    def _append(self, table: Table) -> bool:
        """Does nothing, and returns False, if the file needs rewriting."""
        count = self._rows_in_file
        if count is None or count >= MAX_ROWS or not self._path.exists():
            return False
        self._unwritten = rows = rows_of(table)
        self.recent = extended(self.recent, rows, RECENT_ROWS)
        with self._path.open("ab") as file:
            file.write(rows.tobytes())
        self._rows_in_file = count + len(rows)
        return True
