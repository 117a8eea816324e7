"""From a table with a meter to an energy model, and an account of how good it is."""

from dataclasses import dataclass, replace

import numpy as np

from smart_climate_engine.clock import HOUR
from smart_climate_engine.energy.days import HOURS
from smart_climate_engine.energy.features import features_of
from smart_climate_engine.energy.fit import (
    MAX_DAYS,
    SIMPLE_BELOW_DAYS,
    History,
    daily_spread,
    history_of,
)
from smart_climate_engine.energy.meter import MeterKind, Samples
from smart_climate_engine.energy.model import USE, EnergyModel, Spread, blend, hours_of
from smart_climate_engine.errors import InputError
from smart_climate_engine.table import Table

from .hybrids import HYBRIDS, TRAINING_SHARE, HybridScore, fit_hybrids
from .meters import recognise
from .public_holidays import holidays_until
from .selection import VALIDATE_FROM_DAYS, cv_rmse, select

MAX_WEATHER_COLUMNS = 40
OURS = "default"
_KINDS = {
    MeterKind.COUNTER: "a running total",
    MeterKind.INTERVAL: "the use in each row's period",
    MeterKind.POWER: "power",
}


@dataclass(frozen=True, kw_only=True, eq=False)
class EnergyTraining:
    model: EnergyModel
    hours_dropped: int  # between the first reading and the last: gaps and glitches
    notes: list[str]
    errors: dict[str, float]  # CV(RMSE) under time-ordered validation
    validation: Table  # by day, in kWh: actual, forecast, low, high
    comparison: list[HybridScore]

    @property
    def days_used(self) -> float:
        return round(self.model.days_of_data, 1)

    def summary(self) -> str:
        lines = [f"Energy forecast from {self.days_used:g} days of {self.model.target}"]
        lines += [f"  {note}" for note in self.notes]
        if self.errors:
            lines.append("  Error on days after those fitted, as CV(RMSE):")
            lines += [f"    {name:32}{error:7.1%}" for name, error in self.errors.items()]
        if self.comparison:
            lines.append(f"  The last {1 - TRAINING_SHARE:.0%} of days, unseen, in kWh a day:")
            lines.append(f"    {'':14}{'MAE':>9}{'MSE':>12}{'RMSE':>9}{'R²':>7}  Variables")
        lines += [
            f"    {row.name:14}{row.mae:9.2f}{row.mse:12.2f}{row.rmse:9.2f}{row.r2:7.2f}  "
            + ", ".join(row.variables)
            for row in self.comparison
        ]
        return "\n".join(lines)


def train_energy(
    table: Table,
    target: str,
    time_zone: str,
    country: str | None,
    *,
    samples: Samples | None = None,
    unit: str | None = None,
    compare: bool = False,
    hybrid: str | None = None,
    seed: int = 0,
) -> EnergyTraining:
    """Fit the hourly `table`, whose other columns are weather.

    `samples` are the meter's own readings, where the table holds only their hourly means.
    """
    _check(table, target, hybrid)
    samples = samples or (table.times, table[target])
    meter, unit = recognise(target, samples, table, unit)
    use = meter.hourly(samples, table)
    weather = {name: values for name, values in table.columns.items() if name != target}
    hours = _metered_span(Table(table.start, HOUR, weather | {USE: use}))
    history = history_of(hours, time_zone, holidays_until(hours.end, country))
    selection = select(history, seed)
    meter = replace(history.meter, kind=meter.kind, scale=meter.scale)
    model, errors = replace(selection.model, target=target, meter=meter), selection.errors
    dropped = int(np.isnan(meter.clean(hours[USE])).sum())
    notes = [f"Read as {_KINDS[meter.kind]}, in {unit}."]
    notes += [f"{dropped} hours are left out: no reading, or a glitch."] * bool(dropped)
    validation = selection.validation
    if hybrid:
        model, error = _as_hybrid(model, history, hybrid, seed)
        errors, validation = {"day, from weather": error}, validation.tail(0)
    return EnergyTraining(
        model=model,
        hours_dropped=dropped,
        notes=notes + _describe(model, hybrid),
        errors=errors,
        validation=validation,
        comparison=_compare(hours, history, seed) if compare else [],
    )


def _check(table: Table, target: str, hybrid: str | None) -> None:
    if target not in table.columns:
        raise InputError(f"there is no column {target!r}; choose from {', '.join(table.columns)}")
    if hybrid is not None and hybrid not in HYBRIDS:
        raise InputError(f"there is no hybrid {hybrid!r}; choose from {', '.join(HYBRIDS)}")
    if len(table.columns) > MAX_WEATHER_COLUMNS + 1:
        raise InputError(
            f"the table has {len(table.columns)} columns; "
            f"keep the meter and at most {MAX_WEATHER_COLUMNS} columns of weather"
        )


def _metered_span(table: Table) -> Table:
    times = table.times[~np.isnan(table[USE])]
    if not len(times):
        return table
    return table.window(times[0], int(times[-1] - times[0]) // HOUR + 1).tail(MAX_DAYS * HOURS)


def _describe(model: EnergyModel, hybrid: str | None) -> list[str]:
    if hybrid and model.day:
        return [f"The model is the hybrid {hybrid}, on {', '.join(model.day.inputs)}."]
    if model.days_of_data < SIMPLE_BELOW_DAYS:
        return ["That is very little: this is a simple forecast, close to the usual day so far."]
    notes = [f"It uses {len(model.climate.names)} aggregates of the weather, and the calendar."]
    if model.days_of_data < VALIDATE_FROM_DAYS:
        return [*notes, f"Its error can be measured once there are {VALIDATE_FROM_DAYS} days."]
    return [*notes, f"Validation gives boosted trees a share of {model.day_share:.0%}."]


def _as_hybrid(
    model: EnergyModel, history: History, name: str, seed: int
) -> tuple[EnergyModel, float]:
    """The hybrid sets each day's total, and the default model only shares it among the hours."""
    count = len(history.rows)
    cut = int(TRAINING_SHARE * count)
    trial, term = (fit_hybrids(history, [name], each, seed)[name] for each in (cut, count))
    hours = blend(hours_of(model.hours, history.features), trial.predict(history.features), 1.0)
    found, actual = hours[history.rows[cut:]], history.whole_days[cut:]
    hour, day = daily_spread(found - actual, actual)
    spread = Spread(hour=hour, day=day, month=max(day, model.spread.month))
    hybrid = replace(model, day=term, day_share=1.0, correction=None, spread=spread)
    return hybrid, cv_rmse(found.mean(1), actual.mean(1))


def _compare(hours: Table, history: History, seed: int) -> list[HybridScore]:
    """Each hybrid, and the default model with no meter either, on the days after those fitted."""
    cut = int(TRAINING_SHARE * len(history.rows))
    terms = fit_hybrids(history, HYBRIDS, cut, seed)
    rows, actual = history.rows[cut:], history.whole_days[cut:].sum(1)
    scores = [
        HybridScore.of(name, term.inputs, actual, HOURS * term.predict(history.features)[rows])
        for name, term in terms.items()
    ]
    before = hours.window(hours.start, int((history.days.of_row < rows[0]).sum()))
    ours = select(history_of(before, history.time_zone, history.holidays), seed).model
    found = ours.base(features_of(hours, history.days, ours.climate, ours.holidays))
    return [*scores, HybridScore.of(OURS, ("all", "calendar"), actual, found[rows].sum(1))]
