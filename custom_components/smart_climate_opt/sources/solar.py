"""PV power: the Energy dashboard's forecast providers, the live sensor, and its usual day."""

import asyncio
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

import numpy as np
from homeassistant.config_entries import ConfigEntryState
from homeassistant.core import HomeAssistant
from homeassistant.loader import async_get_integration
from homeassistant.util import dt as dt_util

from ..engine.smart_climate_engine.arrays import Floats, fill
from ..engine.smart_climate_engine.clock import DAY, STEP, STEPS_PER_DAY, floor_step
from ..engine.smart_climate_engine.home.solar import (
    PV_POWER,
    forecast_power,
    usual_day,
    with_live_power,
)
from ..engine.smart_climate_engine.home.spans import NO_ROWS, column, layered
from ..engine.smart_climate_engine.table import Table
from ..settings import HomeSettings
from .dashboard import async_energy_sources
from .history import async_recorded_means
from .polling import Poll
from .readings import pv_power
from .units import number, state_of, timestamp

_KEYED_BY_END = {"forecast_solar"}
_DAYS = 7  # of forecast ahead, and of production behind
_STEPS = _DAYS * STEPS_PER_DAY


@dataclass(frozen=True, kw_only=True)
class SolarMemory:
    forecasts: Mapping[str, Table] = field(default_factory=dict)  # by config entry
    sensor: str | None = None
    produced: Table = NO_ROWS


class Solar:
    def __init__(
        self,
        hass: HomeAssistant,
        settings: HomeSettings,
        memory: SolarMemory,
        on_first_forecast: Callable[[], None],
    ) -> None:
        self._hass, self._settings, self._on_first_forecast = hass, settings, on_first_forecast
        self._forecasts = dict(memory.forecasts)
        self._produced = memory.produced if memory.sensor == settings.pv_power else NO_ROWS
        self._provider_polls: dict[str, Poll] = {}
        self.polls = [
            Poll("the solar forecasts", self._async_fetch_all),
            Poll("the PV sensor's history", self._async_note_power),
        ]

    @property
    def memory(self) -> SolarMemory:
        sensor = self._settings.pv_power
        return SolarMemory(forecasts=dict(self._forecasts), sensor=sensor, produced=self._produced)

    @property
    def exists(self) -> bool:
        return bool(self._settings.pv_power or self._forecasts)

    @property
    def live(self) -> float | None:
        return pv_power(self._hass, state_of(self._hass, self._settings.pv_power))

    def expected(self, now: float, rows: int) -> Floats:
        """W by quarter hour from now; 0 where nothing tells."""
        expected = usual_day(self._produced, now, rows)
        if self._forecasts:
            faces = np.array([column(t, PV_POWER, now, rows) for t in self._forecasts.values()])
            expected = np.where(np.isnan(faces).all(axis=0), expected, np.nansum(faces, axis=0))
        live = self.live
        return fill(expected, 0.0) if live is None else with_live_power(expected, live)

    async def _async_fetch_all(self) -> None:
        """Providers answer from their own cache, so this costs no cloud call."""
        linked = await self._async_linked_entries()
        self._forecasts = {key: table for key, table in self._forecasts.items() if key in linked}
        self._provider_polls = {
            entry_id: self._provider_polls.get(entry_id)
            or Poll("a solar forecast", partial(self._async_fetch, entry_id))
            for entry_id in linked
        }
        await asyncio.gather(*(poll.async_run() for poll in self._provider_polls.values()))

    async def _async_note_power(self) -> None:
        if (sensor := self._settings.pv_power) and (live := self.live) is not None:
            first = not len(self._produced)
            self._remember(Table(floor_step(time.time()), STEP, {PV_POWER: np.array([live])}))
            if first:
                read = partial(pv_power, self._hass)
                self._remember(await async_recorded_means(self._hass, sensor, read, PV_POWER))

    def _remember(self, produced: Table) -> None:
        start = time.time() + STEP - _DAYS * DAY
        self._produced = layered(start, _STEPS, produced, self._produced)

    async def _async_linked_entries(self) -> set[str]:
        return set(self._settings.solar_forecasts) or {
            entry_id
            for source in await async_energy_sources(self._hass)
            for entry_id in source.get("config_entry_solar_forecast") or ()
        }

    async def _async_fetch(self, entry_id: str) -> None:
        entry = self._hass.config_entries.async_get_entry(entry_id)
        if entry is None or entry.state is not ConfigEntryState.LOADED:
            return
        integration = await async_get_integration(self._hass, entry.domain)
        platform = await integration.async_get_platform("energy")
        answer = await platform.async_get_solar_forecast(self._hass, entry_id)
        if not (periods := _recent_periods(answer["wh_hours"] if answer else {})):
            return
        start, (times, energy) = floor_step(time.time()), np.array(sorted(periods.items())).T
        by_end = entry.domain in _KEYED_BY_END
        power = forecast_power(times, energy, start, _STEPS, keyed_by_end=by_end)
        first = entry_id not in self._forecasts
        earlier = self._forecasts.get(entry_id, NO_ROWS)
        self._forecasts[entry_id] = layered(
            start, _STEPS, Table(start, STEP, {PV_POWER: power}), earlier
        )
        if first:
            self._on_first_forecast()


def _recent_periods(wh_hours: Mapping[str, object]) -> dict[float, float]:
    # Solcast includes up to two years of past days, and comparing text is far quicker than parsing.
    earliest = (dt_util.utcnow() - timedelta(days=2)).date().isoformat()
    parsed = ((timestamp(key), number(wh)) for key, wh in wh_hours.items() if str(key) >= earliest)
    return {moment: wh for moment, wh in parsed if moment is not None and wh is not None}
