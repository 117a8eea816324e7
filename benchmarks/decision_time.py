"""A room's whole decision against EMHASS's 24-hour thermal plan, in turns, for two made-up days.

Both look 96 quarter hours ahead at the same prices, PV and weather, and let an empty room cool.
The exit status is 0 if the median decision takes at most a fifth of the median plan at both sizes.
A band that follows people moves with each step, so EMHASS builds its problem anew; under a fixed
band it reuses the last one, which is shown too. EMHASS plans one load at either size, and uv keeps
its environment (850 MB) in uv's cache. Times are CPU time on one thread.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import WINTER, cpu_timed, verdict
from smart_climate_engine.arrays import Floats
from smart_climate_engine.clock import STEP, STEPS_PER_DAY
from smart_climate_engine.control.controller import RoomController
from smart_climate_engine.control.decision import Decision, Move
from smart_climate_engine.control.memory import Memory
from smart_climate_engine.room.log import COLUMNS, log_of
from smart_climate_engine.room.reading import Mode, Reading, ThermostatState
from smart_climate_engine.room.spec import HeatSource, SourceKind
from smart_climate_engine.table import Table
from smart_climate_trainer.made_up_home import ROOMS, MadeUpHome
from smart_climate_trainer.room.training import train_room

MAX_RATIO = 0.2
ROOM, STEPS = "living_room", 2 * STEPS_PER_DAY
SETBACK_K = 3.0  # for EMHASS, while nobody is in
# EMHASS's numpy and cvxpy have no wheels for Python 3.14.
START_EMHASS = """
set -e
source scripts/tools.sh
need_uv
exec uv run --quiet --python "$(python_for 3.13 3.13)" --script benchmarks/emhass_planner.py
"""


class Size(NamedTuple):
    days: int
    backups: tuple[HeatSource, ...]


SIZES = {
    "a day of log, one heat source": Size(1, ()),
    "six weeks of log, three heat sources": Size(
        42,
        (
            HeatSource(id="heater", kind=SourceKind.ELECTRIC),
            HeatSource(id="boiler", kind=SourceKind.FUEL),
        ),
    ),
}


class LivedRoom:
    """The made-up living room and its log. Backups take commands, but give no heat."""

    def __init__(self, size: Size) -> None:
        self.home = MadeUpHome(WINTER)
        self.spec = replace(ROOMS[ROOM], sources=(*ROOMS[ROOM].sources, *size.backups))
        self.backups = {each.id: ThermostatState(mode=Mode.OFF) for each in size.backups}
        self.log = Table(WINTER + STEP, STEP)
        for _ in range(size.days * STEPS_PER_DAY):
            self.home.follow_habits()
            self.step()

    def reading(self) -> Reading:
        reading = self.home.reading(ROOM)
        return replace(reading, thermostats={**reading.thermostats, **self.backups})

    def outlook(self) -> Table:
        world = self.home.conditions(self.home.time + STEP * np.arange(STEPS_PER_DAY))
        world["spare_pv"] = np.maximum(world["pv_power"] - world["other_power"], 0)
        world["usual_price"] = np.full(STEPS_PER_DAY, world["import_price"].mean())
        return Table(int(self.home.time), STEP, world)

    def obey(self, decision: Decision) -> None:
        controls = self.home.rooms[ROOM].controls
        for source, wish in decision.thermostats.items():
            if source in self.backups:
                self.backups[source] = ThermostatState(mode=wish.mode, setpoint=wish.setpoint)
            else:
                controls.mode, controls.setpoint = wish.mode, wish.setpoint
        controls.lamp = decision.lamp.level if decision.lamp else controls.lamp
        controls.blind = decision.blind.level if decision.blind else controls.blind
        for opening, advice in (("window", decision.window_advice), ("door", decision.door_advice)):
            if advice.move is not Move.NONE:
                setattr(controls, f"{opening}_open", advice.move is Move.OPEN)

    def step(self) -> None:
        before = self.reading()
        self.home.step()
        row = log_of([before, self.reading()], self.spec.sources)
        self.log = self.log.with_columns({n: np.r_[self.log[n], row[n]] for n in COLUMNS})


@contextmanager
def emhass(setback: float) -> Iterator[Callable[[Table], float]]:
    """Gives a function that has an outlook planned, and returns the seconds."""
    with subprocess.Popen(
        ["bash", "-c", START_EMHASS],
        cwd=Path(__file__).resolve().parents[1],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
    ) as worker:

        def plan(outlook: Table) -> float:
            assert worker.stdin
            assert worker.stdout
            print(json.dumps(request_for(outlook, setback)), file=worker.stdin, flush=True)
            return float(worker.stdout.readline() or sys.exit("FAIL | EMHASS stopped"))

        yield plan


def request_for(outlook: Table, setback: float) -> dict[str, object]:
    comfort, empty = ROOMS[ROOM].comfort, outlook[f"{ROOM}_people"] == 0
    outlook = outlook.with_columns({"outdoor_temperature_forecast": outlook["outdoor_temperature"]})
    return {
        "times": outlook.times.tolist(),
        "outlook": {name: values.tolist() for name, values in outlook.columns.items()},
        "band": {
            "min_temperatures": (comfort.temperature_min - setback * empty).tolist(),
            "max_temperatures": [comfort.temperature_max] * len(outlook),
        },
    }


def ratios_at(name: str, size: Size) -> Floats:
    """The median decision over the median plan, with the setback and with a fixed band."""
    room, memory, seconds = LivedRoom(size), Memory(), []
    trained = train_room(room.spec, room.log, seed=0, progress=False)
    controller = RoomController(room.spec, trained.model, trained.policy)
    with emhass(SETBACK_K) as plan, emhass(0) as plan_in_fixed_band:
        for _ in range(STEPS):
            outlook = room.outlook()
            deciding = partial(controller.decide, room.reading(), room.log, outlook, memory)
            (decision, memory), taken = cpu_timed(deciding)
            seconds.append((taken, plan(outlook), plan_in_fixed_band(outlook)))
            room.obey(decision)
            room.step()
    print(f"{name + ', ms':42}{'first':>8}{'median':>8}{'mean':>8}{'95 %':>8}")
    names = "decision", "EMHASS plan", "EMHASS plan, fixed band"
    for who, ms in zip(names, 1000 * np.array(seconds).T, strict=True):
        figures = ms[0], np.median(ms), ms.mean(), np.quantile(ms, 0.95)
        print(f"  {who:40}" + "".join(f"{each:8.1f}" for each in figures), flush=True)
    medians = np.median(seconds, axis=0)
    return np.asarray(medians[0] / medians[1:])


def main() -> int:
    ratio, fixed = np.max([ratios_at(name, size) for name, size in SIZES.items()], axis=0)
    print(f"Against EMHASS with a fixed band, which is not judged: {fixed:.3f}")
    return verdict(
        ratio <= MAX_RATIO,
        f"a decision takes at most {ratio:.3f} of EMHASS's time for a plan (limit {MAX_RATIO})",
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
