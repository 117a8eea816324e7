"""What the report shows of the energy forecast."""

from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from smart_climate_engine.clock import DAY
from smart_climate_engine.energy.days import HOURS, known_mean
from smart_climate_engine.energy.model import USE
from smart_climate_engine.energy.predict import forecast
from smart_climate_engine.table import Table

from ..energy.training import EnergyTraining
from . import charts

_SHOWN_DAYS = 60


class EnergyView(NamedTuple):
    training: EnergyTraining
    by_day: Markup | None
    by_hour: Markup


def energy_view(table: Table, training: EnergyTraining) -> EnergyView:
    model = training.model
    use = model.meter.hourly((table.times, table[USE]), table)
    end = np.flatnonzero(np.isfinite(use))[-1] + 1
    recent = table.with_columns({USE: use}).window(table.start, end).tail(_SHOWN_DAYS * HOURS)
    found = forecast(model, recent)
    metered = found.days.fold(found.metered)
    expected = np.where(np.isnan(metered), np.nan, found.days.fold(found.expected))
    by_hour = charts.over_a_day(
        known_mean(metered, 0), known_mean(expected, 0), unit="kWh an hour", label="Model"
    )
    days, by_day = training.validation.tail(_SHOWN_DAYS), None
    if len(days):
        band = days["low"], days["high"]
        by_day = charts.over_time(
            days.times,
            days["actual"],
            days["forecast"],
            unit="kWh a day",
            label="Forecast",
            band=band,
        )
    elif np.isfinite(totals := metered.sum(axis=1)).sum() > 1:
        local = DAY * found.days.numbers.astype(float)
        by_day = charts.over_time(
            local, totals, expected.sum(axis=1), unit="kWh a day", label="Model"
        )
    return EnergyView(training, by_day, by_hour)
