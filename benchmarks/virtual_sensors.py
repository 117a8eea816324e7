"""The engine's virtual sensors: errors and bands on the shared buildings, and fitting speed.

The exit status is 0 if each building's 90 % bands hold 80 to 97 % of its held-out readings, fitting
is at least 5 times as fast as the paper's grid search, and ten times the sensors take at most
fifteen times as long. Times are CPU time on one thread.
"""

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.common import SHARED_DATA, cpu_timed
from smart_climate_engine.clock import HOUR
from smart_climate_engine.sensors.channels import channels_of
from smart_climate_engine.sensors.estimate import estimate
from smart_climate_engine.sensors.fit import fit_history
from smart_climate_engine.sensors.model import SensorHistory
from smart_climate_engine.table import Table
from smart_climate_trainer.sensors.paper import examples

DATA = SHARED_DATA / "indoor"
COVERAGE = (0.8, 0.97)
MIN_SPEED_UP = 5
MAX_GROWTH = 15
OUTAGE_HOURS, OUTAGE_EVERY = 24, 53


@dataclass(frozen=True)
class Case:
    """Its times have no clock changes, so they are taken as UTC."""

    name: str
    table: Table
    test_row: int
    targets: tuple[str, ...]

    def history(self, hours: int | None = None) -> SensorHistory:
        table = self.table.window(self.table.start, self.test_row).tail(hours or self.test_row)
        return history_of(table, self.targets, retired=self.targets)


def history_of(table: Table, targets: tuple[str, ...], retired: tuple[str, ...]) -> SensorHistory:
    channels = channels_of(table.columns)
    return SensorHistory(
        table=table, channels=channels, targets=targets, retired=retired, time_zone="UTC"
    )


def cases() -> Iterator[Case]:
    for name, spec in json.loads((DATA / "cases.json").read_text()).items():
        frame = pd.read_csv(DATA / f"{name}.csv", index_col="time", parse_dates=True)
        columns = {each: frame[each].to_numpy(float) for each in (*spec["inputs"], *spec["rmse"])}
        table = Table(int(frame.index[0].timestamp()), HOUR, columns)
        yield Case(name, table, int((frame.index < spec["test_from"]).sum()), tuple(spec["rmse"]))


def trials(case: Case) -> Iterator[dict[str, object]]:
    """Each target in the test period: gone after all of the history or 14 days, or out for days."""
    since = np.arange(len(case.table)) - case.test_row
    whole = fit_history(case.history())
    for trial, models, hidden in (
        ("gone", whole, since >= 0),
        ("gone after 14 days", fit_history(case.history(14 * 24)), since >= 0),
        ("out for 24 hours", whole, (since >= 0) & (since % OUTAGE_EVERY < OUTAGE_HOURS)),
    ):
        for name, model in models.items():
            real = case.table[name]
            unseen = hidden | (since < -model.hours if models is not whole else False)
            shown = case.table.with_columns({name: np.where(unseen, np.nan, real)})
            found, rows = estimate(model, shown, name, "UTC"), hidden & np.isfinite(real)
            errors = np.abs(found.values - real)[rows]
            yield {
                "trial": trial,
                "building": case.name,
                "quantity": model.target.quantity.value,
                "rmse": np.sqrt(np.mean(errors**2)),
                "mape": 100 * np.mean(errors / real[rows]),
                "covered": np.mean(errors <= found.bands[rows]),
            }


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    return min(cpu_timed(work)[1] for _ in range(repeats))


def speed_up(case: Case, hours: int) -> float:
    """The paper's grid search against the engine's whole fit, on the same rows."""
    history = case.history(hours)
    found = [
        examples(model, history.table, name, "UTC", alone=True)
        for name, model in fit_history(history).items()
    ]
    engine = seconds(lambda: fit_history(history), 3) / len(found)
    paper = seconds(lambda: [each.search(0) for each in found[:3]]) / len(found[:3])
    print(f"{case.name}, {len(history.table)} hours: {engine:.3f} s a sensor, paper {paper:.2f} s")
    return paper / engine


def fit_seconds(sensors: int) -> float:
    """For six weeks of made-up thermometers, each learnt from the others."""
    walks = np.random.default_rng(0).normal(0, 0.05, (sensors + 1, 42 * 24)).cumsum(axis=1)
    columns = {f"r{i}_temperature": 21 + walks[-1] + walks[i] / 3 for i in range(sensors)}
    history = history_of(Table(0, HOUR, columns), tuple(columns), retired=())
    taken = seconds(lambda: fit_history(history), 3)
    print(f"{sensors} sensors: {taken:.2f} s")
    return taken


def main() -> int:
    buildings = list(cases())
    results = pd.DataFrame([row for case in buildings for row in trials(case)])
    print(results.pivot_table(["rmse", "mape"], "trial", "quantity").round(2), end="\n\n")
    covered = results.pivot_table("covered", "trial", "building")
    print(covered.round(3), end="\n\n")
    low, high = covered.to_numpy().min(), covered.to_numpy().max()
    faster = min(speed_up(case, hours) for case in buildings for hours in (14 * 24, 122 * 24))
    few, _, many = map(fit_seconds, (10, 30, 100))
    holds = COVERAGE[0] <= low <= high <= COVERAGE[1]
    holds = holds and faster >= MIN_SPEED_UP and many / few <= MAX_GROWTH
    print(
        f"{'PASS' if holds else 'FAIL'} | bands cover {low:.0%} to {high:.0%} | at least "
        f"{faster:.0f}x the grid search's speed | 10 to 100 sensors: {many / few:.1f}x the time"
    )
    return 0 if holds else 1


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
