"""One price, import or export: what is known of it, and an estimate for the rest."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from homeassistant.core import HomeAssistant, State, callback
from homeassistant.helpers import entity_registry as er

from ...engine.smart_climate_engine.arrays import Bools, Floats, fill
from ...engine.smart_climate_engine.clock import (
    DAY,
    STEP,
    STEPS_PER_DAY,
    STEPS_PER_HOUR,
    floor_step,
    local_seconds,
)
from ...engine.smart_climate_engine.home.prices import (
    PRICE,
    estimate_prices,
    hourly_means,
    usual_price,
)
from ...engine.smart_climate_engine.home.spans import NO_ROWS, column, layered
from ...engine.smart_climate_engine.table import Table
from ...settings import PriceSettings
from ..history import async_recorded_means
from ..units import state_of
from .actions import DayFetcher, Request
from .money import STATED_SCALES, scale_of
from .origin import Origin, origin_of
from .rows import Row, lists_of, per_step, price_of
from .tariff import tariff_prices

_DAYS_BACK, _DAYS_AHEAD = 28, 3
_STEPS = (_DAYS_BACK + _DAYS_AHEAD) * STEPS_PER_DAY
_EARLY_SECONDS = 30  # a sensor that changes just before the quarter hour means the next one


@dataclass(frozen=True, kw_only=True)
class PriceMemory:
    """The billed prices seen so far, which hold only for the settings that gave them."""

    settings: PriceSettings | None = None
    known: Table = NO_ROWS


class PriceFeed:
    def __init__(
        self,
        hass: HomeAssistant,
        settings: PriceSettings,
        memory: PriceMemory,
        on_fetched: Callable[[], None],
        *,
        export: bool,
    ) -> None:
        self._hass, self._settings, self._on_fetched = hass, settings, on_fetched
        self.entity_id = settings.entity
        self._known = memory.known if memory.settings == settings else NO_ROWS
        self._listed = self._predicted = NO_ROWS
        self._seen: dict[str, tuple[State, float]] = {}
        self._history_read = False
        self._cached: Table | None = None
        self._usual: float | None = None
        self._export, self._origin = export, Origin()
        self._fetcher: DayFetcher | None = None
        self._provider_entry: str | None = None
        self._find_origin()

    @property
    def memory(self) -> PriceMemory:
        return PriceMemory(settings=self._settings, known=self._known)

    @property
    def entities(self) -> set[str]:
        """Those whose changes may bring new prices."""
        return {e for e in (self._settings.entity, self._origin.present, *self._origin.lists) if e}

    @callback
    def read(self, now: float) -> None:
        """Take in what the entities say now."""
        for entity_id in self._origin.lists:
            state = self._hass.states.get(entity_id)
            # A long list is read only in part, so an unchanged one is read again each day.
            if state and (state, now // DAY) != self._seen.get(entity_id):
                self._seen[entity_id] = state, now // DAY
                self._read_lists(state, now)
        present = state_of(self._hass, self._origin.present)
        if present and (price := self._state_price(present)) is not None:
            slot = floor_step(now + _EARLY_SECONDS)
            listed, known = (column(t, PRICE, slot, 1)[0] for t in (self._listed, self._known))
            if math.isnan(listed) and price != known:
                self._learn(Table(slot, STEP, {PRICE: np.array([price])}), now)

    async def async_fetch(self) -> None:
        """Ask the provider for the days that are due."""
        self._find_origin()
        if self._fetcher and self._origin.provider:
            now = time.time()
            for day in self._fetcher.due(now):
                rows = await self._fetcher.async_rows(day, now)
                self._learn(self._billed_rows(rows, self._origin.provider.scale, now), now)
                self._on_fetched()
        await self._async_read_history()

    @callback
    def retry_now(self) -> None:
        if self._fetcher:
            self._fetcher.retry_now()

    def prices(self, start: float, rows: int) -> Floats:
        """Known or estimated, by quarter hour; NaN only where there is nothing to go on."""
        start, cached = floor_step(start), self._cached
        if cached is None or start < cached.start or start + rows * STEP > cached.end:
            prices = self._prices(start, max(rows, _DAYS_AHEAD * STEPS_PER_DAY))
            cached = self._cached = Table(start, STEP, {PRICE: prices})
        return column(cached, PRICE, start, rows)

    def estimated(self, start: float, rows: int) -> Bools:
        if self._settings.entity:
            return np.isnan(column(self._known, PRICE, start, rows))
        return np.isnan(self.prices(start, rows))

    def usual(self, now: float) -> float | None:
        """None where there is nothing to go on."""
        if self._usual is None:
            prices = self._known[PRICE]
            if np.isnan(prices).all():
                prices = self.prices(now, 7 * STEPS_PER_DAY)
            self._usual = None if np.isnan(prices).all() else usual_price(prices)
        return self._usual

    def _find_origin(self) -> None:
        """Looked up again and again: people remove a provider and add it anew, or set its VAT."""
        if self.entity_id is None:
            return
        origin = origin_of(self._hass, self.entity_id)
        sensor = er.async_get(self._hass).async_get(self.entity_id)
        entry_id = sensor.config_entry_id if sensor else None
        if (origin, entry_id) == (self._origin, self._provider_entry):
            return
        self._origin, self._provider_entry, self._fetcher, self._seen = origin, entry_id, None, {}
        if origin.provider and sensor:
            # With a surcharge, the user is adding the supplier's fees to the market price.
            all_in = not self._export and not self._settings.surcharge
            request = Request(hass=self._hass, sensor=sensor, export=self._export, all_in=all_in)
            self._fetcher = DayFetcher(origin.provider, request)

    def _prices(self, start: int, rows: int) -> Floats:
        zone, margin = self._hass.config.time_zone, STEPS_PER_HOUR  # whole hours at both ends
        start, rows = start - margin * STEP, rows + 2 * margin
        times = start + STEP * np.arange(rows, dtype=np.float64)
        first = max(self._known.start, self._predicted.start)
        told = layered(first, _STEPS, self._known, self._predicted)
        tariff = tariff_prices(self._settings, local_seconds(times, zone))
        prices = fill(estimate_prices(told, start, rows, zone), tariff)
        if self._settings.billed_hourly:
            prices = hourly_means(times, prices, zone)
        return prices[margin:-margin]

    def _billed(self, prices: Floats) -> Floats:
        vat = 1 + self._settings.vat_percent / 100
        taxed = prices if self._origin.has_vat else prices * vat
        return (taxed + self._settings.surcharge * vat).round(10)

    def _billed_rows(self, rows: Iterable[Row], scale: float, now: float) -> Table:
        start = _first_remembered(now)
        prices = self._billed(per_step(rows, start, _STEPS) * scale)
        return Table(start, STEP, {PRICE: prices})

    def _scale(self, state: State) -> float | None:
        return scale_of(state) or STATED_SCALES.get(self._settings.unit or "")

    def _state_price(self, state: State) -> float | None:
        price, scale = price_of(state.state), self._scale(state)
        if price is None or scale is None:
            return None
        return float(self._billed(np.array([price * scale]))[0])

    def _read_lists(self, state: State, now: float) -> None:
        tables: dict[bool, list[Table]] = {False: [], True: []}
        for found in lists_of(state):
            if scale := 1.0 if found.per_kwh else self._scale(state):
                tables[found.predicted].append(self._billed_rows(found.rows, scale, now))
        start = _first_remembered(now)
        if tables[True]:
            self._predicted = layered(start, _STEPS, *tables[True])
            self._cached = self._usual = None
        if tables[False]:
            self._listed = layered(start, _STEPS, *tables[False])
            self._learn(self._listed, now)

    def _learn(self, prices: Table, now: float) -> None:
        self._known = layered(_first_remembered(now), _STEPS, prices, self._known)
        self._cached = self._usual = None

    async def _async_read_history(self) -> None:
        """Learn the past days from the recorder, once, if the sensor shows the price now."""
        now, state = time.time(), state_of(self._hass, self._settings.entity)
        known_now = column(self._known, PRICE, now, 1)[0]
        if self._history_read or not state or math.isnan(known_now):
            return
        price = self._state_price(state)
        if price is None:
            return
        self._history_read = True
        yesterday = column(self._known, PRICE, now - DAY, 1)[0]
        if math.isnan(yesterday) and math.isclose(price, known_now, rel_tol=0.01):
            past = await async_recorded_means(self._hass, state.entity_id, self._state_price, PRICE)
            self._learn(layered(self._known.start, _STEPS, self._known, past), now)
            self._on_fetched()


def _first_remembered(now: float) -> int:
    return floor_step(now) - _DAYS_BACK * DAY
