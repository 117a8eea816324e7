"""Simulated time for a running event loop."""

import asyncio
import math
import selectors
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any
from unittest.mock import patch

import time_machine

_TICK = timedelta(microseconds=1)


class Clock:
    """Time that stands still, except in `advance`, where it jumps from one timer to the next.

    It never moves while an executor job runs, so a busy machine gives the same result.
    """

    def __init__(self, start: datetime, traveller: time_machine.Traveller, loop: Any) -> None:
        self.now = self._start = self._until = start.astimezone(UTC)
        self._traveller = traveller
        self._loop_time = self._first_loop_time = float(math.ceil(loop.time()))
        self._real_select = loop._selector.select
        self._real_run_in_executor = loop.run_in_executor
        self._jobs: set[asyncio.Future[Any]] = set()
        self._arrived: asyncio.Future[None] | None = None

    async def advance(self, seconds: float = 0, *, minutes: float = 0, hours: float = 0) -> None:
        """Let time pass, then wait until the loop has nothing left to do."""
        await self.advance_to(self.now + timedelta(seconds=seconds, minutes=minutes, hours=hours))

    async def advance_to(self, moment: datetime) -> None:
        if moment < self.now:
            raise ValueError(f"{moment} has passed: it is {self.now}")
        self._until, self._arrived = moment, asyncio.get_running_loop().create_future()
        await self._arrived

    def _time(self) -> float:
        return self._loop_time

    def _run_in_executor(self, *args: Any) -> asyncio.Future[Any]:
        job: asyncio.Future[Any] = self._real_run_in_executor(*args)
        self._jobs.add(job)
        job.add_done_callback(self._jobs.discard)
        return job

    def _select(self, timeout: float | None) -> Any:
        """The loop calls this with the time until its next timer, or 0 if it has work."""
        if timeout == 0 or self._jobs or self._arrived is None or self._arrived.done():
            return self._real_select(timeout)
        if self.now >= self._until:
            self._arrived.set_result(None)
            return []
        step = self._until - self.now
        if timeout is not None:
            step = min(step, max(timedelta(seconds=timeout), _TICK))
        self.now += step
        self._loop_time = self._first_loop_time + (self.now - self._start).total_seconds()
        self._traveller.move_to(self.now.timestamp())
        return []


@contextmanager
def simulated_clock(start: datetime) -> Iterator[Clock]:
    """Put the wall clock and the running loop on simulated time. `time.monotonic` stays real."""
    loop: Any = asyncio.get_running_loop()
    selector: selectors.BaseSelector = loop._selector
    with time_machine.travel(start.timestamp(), tick=False) as traveller:
        clock = Clock(start, traveller, loop)
        with (
            patch.object(selector, "select", clock._select),
            patch.multiple(
                loop,
                time=clock._time,
                run_in_executor=clock._run_in_executor,
                # A nanosecond is lost to rounding once months have passed.
                _clock_resolution=_TICK.total_seconds(),
            ),
        ):
            yield clock
