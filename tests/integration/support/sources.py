"""The sources alone, without the rest of the integration, and providers to feed them."""

import json
from datetime import timedelta
from itertools import pairwise

import numpy as np
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import (
    MockConfigEntry,
    MockModule,
    MockPlatform,
    mock_integration,
    mock_platform,
)

from custom_components.smart_climate_opt.engine.smart_climate_engine.documents import (
    from_document,
    to_document,
)
from custom_components.smart_climate_opt.settings import HomeSettings, PriceSettings, RoomSettings
from custom_components.smart_climate_opt.sources.home import HomeSources, SourcesState

OTHER_LOAD_W = 300.0


def now():
    return dt_util.utcnow().timestamp()


def local(hour, minute=0, days=0):
    """A wall-clock time today, or some days on."""
    return dt_util.start_of_local_day() + timedelta(days=days, hours=hour, minutes=minute)


def slots(days=0, minutes=60):
    """The local start and end of each slot of a day, however long that day is."""
    start, end = dt_util.as_utc(local(0, days=days)), dt_util.as_utc(local(0, days=days + 1))
    step = timedelta(minutes=minutes)
    edges = [dt_util.as_local(start + i * step) for i in range((end - start) // step + 1)]
    return list(pairwise(edges))


def price_at(moment):
    """A price that differs in every hour of two days."""
    moment = dt_util.as_local(moment)
    return round(0.10 + moment.hour / 100 + moment.day % 2 / 200, 3)


class Sources:
    """`HomeSources` with a count of its calls for a decision."""

    def __init__(self, home):
        self._home = home
        self._entry = None
        self.changes = self.events = 0

    async def start(self, state=None, **settings):
        self._settings = settings
        self._entry = MockConfigEntry()
        self.home = HomeSources(
            self._home.hass,
            self._entry,
            HomeSettings(**settings),
            state or SourcesState(),
            on_change=lambda: setattr(self, "changes", self.changes + 1),
            other_load=lambda start, rows: np.full(rows, OTHER_LOAD_W),
        )
        self.home.async_start()
        await self._home.advance()

    async def start_with_price(self, entity=None, **settings):
        await self.start(import_price=PriceSettings(entity=entity, **settings))

    async def stop(self):
        """Returns the state, after a trip through JSON."""
        if self._entry:
            await self._entry._async_process_on_unload(self._home.hass)
            text = json.dumps(to_document(self.home.state, arrays_as_lists=True), allow_nan=False)
            return from_document(SourcesState, json.loads(text))
        return None

    async def restart(self, **changed):
        await self.start(await self.stop(), **self._settings | changed)

    def room(self, room_id="room", **settings):
        def count():
            self.events += 1

        return self.home.add_room(room_id, RoomSettings(**settings), count)

    def price(self, moment, name="import_price"):
        return self.home.prices(moment.timestamp(), 1)[name][0]


def register(hass, entry, unique_id, entity_id):
    domain, object_id = entity_id.split(".")
    registered = er.async_get(hass).async_get_or_create(
        domain, entry.domain, unique_id, config_entry=entry, suggested_object_id=object_id
    )
    return registered.entity_id


def provider_entry(hass, domain, **options):
    entry = MockConfigEntry(domain=domain, options=options)
    entry.add_to_hass(hass)
    return entry


class SolarProvider:
    """An integration with an energy platform. Set `wh` to Wh by time, or to an error to raise."""

    def __init__(self, hass, domain, wh):
        self.wh, self.calls = wh, 0
        platform = MockPlatform()
        platform.async_get_solar_forecast = self._forecast
        mock_integration(hass, MockModule(domain))
        mock_platform(hass, f"{domain}.energy", platform)
        entry = MockConfigEntry(domain=domain, state=ConfigEntryState.LOADED)
        entry.add_to_hass(hass)
        self.entry_id = entry.entry_id

    async def _forecast(self, hass, entry_id):
        self.calls += 1
        if isinstance(self.wh, Exception):
            raise self.wh
        return self.wh and {"wh_hours": {time.isoformat(): wh for time, wh in self.wh.items()}}
