"""The import and export price together, and what counts as news about them."""

import time
from collections.abc import Callable

import numpy as np
from homeassistant.core import HomeAssistant, callback

from ...engine.smart_climate_engine.arrays import fill
from ...engine.smart_climate_engine.clock import HOUR, STEP, STEPS_PER_DAY, floor_step
from ...engine.smart_climate_engine.home.prices import FLAT_PRICE
from ...engine.smart_climate_engine.home.spans import column
from ...engine.smart_climate_engine.table import Table
from ...issues import async_set_notice
from ...settings import HomeSettings
from ..polling import Poll
from ..units import number
from .feed import PriceFeed, PriceMemory

_NEWS_SHARE = 0.05  # of the usual price
_NOTICE_SECONDS = 3 * HOUR
_IMPORT_PER_EXPORT = 3.0  # a typical ratio, for a home that gives only its export price


class Prices:
    def __init__(
        self,
        hass: HomeAssistant,
        settings: HomeSettings,
        imported: PriceMemory,
        exported: PriceMemory,
        on_news: Callable[[], None],
    ) -> None:
        self._hass, self._on_news, check = hass, on_news, self.async_check
        self.imported = PriceFeed(hass, settings.import_price, imported, check, export=False)
        self.exported = PriceFeed(hass, settings.export_price, exported, check, export=True)
        self._feeds = [feed for feed in (self.imported, self.exported) if feed.entity_id]
        self.entities = {entity_id for feed in self._feeds for entity_id in feed.entities}
        self.polls = [
            Poll(f"prices for {feed.entity_id}", feed.async_fetch) for feed in self._feeds
        ]
        now = time.time()
        self._last_known = dict.fromkeys(self._feeds, now)
        self._announced = self.table(now, STEPS_PER_DAY)

    def table(self, start: float, rows: int) -> Table:
        """Never NaN: without any price, import is flat and export earns nothing."""
        now = self._read()
        usual = self.imported.usual(now)
        if usual is None:
            export = self.exported.usual(now)
            usual = FLAT_PRICE if export is None else export * _IMPORT_PER_EXPORT
        columns = {
            "import_price": fill(self.imported.prices(start, rows), usual),
            "export_price": fill(self.exported.prices(start, rows), 0.0),
            "price_estimated": self.imported.estimated(start, rows).astype(np.float64),
            "usual_price": np.full(rows, usual),
        }
        return Table(floor_step(start), STEP, columns)

    def at(self, now: float) -> tuple[float | None, float | None]:
        """The import and the export price, each None where there is nothing to go on."""
        self._read()
        return number(self.imported.prices(now, 1)[0]), number(self.exported.prices(now, 1)[0])

    @callback
    def retry_now(self) -> None:
        for feed in self._feeds:
            feed.retry_now()

    @callback
    def async_check(self) -> None:
        """Call `on_news` if the coming day's prices are not as they were expected to be."""
        now = self._read()
        self._update_notices(now)
        after = self.table(now, STEPS_PER_DAY)
        before = {name: column(self._announced, name, now, len(after)) for name in after.columns}
        moved = any(
            (np.abs(after[name] - before[name]) > _NEWS_SHARE * after["usual_price"]).any()
            for name in ("import_price", "export_price")
        )
        # A plain sensor confirms the present quarter hour all day long, which is no news.
        published = (after["price_estimated"] < before["price_estimated"])[2:].any()
        self._announced = after
        if moved or published:
            self._on_news()

    def _read(self) -> float:
        now = time.time()
        for feed in self._feeds:
            feed.read(now)
        return now

    def _update_notices(self, now: float) -> None:
        for feed in self._feeds:
            if not feed.estimated(now, 1)[0]:
                self._last_known[feed] = now
            entity_id, missing = feed.entity_id or "", now - self._last_known[feed]
            active = missing >= _NOTICE_SECONDS
            async_set_notice(self._hass, "no_prices", entity_id, active, entity_id=entity_id)
