"""What each weight does, in closed loop on some of the referee's rooms, without a bundle.

The exit status is 0 if each weight's own score falls from its low setting to its high one.
"""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.common import SHARED_DATA, verdict

REFEREE = SHARED_DATA.parent / "referee"
CONTROLLER = f"{sys.executable} {Path(__file__).with_name('closed_loop.py')} --no-bundle"
CASES = ("home_winter_radiator", "office_autumn_glass")
SCORES = {
    "cost": "cost_eur",
    "temperature": "discomfort_kh",
    "air": "co2_ppmh",
    "light": "lux_short_h",
}
SETTINGS = {"cost": (0.3, 3, 10), "temperature": (0.3, 3), "air": (0.1, 10), "light": (0.1, 10)}


def scores(cases: list[str], options: str) -> dict[str, float]:
    files = [REFEREE / "cases" / f"{case}.json" for case in cases]
    command = [REFEREE / "run", *files, "--json", "--command", f"{CONTROLLER} {options}"]
    total: dict[str, float] = json.loads(subprocess.check_output([*map(str, command)]))["total"]
    return total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES, help="names of the referee's rooms")
    cases = parser.parse_args().cases
    runs = {"defaults": ""} | {
        f"{name} {value}": f"--{name}-weight {value}"
        for name, values in SETTINGS.items()
        for value in values
    }
    with ThreadPoolExecutor(2) as pool:
        found = dict(zip(runs, pool.map(lambda o: scores(cases, o), runs.values()), strict=True))
    print(f"{'':16}", *(f"{score:>14}" for score in SCORES.values()))
    for run, total in found.items():
        print(f"{run:16}", *(f"{total[score]:14.2f}" for score in SCORES.values()))
    ends = {
        name: [found[f"{name} {values[end]}"][SCORES[name]] for end in (0, -1)]
        for name, values in SETTINGS.items()
    }
    findings = (f"{SCORES[name]} {low:.2f} to {high:.2f}" for name, (low, high) in ends.items())
    return verdict(all(high < low for low, high in ends.values()), *findings)


if __name__ == "__main__":
    sys.exit(main())
