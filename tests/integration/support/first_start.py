"""Run as a module: prints the numpy modules that a first start imports in the event loop."""

import asyncio
import sys
import threading
from datetime import UTC, datetime
from types import SimpleNamespace

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Place
from simulation.clock import simulated_clock
from simulation.core import running_core
from tests.integration.support.home import SimulatedHome
from tests.integration.support.study import set_up_study


def tell(name, *_):
    if name.startswith("numpy") and threading.current_thread() is threading.main_thread():
        print(name)


async def start(folder):
    with simulated_clock(datetime(2027, 1, 12, tzinfo=UTC)) as clock:
        async with running_core(folder, Place(time_zone="UTC", latitude=50, longitude=0)) as hass:
            sys.meta_path.insert(0, SimpleNamespace(find_spec=tell))
            await set_up_study(home := SimulatedHome(hass, clock))
            await home.advance(minutes=20)
            print(home.state("status", "Study").state)


if __name__ == "__main__":
    asyncio.run(start(sys.argv[1]))
