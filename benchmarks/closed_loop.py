"""Let the referee score the real integration, in a real Home Assistant on a simulated clock.

Speaks the referee's protocol on standard input and output, and decides nothing itself.
"""

import argparse
import asyncio
import json
import logging
import math
import random
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import fields
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from custom_components.smart_climate_opt.engine.smart_climate_engine.control import prices
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Weights
from simulation.clock import simulated_clock
from simulation.core import running_core
from simulation.installation import Installation
from simulation.referee.messages import Message, room_spec
from simulation.referee.room import RefereedRoom

# The log takes a state from when it is written, so a longer wait would blur the next means.
ANSWER_TIME = timedelta(seconds=10)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-bundle", action="store_true", help="do without the trainer")
    parser.add_argument("--unchecked", action="store_true", help="carry out every proposal")
    for weight in fields(Weights):
        parser.add_argument(f"--{weight.name}-weight", type=float, metavar="0.1..10")
    return parser.parse_args()


async def prepare(home: Installation, options: argparse.Namespace, room_name: str) -> None:
    for key, weight in vars(options).items():
        if key.endswith("_weight") and weight is not None:
            await home.call("number.set_value", home.entity_id(key, room_name), value=weight)
    if not options.no_bundle:
        from simulation.training import train  # its imports take seconds

        bundle, _ = train(await home.entry.runtime_data.async_export())
        await home.entry.runtime_data.async_install_bundle(bundle)


def summary(home: Installation) -> str:
    (room,) = home.entry.runtime_data.rooms.values()
    made, kept = room.proposals_made, room.proposals_kept
    share = f"{kept / made:.1%} of {made}" if made else "none made"
    saved = home.state("estimated_savings").state
    return f"{room.name}: proposals carried out: {share}; estimated savings: {saved}"


async def run(messages: Iterator[Message], answers: TextIO, options: argparse.Namespace) -> None:
    opening = next(messages)
    print(json.dumps({"ready": True}), file=answers, flush=True)
    first = next(messages)  # only an observation tells which sensors and sources there are
    spec = room_spec(opening["site"])
    with (
        simulated_clock(datetime.fromisoformat(first["time"])) as clock,
        TemporaryDirectory() as folder,
    ):
        async with running_core(folder, spec.place) as hass:
            home = Installation(hass)
            room = RefereedRoom(home, spec, has_pv=opening["site"]["pv_peak_w"] > 0)
            await room.set_up(opening["history"], first)
            await clock.advance()
            await prepare(home, options, spec.name)
            await room.equipment.switch_control_on()
            for observation in chain([first], messages):
                now = datetime.fromisoformat(observation["time"])
                if observation is not first:
                    room.show_past(observation)
                    await clock.advance_to(now)
                    await room.show_present(observation)
                await clock.advance_to(now + ANSWER_TIME)
                print(json.dumps(room.action()), file=answers, flush=True)
            print(summary(home), file=sys.stderr)


def main() -> None:
    options, answers = arguments(), sys.stdout
    if options.unchecked:
        prices.CLEARLY = math.inf
    random.seed(0)  # Home Assistant spreads its timers at random
    logging.getLogger("homeassistant.loader").setLevel(logging.ERROR)
    with redirect_stdout(sys.stderr):
        asyncio.run(run(map(json.loads, sys.stdin), answers, options))


if __name__ == "__main__":
    main()
