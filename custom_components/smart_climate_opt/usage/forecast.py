"""Keeps the home's hourly record, and the forecasts that rest on it, up to date."""

import asyncio
import time
from dataclasses import dataclass, field, replace

import numpy as np
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.util import dt as dt_util

from ..engine.smart_climate_engine.arrays import Floats
from ..engine.smart_climate_engine.clock import HOUR, STEPS_PER_DAY
from ..engine.smart_climate_engine.energy.fit import MAX_DAYS
from ..engine.smart_climate_engine.energy.home import (
    HomeForecast,
    LightModels,
    fit_home,
    forecast_home,
)
from ..engine.smart_climate_engine.energy.model import USE, EnergyModel
from ..engine.smart_climate_engine.energy.other_load import Rooms
from ..engine.smart_climate_engine.energy.record import (
    KEPT_DAYS,
    WEATHER,
    Record,
    by_hour,
    only,
    overlaid,
    trimmed,
)
from ..engine.smart_climate_engine.energy.totals import Totals
from ..engine.smart_climate_engine.energy.weather import TEMPERATURE
from ..engine.smart_climate_engine.table import Table
from ..settings import HomeSettings
from ..worker import async_in_worker
from .live import LiveMeter, Sample, last_hours
from .statistics import async_read_statistics

_FIT_HOUR = 3
_FRESH_DAYS = 14  # of statistics, read every hour; a fit reads them all


@dataclass(frozen=True, kw_only=True)
class UsageState:
    meter: str | None = None  # what the record is of; None is the Energy dashboard
    record: Record = field(default_factory=Record)


class UsageForecast:
    def __init__(self, hass: HomeAssistant, settings: HomeSettings, state: UsageState) -> None:
        self._hass, self._settings = hass, settings
        record = state.record
        if state.meter != settings.meter:
            record = replace(record, history=only(record.history, WEATHER))
        self.state = UsageState(meter=settings.meter, record=record)
        self._live = LiveMeter(hass, settings.meter) if settings.meter else None
        self._stop: CALLBACK_TYPE | None = None
        self._trained: EnergyModel | None = None
        self._light, self._forecast = LightModels(), HomeForecast()
        self._fitted_for: object = None
        self._updated_for: object = None
        self._lock = asyncio.Lock()

    @property
    def totals(self) -> Totals | None:
        return self._forecast.totals

    @property
    def hours(self) -> Table | None:
        """From the present hour to the end of tomorrow: `energy_kwh`, `low` and `high`."""
        return self._forecast.hours

    def other_load(self, start: float, rows: int) -> Floats:
        """W by quarter hour of everything but the rooms' heating and lamps."""
        return self._forecast.other_load(start, rows)

    @callback
    def async_start(self) -> None:
        if self._live:
            self._stop = self._live.async_follow()

    @callback
    def async_stop(self) -> None:
        if self._stop:
            self._stop()
            self._stop = None

    def set_model(self, model: EnergyModel | None) -> None:
        """The next update uses it."""
        self._trained = model

    async def async_seed(self, history: Table) -> None:
        """Add past rows with the household's mean `power` in W, and any weather."""
        hours = by_hour(history)
        seed = only(hours, WEATHER).with_columns({USE: hours["power"] / 1000})
        async with self._lock:
            record = Record.of(overlaid(self.state.record.table(), seed), time.time())
            self.state = replace(self.state, record=record)
            self._fitted_for = self._updated_for = None

    async def async_history(self) -> Table | None:
        """The use and the weather by hour, as far back as the trainer looks."""
        statistics = await async_read_statistics(self._hass, self._settings, time.time(), MAX_DAYS)
        history = trimmed(only(overlaid(self.state.record.history, statistics), (USE, *WEATHER)))
        return None if np.isnan(history[USE]).all() else history

    async def async_update(self, now: float, outlook: Table, rooms: Rooms) -> None:
        """Called every quarter hour. It works when there may be news, and fits once a night."""
        if self._live:
            self._live.async_sample()
        data, news = self._occasions(now, outlook, rooms)
        async with self._lock:
            if news == self._updated_for:
                return
            days = _FRESH_DAYS if data == self._fitted_for else KEPT_DAYS
            statistics = await async_read_statistics(self._hass, self._settings, now, days)
            # Until there is a model, any new hour may be the one that completes a day.
            refit = data != self._fitted_for or not (self._light.use and self._light.other)
            samples = self._live.samples if self._live else []
            record, self._light, self._forecast = await async_in_worker(
                self._hass, self._compute, now, outlook, rooms, samples, statistics, refit
            )
            self.state = replace(self.state, record=record)
            self._fitted_for, self._updated_for = data, news

    def _occasions(self, now: float, outlook: Table, rooms: Rooms) -> tuple[object, object]:
        """Two values that change when it is time to fit again, and to forecast again."""
        local = dt_util.as_local(dt_util.utc_from_timestamp(now))
        night = local.toordinal() - (local.hour < _FIT_HOUR)
        data = night, sum(len(log) >= STEPS_PER_DAY for _, log in rooms)
        providers = np.isnan(outlook[TEMPERATURE]).all(), outlook["price_estimated"].all()
        return data, (data, now // HOUR, local.date(), providers, self._trained)

    def _compute(
        self,
        now: float,
        outlook: Table,
        rooms: Rooms,
        samples: list[Sample],
        statistics: Table,
        refit: bool,
    ) -> tuple[Record, LightModels, HomeForecast]:
        logs, time_zone = [log for _, log in rooms], self._hass.config.time_zone
        known = self.state.record.updated(outlook, logs, last_hours(samples, now), statistics)
        light = fit_home(known, rooms, now, time_zone) if refit else self._light
        forecast = forecast_home(light, self._trained, known, rooms, now, time_zone)
        return Record.of(known, now), light, forecast
