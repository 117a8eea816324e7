"""The energy forecast on the shared meters: its ranges, its speed, and the paper's nine hybrids.

Each meter is fitted once, on the hours before its test period. The exit status is 0 if the ranges
for a day hold 70 to 90 % of the test days of every meter, and four years fit in under 15 s.
"""

import argparse
import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
import pandas as pd

from benchmarks.common import SHARED_DATA
from smart_climate_engine.arrays import Bools, Floats
from smart_climate_engine.clock import DAY, HOUR
from smart_climate_engine.energy.days import HOURS, Days, known_mean
from smart_climate_engine.energy.features import features_of
from smart_climate_engine.energy.fit import fit_light, history_of
from smart_climate_engine.energy.model import USE, EnergyModel
from smart_climate_engine.energy.predict import forecast
from smart_climate_engine.energy.totals import Estimate, totals_of
from smart_climate_engine.table import Table
from smart_climate_trainer.energy.hybrids import HYBRIDS, HybridScore, fit_hybrids
from smart_climate_trainer.energy.selection import cv_rmse
from smart_climate_trainer.energy.training import train_energy

DATA = SHARED_DATA / "energy"
COVERAGE = (0.7, 0.9)
MAX_FIT_SECONDS = 15.0
ASKED_AT = 9 * HOUR
WEATHER_FORECAST_DAYS = 3


@dataclass(frozen=True)
class Case:
    """Its times have no clock changes, so they are taken as UTC."""

    name: str
    table: Table
    test_from: int
    country: str

    @property
    def training(self) -> Table:
        return self.table.window(self.table.start, (self.test_from - self.table.start) // HOUR)

    def known_at(self, now: float, weather_until: float) -> Table:
        times = self.table.times
        return self.table.with_columns(
            {
                name: np.where(times < (now if name == USE else weather_until), values, np.nan)
                for name, values in self.table.columns.items()
            }
        )


def load_cases() -> list[Case]:
    cases = []
    for name, spec in json.loads((DATA / "cases.json").read_text()).items():
        frame = pd.read_csv(DATA / f"{name}.csv", index_col="time", parse_dates=True)
        columns = {column: frame[column].to_numpy(float) for column in frame}
        table = Table(int(frame.index[0].timestamp()), HOUR, columns)
        test_from = int(pd.Timestamp(spec["test_from"]).timestamp())
        cases.append(Case(name, table, test_from, spec["country"]))
    return cases


def coverage(case: Case, model: EnergyModel) -> dict[str, float]:
    """Ask on each morning of the test period, as the sensors do, and see what the ranges held."""
    use, day = case.table[USE], case.table.times // DAY
    month = day.astype(int).astype("datetime64[D]").astype("datetime64[M]")
    held: dict[str, list[bool]] = {"today": [], "tomorrow": [], "month": [], "hours": []}

    def judge(name: str, estimate: Estimate, period: Bools, whole_hours: int) -> None:
        if (~np.isnan(use[period])).sum() >= 0.9 * whole_hours:
            actual = float(np.nanmean(use[period])) * whole_hours
            held[name].append(estimate.low <= actual <= estimate.high)

    for now in range(case.test_from + ASKED_AT, case.table.end - DAY, DAY):
        known = case.known_at(now, (now // DAY + WEATHER_FORECAST_DAYS) * DAY)
        totals, hours = totals_of(model, known, now, "UTC", trained=True)
        judge("today", totals.today, day == now // DAY, HOURS)
        judge("tomorrow", totals.tomorrow, day == now // DAY + 1, HOURS)
        length = HOURS * pd.Timestamp(now, unit="s").days_in_month
        judge("month", totals.month, month == month[day == now // DAY][0], length)
        actual = case.table.window(hours.start, len(hours))[USE]
        held["hours"] += list(((hours["low"] <= actual) & (actual <= hours["high"]))[actual >= 0])
    return {name: float(np.mean(each)) for name, each in held.items()}


def daily_estimates(case: Case, model: EnergyModel) -> dict[str, tuple[Floats, tuple[str, ...]]]:
    """Each method's kWh for every day and its variables, with no reading of the test period."""
    history, days = history_of(case.training, "UTC"), Days.of(case.table, "UTC")
    features = features_of(case.table, days, history.climate, history.holidays)
    hybrids = fit_hybrids(history, HYBRIDS, len(history.rows), seed=0)
    found = {name: (HOURS * term.predict(features), term.inputs) for name, term in hybrids.items()}
    unmetered = case.known_at(case.test_from, np.inf)
    for name, each in (("light", fit_light(history)), ("default", model)):
        found[name] = (HOURS * known_mean(days.fold(forecast(each, unmetered).expected), 1), ())
    return found


def comparison(case: Case, model: EnergyModel) -> pd.DataFrame:
    """A day counts with 22 metered hours, and a month with 25 such days."""
    days = Days.of(case.table, "UTC")
    actual = HOURS * known_mean(days.fold(case.table[USE]), 1, 22)
    test = (days.numbers >= case.test_from // DAY) & ~np.isnan(actual)
    dates, rows = pd.to_datetime(days.numbers[test], unit="D"), {}
    for name, (found, variables) in daily_estimates(case, model).items():
        score = HybridScore.of(name, variables, actual[test], found[test])
        months = pd.DataFrame(np.c_[found, actual][test], dates).resample("MS")
        means = months.mean()[months.size() >= 25]
        totals = means.mul(means.index.days_in_month, axis=0).to_numpy()
        rows[name] = {
            "month CV": cv_rmse(*totals.T),
            "day CV": cv_rmse(found[test], actual[test]),
            "MAE": score.mae,
            "MSE": score.mse,
            "RMSE": score.rmse,
            "R²": score.r2,
            "first variables": ", ".join(variables[:3]),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hybrids", action="store_true", help="also fit the nine hybrids")
    with_hybrids = parser.parse_args().hybrids
    shares, seconds = {}, {}
    for case in load_cases():
        start = time.process_time()
        model = train_energy(case.training, USE, "UTC", case.country).model
        seconds[case.name] = time.process_time() - start
        shares[case.name] = coverage(case, model)
        print(
            f"{case.name}: {model.days_of_data:.0f} days fit in {seconds[case.name]:.1f} s of CPU"
        )
        if with_hybrids:
            print(comparison(case, model).round(3).to_string(), end="\n\n", flush=True)
    held = pd.DataFrame(shares).T
    print(f"Share of outcomes inside the 80 % range:\n{held.round(2)}")
    days, slowest = held[["today", "tomorrow"]].to_numpy(), max(seconds.values())
    passed = COVERAGE[0] <= days.min() and days.max() <= COVERAGE[1] and slowest < MAX_FIT_SECONDS
    print(
        f"{'PASS' if passed else 'FAIL'} | ranges hold {days.min():.0%} to {days.max():.0%} of days"
        f" | slowest fit {slowest:.1f} s"
    )
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
