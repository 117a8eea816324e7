"""Running an energy model: each day from its own weather and the meter up to its midnight."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, fill
from ..table import Table
from .days import Days, known_mean
from .features import features_of
from .meter import Samples
from .model import USE, EnergyModel
from .recent import earlier, fading, recent_of

# Four in five errors lie within this many mean absolute errors, whether their distribution is
# normal (1.606) or Laplace's (1.609).
RANGE_FACTOR = 1.61
_MODEL_SPREAD_WEIGHT = 0.15  # against 1 for the errors that the last weeks have shown
_HOURS_TO_JUDGE_A_DAY = 20


@dataclass(frozen=True, eq=False)
class Forecast:
    """Arrays with a value for each row of an hourly table."""

    days: Days
    metered: Floats  # kWh, missing where the meter gave nothing to trust
    expected: Floats
    hour_spread: Floats  # as in `Spread`, brought up to date by the days before
    day_spread: Floats

    @property
    def best(self) -> Floats:
        """The reading where there is one, else the forecast."""
        return fill(self.metered, self.expected)


def forecast(model: EnergyModel, table: Table) -> Forecast:
    """From an hourly table with kWh in its `USE` column, and any of the model's weather."""
    days = Days.of(table, model.time_zone)
    features = features_of(table, days, model.climate, model.holidays)
    metered = model.meter.clean(table[USE])
    use, hours = days.fold(metered), model.base(features)
    if model.correction:
        hours = recent_of(use, hours, features).corrected(model.correction)
    errors = (use - hours) / hours.mean(1, keepdims=True)
    errors[days.numbers <= model.last_day] = np.nan  # the fit has seen these, so they flatter it

    def spread(misses: Floats, of_model: float) -> Floats:
        weights = fading(21.0)
        total = (
            earlier(np.minimum(fill(misses, 0.0), 1)) @ weights + _MODEL_SPREAD_WEIGHT * of_model
        )
        count = earlier(~np.isnan(misses) * 1.0) @ weights + _MODEL_SPREAD_WEIGHT
        return (total / count)[days.of_row]

    by_hour = spread(known_mean(np.abs(errors), 1, _HOURS_TO_JUDGE_A_DAY), model.spread.hour)
    by_day = spread(np.abs(known_mean(errors, 1, _HOURS_TO_JUDGE_A_DAY)), model.spread.day)
    return Forecast(days, metered, days.unfold(hours), by_hour, by_day)


def predict_table(
    model: EnergyModel, table: Table, day_ahead: bool, samples: Samples | None = None
) -> Table:
    """The target in kWh for each hour: forecast a day ahead, or only where it was not metered.

    `samples` are the meter's own readings, where the table holds only their hourly means.
    """
    use = model.meter.hourly(samples or (table.times, table[model.target]), table)
    found = forecast(model, table.with_columns({USE: use}))
    return Table(
        table.start, table.step, {model.target: found.expected if day_ahead else found.best}
    )
