"""What the report shows of one room."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from smart_climate_engine.clock import STEP, STEPS_PER_DAY, local_seconds
from smart_climate_engine.room.history import measured_air
from smart_climate_engine.room.model import FIT_DAYS, Room
from smart_climate_engine.room.spec import RoomSpec
from smart_climate_engine.room.thermal_fit import SHOWN_HORIZON
from smart_climate_engine.site import RoomHistory
from smart_climate_engine.table import Table

from ..room.training import RoomTraining
from . import charts
from .room_words import Parameter, inputs_of, parameters_of

_SHOWN_DAYS = 5


class Data(NamedTuple):
    fitted: Table
    older_days: float
    implausible: int
    shares: dict[str, float]  # of the fitted rows that have each input


class Fit(NamedTuple):
    chart: Markup
    unchanged_error_k: float  # of forecasting no change, from the same moments


@dataclass(frozen=True, kw_only=True, eq=False)
class RoomView:
    spec: RoomSpec
    training: RoomTraining
    data: Data
    fit: Fit | None
    parameters: list[Parameter]
    convergence: Markup | None
    trade_off: Markup | None
    has_prices: bool


def room_view(history: RoomHistory, training: RoomTraining) -> RoomView:
    spec, log = history.spec, history.log.tail(FIT_DAYS * STEPS_PER_DAY)
    room, air = Room(spec, training.model), measured_air(log)
    cleaned = log.with_columns({"temperature": air})
    data = Data(
        fitted=log,
        older_days=(len(history.log) - len(log)) / STEPS_PER_DAY,
        implausible=int(np.isnan(air).sum() - np.isnan(log["temperature"]).sum()),
        shares={
            label: float(np.isfinite(cleaned[name]).sum() / max(len(log), 1))
            for name, label in inputs_of(room).items()
        },
    )
    course, points = training.convergence, training.trade_off
    prices = log.tail((training.trade_off_days + 1) * STEPS_PER_DAY)["import_price"]
    has_prices = bool(np.isfinite(prices).any())
    varies = len({round(point.cost, 3) for point in points}) > 1
    cost = "Cost a day" if has_prices else "kWh a day"
    return RoomView(
        spec=spec,
        training=training,
        data=data,
        fit=_fit(room, log) if training.model.error_k is not None else None,
        parameters=parameters_of(room),
        convergence=charts.convergence(course / course[0]) if course[0] > 0 else None,
        trade_off=charts.trade_off(points, spec.weights.cost, cost) if varies else None,
        has_prices=has_prices,
    )


def _fit(room: Room, log: Table) -> Fit:
    air, errors = measured_air(log), room.forecast_errors(log)[:-SHOWN_HORIZON]
    before, later, tested = air[:-SHOWN_HORIZON], air[SHOWN_HORIZON:], np.isfinite(errors)
    forecast = np.r_[np.full(SHOWN_HORIZON, np.nan), later + errors]
    end = np.flatnonzero(tested)[-1] + SHOWN_HORIZON + 1
    shown = Table(log.start, STEP, {"air": air[:end], "forecast": forecast[:end]})
    shown = shown.tail(_SHOWN_DAYS * STEPS_PER_DAY)
    local = local_seconds(shown.times, room.spec.place.time_zone)
    chart = charts.over_time(
        local, shown["air"], shown["forecast"], unit="°C", label="Forecast 6 h before"
    )
    return Fit(chart, float(np.sqrt(np.mean((later - before)[tested] ** 2))))
