"""The weather entity's forecast: hourly, and beyond or without that from highs and lows."""

import time
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any

import numpy as np
from homeassistant.components.weather.const import WeatherEntityFeature
from homeassistant.const import ATTR_SUPPORTED_FEATURES, STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ..engine.smart_climate_engine.arrays import Floats
from ..engine.smart_climate_engine.clock import DAY, HOUR, STEP, STEPS_PER_DAY, floor_step
from ..engine.smart_climate_engine.home.spans import (
    NO_ROWS,
    column,
    layered,
    mean_per_step,
    span_lengths,
)
from ..engine.smart_climate_engine.home.weather import (
    COLDEST_HOUR,
    WARMEST_HOUR,
    between_extremes,
    between_points,
)
from ..engine.smart_climate_engine.table import Table
from .polling import Poll, async_ask
from .sky import cloud_coverage, precipitation, wind_speed
from .units import HUMIDITY, OUTDOOR_TEMPERATURE, number, state_of, timestamp

COLUMNS = ("outdoor_temperature", "outdoor_humidity", "cloud_coverage", "precipitation")
_STEPS = 8 * STEPS_PER_DAY
_USUAL_DAILY_RANGE = 7.0  # K, for a provider that gives only the highs
_WIND_BELIEVED_SECONDS = 6 * HOUR  # an awning is not trusted to an older forecast
_KINDS = {  # the finer goes first
    "hourly": WeatherEntityFeature.FORECAST_HOURLY,
    "twice_daily": WeatherEntityFeature.FORECAST_TWICE_DAILY,
    "daily": WeatherEntityFeature.FORECAST_DAILY,
}
_Rows = Sequence[tuple[float, Mapping[str, Any]]]


class WeatherForecast:
    def __init__(
        self, hass: HomeAssistant, entity_id: str | None, on_first_forecast: Callable[[], None]
    ) -> None:
        self._hass, self._entity_id, self._on_first_forecast = hass, entity_id, on_first_forecast
        self._tables = dict.fromkeys(_KINDS, NO_ROWS)
        self._merged = NO_ROWS
        self._wind_fetched_at = 0.0
        self.polls = [
            Poll(f"the {kind} weather forecast", partial(self._async_fetch, kind))
            for kind in _KINDS
        ]

    def table(self, start: float, rows: int) -> Table:
        """The values at the start of each quarter hour; NaN beyond the forecast."""
        columns = {name: column(self._merged, name, start, rows) for name in COLUMNS}
        return Table(floor_step(start), STEP, columns)

    def wind_speed(self, now: float) -> float | None:
        if now - self._wind_fetched_at > _WIND_BELIEVED_SECONDS:
            return None
        return number(float(column(self._merged, "wind_speed", now, 1)[0]))

    async def _async_fetch(self, kind: str) -> None:
        state = state_of(self._hass, self._entity_id)
        if state is None or state.state == STATE_UNAVAILABLE:
            return
        if not state.attributes.get(ATTR_SUPPORTED_FEATURES, 0) & _KINDS[kind]:
            return
        answer = await async_ask(
            self._hass, "weather.get_forecasts", entity_id=state.entity_id, type=kind
        )
        by_time = {
            timestamp(row.get("datetime")): row for row in answer[state.entity_id]["forecast"]
        }
        rows = sorted((moment, row) for moment, row in by_time.items() if moment is not None)
        if not rows:
            return
        start = floor_step(time.time())
        read = _hourly if kind == "hourly" else _from_extremes
        fresh = Table(start, STEP, read(rows, state.attributes, start))
        if not np.isnan(fresh["wind_speed"]).all():
            self._wind_fetched_at = time.time()
        # A new forecast may begin later than now; the last one still covers the time between.
        self._tables[kind] = layered(start, _STEPS, fresh, self._tables[kind])
        first = np.isnan(self.table(start, STEPS_PER_DAY)["outdoor_temperature"]).all()
        self._merged = layered(start, _STEPS, *self._tables.values())
        if first:
            self._on_first_forecast()


def _values(rows: _Rows, read: Callable[[Mapping[str, Any]], float | None]) -> Floats:
    return np.array([read(row) for _, row in rows], dtype=np.float64)


def _rain(rows: _Rows, units: Mapping[str, Any], starts: Floats, ends: Floats) -> Floats:
    """mm/h in each row."""
    hours = ((ends - starts) / HOUR).tolist()
    rates = [precipitation(row, units, span) for (_, row), span in zip(rows, hours, strict=True)]
    return np.array(rates, dtype=np.float64)


def _humidity(row: Mapping[str, Any]) -> float | None:
    return HUMIDITY.convert(row.get("humidity"))


def _hourly(rows: _Rows, units: Mapping[str, Any], start: int) -> dict[str, Floats]:
    times, targets = (
        np.array([moment for moment, _ in rows]),
        start + STEP * np.arange(float(_STEPS)),
    )
    ends, unit = times + span_lengths(times), units.get("temperature_unit")
    temperature = _values(rows, lambda r: OUTDOOR_TEMPERATURE.convert(r.get("temperature"), unit))
    wind = _values(rows, partial(wind_speed, units=units))
    return {
        "wind_speed": between_points(times, wind, targets),
        "outdoor_temperature": between_points(times, temperature, targets),
        "outdoor_humidity": between_points(times, _values(rows, _humidity), targets),
        "cloud_coverage": between_points(times, _values(rows, cloud_coverage), targets),
        "precipitation": mean_per_step(times, ends, _rain(rows, units, times, ends), start, _STEPS),
    }


def _from_extremes(rows: _Rows, units: Mapping[str, Any], start: int) -> dict[str, Floats]:
    """Daily rows, or day and night rows."""
    extremes: dict[float, float | None] = {}
    spans = []
    for moment, row in rows:
        high, low = (
            OUTDOOR_TEMPERATURE.convert(row.get(key), units.get("temperature_unit"))
            for key in ("temperature", "templow")
        )
        daytime = row.get("is_daytime")
        if daytime is None:
            day = _day_meant(moment)
            if low is None and high is not None:
                low = high - _USUAL_DAILY_RANGE
            extremes |= {_at(day, COLDEST_HOUR): low, _at(day, WARMEST_HOUR): high}
            spans.append((_at(day, 0), _at(day + timedelta(days=1), 0)))
        elif daytime:
            day = _local(moment).date()
            extremes[_at(day, WARMEST_HOUR)] = high
            spans.append((_at(day, 6), _at(day, 18)))
        else:
            morning = _local(moment + DAY / 2).date()
            extremes[_at(morning, COLDEST_HOUR)] = high if low is None else low
            spans.append((_at(morning - timedelta(days=1), 18), _at(morning, 6)))
    times, values = np.array(sorted(extremes.items()), dtype=np.float64).T
    starts, ends = np.array(spans).T
    by_row = {
        "wind_speed": _values(rows, partial(wind_speed, units=units)),
        "outdoor_humidity": _values(rows, _humidity),
        "cloud_coverage": _values(rows, cloud_coverage),
        "precipitation": _rain(rows, units, starts, ends),
    }
    targets = start + STEP * np.arange(float(_STEPS))
    return {"outdoor_temperature": between_extremes(times, values, targets)} | {
        name: mean_per_step(starts, ends, found, start, _STEPS) for name, found in by_row.items()
    }


def _local(moment: float) -> datetime:
    return dt_util.as_local(dt_util.utc_from_timestamp(moment))


def _day_meant(moment: float) -> date:
    # Some providers mark a day by midnight UTC, which in the Americas is the evening before.
    return (_local(moment) if moment % DAY else dt_util.utc_from_timestamp(moment)).date()


def _at(day: date, hour: int) -> float:
    return dt_util.start_of_local_day(day).replace(hour=hour).timestamp()
