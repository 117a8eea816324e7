"""Every command of the trainer on a small and a large made-up input, each run in a new process.

The exit status is 0 if no command's CPU time grows faster than its input, `--help` takes less than
importing numpy, and `predict` at most five times what pandas takes just to read the same table.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np

from smart_climate_engine.clock import DAY, HOUR, STEP, STEPS_PER_DAY
from smart_climate_engine.site import write_site
from smart_climate_engine.table import Table
from smart_climate_trainer.cli import PROGRAM
from smart_climate_trainer.made_up_home import PLACE, MadeUpHome
from smart_climate_trainer.tables.hourly import as_csv
from tests.made_up_building import START, building

COMMANDS = ("help", "demo", "train", "fit-sensors", "fit-energy", "predict")
PREDICT_PER_READ = 5.0
TARGETS = "--target room101_temperature --target room101_humidity --target room101_co2"
ZONE = f"--time-zone {PLACE.time_zone}"
FITS = {
    "sensors": f"fit-sensors sensors.csv {TARGETS} {ZONE} --temperature-unit C --out sensors.zip",
    "energy": f"fit-energy energy.csv --target power --unit W {ZONE} --country BE --out energy.zip",
}


class Size(NamedTuple):
    home_rooms: int
    home_days: int
    building_rooms: int
    building_days: int
    meter_days: int


SIZES = {"small": Size(1, 14, 4, 30, 60), "large": Size(6, 84, 32, 365, 1461)}


class Seconds(NamedTuple):
    wall: float
    cpu: float  # of the command and its workers


@dataclass(frozen=True)
class Result:
    command: str
    seconds: Seconds
    input: str = ""
    amount: int = 1  # what the time should at most grow with
    yardstick: Seconds | None = None
    allowed: float = 1.0  # times the yardstick


def timed(folder: Path, *arguments: str) -> Seconds:
    before, start = os.times(), time.perf_counter()
    done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"FAIL | {' '.join(arguments)}: {done.stderr}")
    return Seconds(time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4]))


def run(folder: Path, line: str) -> Seconds:
    return timed(folder, str(Path(sys.executable).with_name(PROGRAM)), *line.split())


@cache
def fitted(folder: Path, kind: str, size: Size) -> Result:
    """Leaves the table and its bundle in the folder."""
    if kind == "sensors":
        table = Table(START, HOUR, building(size.building_rooms, size.building_days))
    else:
        times = START + STEP * np.arange(size.meter_days * STEPS_PER_DAY)
        world = MadeUpHome(START).conditions(times)
        power = world["other_power"] + 60 * np.maximum(15 - world["outdoor_temperature"], 0)
        weather = {name: world[name] for name in ("outdoor_temperature", "cloud_coverage")}
        table = Table(START, STEP, {"power": power, **weather})
    (folder / f"{kind}.csv").write_bytes(as_csv(table, PLACE.time_zone))
    rows, columns = len(table), len(table.columns)
    shape = f"{(table.end - table.start) // DAY} days, {rows:,} × {columns}"
    return Result(f"fit-{kind}", run(folder, FITS[kind]), shape, rows * columns)


def train(folder: Path, size: Size) -> Result:
    site = MadeUpHome(START).live(size.home_days)
    rooms = islice(cycle(site.rooms.values()), size.home_rooms)
    site = replace(site, rooms={f"room_{i}": room for i, room in enumerate(rooms)})
    (folder / "export.zip").write_bytes(write_site(site))
    shape = f"{size.home_days} days, {size.home_rooms} room{'s' * (size.home_rooms > 1)}"
    return Result("train", run(folder, "train export.zip"), shape, size.home_rooms)


def predictions(folder: Path, size: Size) -> Iterator[Result]:
    for kind, options in (("sensors", ()), ("energy", ()), ("energy", ("--day-ahead",))):
        fit = fitted(folder, kind, size)
        line = " ".join([f"predict {kind}.zip {kind}.csv --out out.csv", *options])
        yield replace(
            fit,
            command=" ".join(["predict", *options, f"({kind})"]),
            seconds=run(folder, line),
            yardstick=timed(
                folder, sys.executable, "-c", f"import pandas as p; p.read_csv('{kind}.csv')"
            ),
            allowed=PREDICT_PER_READ,
        )


def measure(root: Path, wanted: list[str]) -> Iterator[Result]:
    if "help" in wanted:
        numpy_import = timed(root, sys.executable, "-c", "import numpy")
        yield Result("--help", run(root, "--help"), yardstick=numpy_import)
    if "demo" in wanted:
        yield Result("demo", run(root, "demo"))
    for name, size in SIZES.items():
        (folder := root / name).mkdir()
        if "train" in wanted:
            yield train(folder, size)
        yield from (fitted(folder, kind, size) for kind in FITS if f"fit-{kind}" in wanted)
        if "predict" in wanted:
            yield from predictions(folder, size)


def judged(result: Result, small: Result) -> tuple[list[str], bool]:
    """The ratios that apply to a result, and whether all of them hold."""
    cpu, ratios = result.seconds.cpu, []
    if result is not small:
        ratios.append((cpu / small.seconds.cpu, result.amount / small.amount, "small"))
    if result.yardstick:
        ratios.append((cpu / result.yardstick.cpu, result.allowed, "yardstick"))
    texts = [f"{ratio:.1f} × {name} (limit {limit:.0f})" for ratio, limit, name in ratios]
    return texts, all(ratio <= limit for ratio, limit, _ in ratios)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=COMMANDS, default=COMMANDS)
    wanted, missed = parser.parse_args().only, []
    first: dict[str, Result] = {}
    print(f"{'Command':30}{'Input':26}{'Wall s':>7}{'CPU s':>8}  Ratios of CPU time")
    with TemporaryDirectory() as root:
        for result in measure(Path(root), wanted):
            texts, holds = judged(result, first.setdefault(result.command, result))
            wall, cpu = result.seconds
            row = f"{result.command:30}{result.input:26}{wall:7.2f}{cpu:8.2f}  {', '.join(texts)}"
            print(row.rstrip(), flush=True)
            missed += [result.command] * (not holds)
    print(f"FAIL | too slow: {', '.join(missed)}" if missed else "PASS | every ratio holds")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
