"""The household's hourly use, from following its meter. It needs no recorder."""

import time
from collections import deque

import numpy as np
from homeassistant.core import (
    CALLBACK_TYPE,
    Event,
    EventStateChangedData,
    HomeAssistant,
    callback,
)
from homeassistant.helpers.event import async_track_state_change_event

from ..engine.smart_climate_engine.clock import HOUR
from ..engine.smart_climate_engine.energy.meter import counted, mean_power
from ..engine.smart_climate_engine.energy.model import USE
from ..engine.smart_climate_engine.table import Table
from ..sources.units import ENERGY, POWER

_KEPT_HOURS = 2

Sample = tuple[float, float | None, float | None]  # time, W, the counter's kWh


class LiveMeter:
    def __init__(self, hass: HomeAssistant, entity_id: str) -> None:
        self._hass, self._entity_id = hass, entity_id
        self._samples: deque[Sample] = deque()

    @callback
    def async_follow(self) -> CALLBACK_TYPE:
        self.async_sample()
        return async_track_state_change_event(self._hass, self._entity_id, self.async_sample)

    @callback
    def async_sample(self, _: Event[EventStateChangedData] | None = None) -> None:
        """Also called on a timer, because a steady meter sends no events."""
        now, hass, entity_id = time.time(), self._hass, self._entity_id
        self._samples.append((now, POWER.read(hass, entity_id), ENERGY.read(hass, entity_id)))
        while self._samples[0][0] < now - (_KEPT_HOURS + 1.5) * HOUR:
            self._samples.popleft()

    @property
    def samples(self) -> list[Sample]:
        return list(self._samples)


def last_hours(samples: list[Sample], now: float) -> Table:
    """`USE` in the last whole hours."""
    start = int(now // HOUR - _KEPT_HOURS) * HOUR
    rows = Table(start, HOUR, {USE: np.full(_KEPT_HOURS, np.nan)})
    if not samples:
        return rows
    times, watts, readings = np.array(samples, dtype=float).T
    if np.isnan(readings).all():
        return rows.with_columns({USE: mean_power(times, watts / 1000, rows, HOUR)})
    return rows.with_columns({USE: counted(times, readings, rows)})
