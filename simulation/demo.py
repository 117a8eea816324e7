"""Train on a made-up home's history, then let the integration run that home for a day."""

import argparse
import asyncio
import logging
import os
import random
import signal
import subprocess
import sys
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from homeassistant.util import dt as dt_util

from custom_components.smart_climate_opt.engine.smart_climate_engine.clock import DAY, HOUR
from smart_climate_trainer.made_up_home import ROOMS, MadeUpHome

from .clock import Clock, simulated_clock
from .core import running_core
from .installation import Installation
from .live_home import PLACE, STEP_SECONDS, LiveHome, Past, household_power
from .server import DASHBOARD, running_server
from .training import train

_START = datetime(2027, 3, 2, tzinfo=ZoneInfo(PLACE.time_zone))
_SCENARIOS = 4000  # fewer than the trainer's default, to keep the wait short


@dataclass
class Score:
    bill: float = 0.0
    kelvin_hours: float = 0.0  # outside the band, in occupied rooms
    ppm_hours: float = 0.0  # above the CO₂ limit, in occupied rooms

    def add(self, house: MadeUpHome, hours: float) -> None:
        now = {name: float(values[0]) for name, values in house.conditions(house.time).items()}
        net_kw = (household_power(house) - now["pv_power"]) / 1000
        self.bill += hours * net_kw * now["import_price" if net_kw > 0 else "export_price"]
        for room_id, room in house.rooms.items():
            if now[f"{room_id}_people"]:
                comfort = ROOMS[room_id].comfort
                cold, hot = comfort.temperature_min - room.air, room.air - comfort.temperature_max
                self.kelvin_hours += hours * max(cold, hot, 0)
                self.ppm_hours += hours * max(room.co2 - comfort.co2_max, 0)

    def __str__(self) -> str:
        return f"{self.bill:10.2f} {self.kelvin_hours:22.1f} {self.ppm_hours:22.0f}"


class Narrator:
    """Prints each change of status, each service call and each piece of advice."""

    def __init__(self, home: Installation) -> None:
        self._home = home
        self._statuses: dict[str, str] = {}

    def tell(self) -> None:
        home, lines = self._home, []
        for spec in ROOMS.values():
            status = home.state("status", spec.name).state
            if status != self._statuses.get(spec.name):
                self._statuses[spec.name] = status
                lines.append(f"decision  {spec.name}: {status.replace('_', ' ')}")
        for call in home.calls:
            data = " ".join(f"{key}={value}" for key, value in call.data.items())
            lines.append(f"  call    {call.entity_id} {call.service} {data}")
        lines += [f"  advice  {event.data['message']}" for event in home.advice]
        home.calls, home.advice = [], []
        for line in lines:
            print(f"{dt_util.now():%H:%M}  {line}")


def _legend() -> str:
    bands = ", ".join(
        f"{spec.name} {spec.comfort.temperature_min:g} to {spec.comfort.temperature_max:g} °C"
        for spec in ROOMS.values()
    )
    return (
        f"Comfort bands: {bands}.\n"
        "A room may be heated to the top of its band while power is cheap, to coast when it is\n"
        "dear. A decision is a room's new status, a call is a command to a device, and advice is\n"
        "for the people, who follow it.\n"
    )


async def run_day(home: Installation, live: LiveHome, clock: Clock) -> None:
    by_hand, narrator = deepcopy(live.house), Narrator(home)
    scores = {"By hand, with a timer": Score(), "Smart Climate Opt": Score()}
    for _ in range(DAY // STEP_SECONDS):
        await clock.advance(STEP_SECONDS / 2)
        narrator.tell()
        await clock.advance(STEP_SECONDS / 2)
        await live.step()
        by_hand.follow_habits()
        by_hand.step(STEP_SECONDS)
        for score, house in zip(scores.values(), (by_hand, live.house), strict=True):
            score.add(house, STEP_SECONDS / HOUR)
    print(f"\n{'The day':22} {'cost (EUR)':>10} {'outside the band (K·h)':>22}", end=" ")
    print(f"{'stale air (ppm·h)':>22}")
    for name, score in scores.items():
        print(f"{name:22} {score}")
    print("The cost is the whole home's bill. This is one day in a made-up home.")


async def simulate(folder: str) -> None:
    print(f"Making up three weeks in a home with {len(ROOMS)} rooms, solar panels and a tariff.")
    with simulated_clock(_START) as clock:
        async with running_core(folder, PLACE) as hass:
            home = Installation(hass)
            live = LiveHome(home, Past(_START.timestamp()))
            await live.add_entities()
            await live.set_up(control=False)
            await clock.advance()

            print("Training on the integration's export.\n", flush=True)
            bundle, summary = train(await home.entry.runtime_data.async_export(), _SCENARIOS)
            await home.entry.runtime_data.async_install_bundle(bundle)
            print(f"{summary}\n\n{_START:%A %d %B}, in Home Assistant on a simulated clock.")
            print(_legend())
            for room in live.rooms.values():
                await room.switch_control_on()
            await run_day(home, live, clock)


def serve(folder: Path) -> None:
    print("Starting Home Assistant.", flush=True)
    with running_server(folder) as server:
        server.set_up()
        trainer = Path(sys.executable).with_name("smart-climate-opt")
        subprocess.run(
            [trainer, "train", "--url", server.url, "--scenarios", str(_SCENARIOS)],
            env=os.environ | {"SMART_CLIMATE_OPT_TOKEN": server.token},
            cwd=folder,
            check=True,
        )
        print(f"\nOpen {server.url}/{DASHBOARD}")
        print(f"Log in as {server.username} with the password {server.password}")
        print("Ctrl-C stops Home Assistant and removes its files.", flush=True)
        signal.pause()


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    parser.add_argument("--serve", action="store_true", help="run it in real time, for a browser")
    options = parser.parse_args()
    random.seed(0)  # Home Assistant spreads its timers at random
    logging.getLogger("homeassistant.loader").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        if options.serve:
            serve(Path(folder))
        else:
            asyncio.run(simulate(folder))


if __name__ == "__main__":
    main()
