"""Thirty rooms in a real Home Assistant: the event loop, memory, the log, each action and form.

Each size runs in a fresh process, on a simulated clock, from before the nightly fit into the day.
"""

import asyncio
import gc
import logging
import resource
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from unittest.mock import patch
from zoneinfo import ZoneInfo

import numpy as np
import psutil
from homeassistant.util import slugify

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from custom_components.smart_climate_opt.const import DOMAIN, SUBENTRY_ROOM
from custom_components.smart_climate_opt.engine.smart_climate_engine.arrays import Floats
from custom_components.smart_climate_opt.engine.smart_climate_engine.bundle import (
    Bundle,
    read_bundle,
    write_bundle,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.clock import (
    HOUR,
    STEP,
    STEPS_PER_DAY,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.table import Table
from simulation.clock import Clock, simulated_clock
from simulation.core import running_core
from simulation.installation import Installation
from simulation.live_home import PLACE, LiveHome, Past
from simulation.room import EquippedRoom

MAX_HOLD_MS, MAX_GROWTH_MB, MAX_LOG_MB = 20, 100, 10
MAX_SCALING = 1.5  # time per room or per day at the large size, over that at the small one
ROOMS, FEW_ROOMS, DAYS, FEW_DAYS = 30, 6, 365, 73
START = datetime(2027, 3, 2, 2, 31, tzinfo=ZoneInfo(PLACE.time_zone))
HOURS, SENSOR_SECONDS = 6, 120
_MB_PER_KIB = 1024 / 1e6
T = TypeVar("T")


@dataclass
class Phase:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    hold_ms: float = 0.0  # the longest single callback of the event loop
    hold_cpu_ms: float = 0.0  # the same without waiting for the processor or another thread
    growth_mb: float = 0.0  # resident memory at its end, over that before the set-up
    peak_mb: float = 0.0  # the same for the highest so far
    holder: str = ""


@dataclass
class Result:
    phases: dict[str, Phase] = field(default_factory=dict)
    log_mb: float = 0.0
    collection_ms: float = 0.0

    def cpu(self, *names: str) -> float:
        return sum(self.phases[name].cpu_seconds for name in names)


class Stopwatch:
    def __init__(self, clock: Clock) -> None:
        self.result, self._clock, self._phase = Result(), clock, Phase()
        self._first_mb = _resident_mb()
        self._collecting, self._collection_began = np.zeros(2), _clocks()

    @contextmanager
    def watching_the_loop(self) -> Iterator[None]:
        run = asyncio.Handle._run

        def timed(handle: Any) -> None:
            phase, callback = self._phase, handle._callback
            began = _clocks() - self._collecting
            run(handle)
            wall_ms, cpu_ms = 1000 * (_clocks() - self._collecting - began)
            phase.hold_cpu_ms = max(phase.hold_cpu_ms, cpu_ms)
            if wall_ms > phase.hold_ms:
                phase.hold_ms, phase.holder = wall_ms, _name_of(callback)

        gc.callbacks.append(self._note_collection)
        with patch.object(asyncio.Handle, "_run", timed):
            yield
        gc.callbacks.remove(self._note_collection)

    def _note_collection(self, stage: str, _: object) -> None:
        """A full collection stops every thread, for a time set by all of Home Assistant's heap."""
        if stage == "start":
            self._collection_began = _clocks()
            return
        wall, cpu = _clocks() - self._collection_began
        self._collecting += (wall, cpu * (threading.current_thread() is threading.main_thread()))
        self.result.collection_ms = max(self.result.collection_ms, 1000 * cpu)

    async def time(self, name: str, work: Awaitable[T]) -> T:
        """Work that it sets off in the background counts too."""
        self._phase = phase = self.result.phases.setdefault(name, Phase())
        await asyncio.sleep(0)
        began, cpu_began = time.perf_counter(), time.process_time()
        outcome = await work
        await self._clock.advance()
        phase.seconds += time.perf_counter() - began
        phase.cpu_seconds += time.process_time() - cpu_began
        phase.growth_mb = _resident_mb() - self._first_mb
        phase.peak_mb = (
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _MB_PER_KIB - self._first_mb
        )
        self._phase = Phase()
        return outcome


def _clocks() -> Floats:
    return np.array([time.perf_counter(), time.thread_time()])


def _resident_mb() -> float:
    return float(psutil.Process().memory_info().rss / 1e6)


def _name_of(callback: Any) -> str:
    task = getattr(callback, "__self__", None)
    named = task.get_coro() if isinstance(task, asyncio.Task) else callback
    return str(getattr(named, "__qualname__", type(named).__name__))


class Building:
    """The made-up home's rooms, over and over. A copy's sensors show what its original's do."""

    def __init__(self, home: Installation, clock: Clock, count: int) -> None:
        self.home, self.clock, self.past = home, clock, Past(START.timestamp())
        self.live = LiveHome(home, self.past)
        self.rooms = list(self.live.rooms.items())
        for number, (key, room) in enumerate(
            islice(cycle(list(self.rooms)), count - len(self.rooms))
        ):
            copy = replace(room.spec, name=f"{room.spec.name} {number + 2}")
            self.rooms.append((key, EquippedRoom(home, copy)))
        self._copies = self.rooms[len(self.live.rooms) :]

    async def add_entities(self) -> None:
        await self.live.add_entities()
        for key, room in self._copies:
            await room.add_devices()
            self.live.show_room(key, room)

    async def set_up(self) -> None:
        rooms = {room.spec.name: room.settings(control=True) for _, room in self.rooms}
        await self.home.set_up(rooms, self.live.surroundings.settings())

    async def add_history(self, days: int) -> None:
        for key, room in self.rooms:
            weeks, rows = self.past.logs[self.live.rooms[key].spec.name], days * STEPS_PER_DAY
            columns = {n: np.resize(each[::-1], rows)[::-1] for n, each in weeks.columns.items()}
            running = self.home.entry.runtime_data.rooms[slugify(room.spec.name)]
            await running.async_add_history(Table(weeks.end - rows * STEP, STEP, columns))
        await self.home.entry.runtime_data.usage.async_seed(self.past.usage)

    def bundle_from(self, trained: bytes) -> bytes:
        originals = read_bundle(trained).rooms
        rooms = {slugify(room.spec.name): originals[key] for key, room in self.rooms}
        return write_bundle(Bundle(rooms=rooms))

    async def run(self) -> None:
        for _ in range(HOURS * HOUR // SENSOR_SECONDS):
            await self.clock.advance(SENSOR_SECONDS)
            await self.live.step(SENSOR_SECONDS)
            for key, room in self._copies:
                await asyncio.sleep(0)  # real sensors do not all report in one callback
                self.live.show_room(key, room)


async def time_actions(watch: Stopwatch, home: Installation) -> None:
    for action in ("optimize", "get_plan", "get_energy_forecast", "hold", "resume"):
        await watch.time(f"action {action}", home.call(f"{DOMAIN}.{action}"))


async def time_forms(watch: Stopwatch, home: Installation) -> None:
    entries, entry_id = home.hass.config_entries, home.entry.entry_id
    rooms = partial(entries.subentries.async_init, (entry_id, SUBENTRY_ROOM))
    reconfigure: Any = {"source": "reconfigure", "entry_id": entry_id}
    await watch.time("form: change the home", entries.flow.async_init(DOMAIN, context=reconfigure))
    reconfigure = {"source": "reconfigure", "subentry_id": "office"}
    await watch.time("form: change a room", rooms(context=reconfigure))
    form = await watch.time("form: pick an area", rooms(context={"source": "user"}))
    new_room = entries.subentries.async_configure(form["flow_id"], {"area": "office"})
    await watch.time("form: new room", new_room)


async def measure(folder: str, count: int, days: int, trained: bytes) -> Result:
    with simulated_clock(START) as clock:
        async with running_core(folder, PLACE) as hass:
            home = Installation(hass)
            building = Building(home, clock, count)
            await building.add_entities()
            bundle = building.bundle_from(trained)
            watch = Stopwatch(clock)
            with watch.watching_the_loop():
                await watch.time("set-up", building.set_up())
                await watch.time("history", building.add_history(days))
                await watch.time("bundle", home.entry.runtime_data.async_install_bundle(bundle))
                await watch.time("running", building.run())
                await time_actions(watch, home)
                await time_forms(watch, home)
                await watch.time("export", home.entry.runtime_data.async_export())
                await watch.time("reload", hass.config_entries.async_reload(home.entry.entry_id))
            watch.result.log_mb = _largest_log(folder) / 1e6
            return watch.result


def _largest_log(folder: str) -> int:
    return max(path.stat().st_size for path in Path(folder).rglob("*.log"))


async def train_on_the_made_up_home(folder: str) -> bytes:
    from simulation.training import train  # its libraries must not count as the others' memory

    with simulated_clock(START):
        async with running_core(folder, PLACE) as hass:
            home = Installation(hass)
            live = LiveHome(home, Past(START.timestamp()))
            await live.add_entities()
            await live.set_up(control=False)
            return train(await home.entry.runtime_data.async_export())[0]


def in_a_folder(work: Callable[..., Any], *arguments: object) -> Any:
    logging.getLogger("homeassistant.loader").setLevel(logging.ERROR)
    with TemporaryDirectory() as folder:
        return asyncio.run(work(folder, *arguments))


def report(large: Result, few_rooms: Result, few_days: Result) -> bool:
    print(f"{ROOMS} rooms, {DAYS} days of log, {HOURS} simulated hours")
    heads = ("seconds", "CPU", "hold ms", "its CPU", "MB", "peak MB")
    print(f"{'':28}{''.join(f'{head:>9}' for head in heads)}  held by")
    for name, phase in large.phases.items():
        *figures, holder = astuple(phase)
        print(f"{name:28}{''.join(f'{figure:9.2f}' for figure in figures)}  {holder}")
    print(f"Python's longest garbage collection, left out above: {large.collection_ms:.0f} ms")
    everything, with_history = tuple(large.phases), ("history", "export", "reload")
    per_room = large.cpu(*everything) / ROOMS / (few_rooms.cpu(*everything) / FEW_ROOMS)
    per_day = few_rooms.cpu(*with_history) / DAYS / (few_days.cpu(*with_history) / FEW_DAYS)
    checks = {
        "longest hold besides garbage collection, ms": (
            max(phase.hold_ms for phase in large.phases.values()),
            MAX_HOLD_MS,
        ),
        "memory growth, MB": (
            max(phase.growth_mb for phase in large.phases.values()),
            MAX_GROWTH_MB,
        ),
        "a year of log, MB": (large.log_mb, MAX_LOG_MB),
        f"time per room, {ROOMS} over {FEW_ROOMS}": (per_room, MAX_SCALING),
        f"time per day of log, {DAYS} over {FEW_DAYS}": (per_day, MAX_SCALING),
    }
    passed = all(figure <= limit for figure, limit in checks.values())
    parts = (f"{name}: {figure:.2f} (at most {limit})" for name, (figure, limit) in checks.items())
    print("PASS" if passed else "FAIL", *parts, sep=" | ")
    return passed


def main() -> int:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        trained = pool.submit(in_a_folder, train_on_the_made_up_home).result()
        sizes = ((ROOMS, DAYS), (FEW_ROOMS, DAYS), (FEW_ROOMS, FEW_DAYS))
        results = [pool.submit(in_a_folder, measure, *size, trained).result() for size in sizes]
    return 0 if report(*results) else 1


if __name__ == "__main__":
    sys.exit(main())
