"""What all rooms share: prices, PV, weather and who is at home."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CoreState, Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers.event import (
    TrackStates,
    async_track_state_change_filtered,
    async_track_utc_time_change,
)
from homeassistant.helpers.start import async_at_started

from ..engine.smart_climate_engine.arrays import Floats, fill
from ..engine.smart_climate_engine.home.solar import PV_POWER, SpareShares
from ..engine.smart_climate_engine.room.reading import Reading
from ..engine.smart_climate_engine.room.spec import Place
from ..engine.smart_climate_engine.table import Table
from ..settings import HomeSettings, RoomSettings
from .contacts import Contact, Contacts
from .polling import LOADING_SECONDS, Poll
from .prices import PriceMemory, Prices
from .readings import first_of, home_reading, place_of
from .room import OUTLOOK_STEPS, RoomSources
from .sky import Gusts
from .solar import Solar, SolarMemory
from .units import is_live, number
from .weather import WeatherForecast

_POLL_MINUTES = (9, 24, 39, 54)  # shortly before the regular decisions


@dataclass(frozen=True, kw_only=True)
class SourcesState:
    import_price: PriceMemory = field(default_factory=PriceMemory)
    export_price: PriceMemory = field(default_factory=PriceMemory)
    solar: SolarMemory = field(default_factory=SolarMemory)
    contacts: Mapping[str, Contact] = field(default_factory=dict)  # by entity id


class HomeSources:
    """Answers at once from what it has. Providers are asked in the background."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        settings: HomeSettings,
        state: SourcesState,
        *,
        on_change: Callable[[], None],
        other_load: Callable[[float, int], Floats],
    ) -> None:
        self._hass, self._entry, self._other_load = hass, entry, other_load
        self.settings = settings
        self.rooms: list[RoomSources] = []
        self.contacts, self.shares = Contacts(hass, state.contacts), SpareShares()
        self._prices = Prices(hass, settings, state.import_price, state.export_price, on_change)
        self._solar = Solar(hass, settings, state.solar, on_change)
        self._weather = WeatherForecast(hass, settings.weather, on_change)
        self._gusts = Gusts()

    @property
    def state(self) -> SourcesState:
        return SourcesState(
            import_price=self._prices.imported.memory,
            export_price=self._prices.exported.memory,
            solar=self._solar.memory,
            contacts=dict(self.contacts.remembered),
        )

    @property
    def place(self) -> Place:
        return place_of(self._hass)

    @property
    def people(self) -> tuple[str, ...]:
        return self.settings.people or tuple(self._hass.states.async_entity_ids("person"))

    @property
    def has_pv(self) -> bool:
        return self._solar.exists

    @callback
    def async_start(self) -> None:
        """Follow the sources until the entry is unloaded."""
        hass, settings = self._hass, self.settings
        urgent = (settings.weather, settings.wind_speed, settings.away, *settings.people)
        watched = {entity_id for entity_id in urgent if entity_id} | self._prices.entities
        tracked = TrackStates(False, watched, set() if settings.people else {"person"})
        for stop in (
            async_track_state_change_filtered(hass, tracked, self._async_changed).async_remove,
            async_track_utc_time_change(hass, self._async_poll, minute=_POLL_MINUTES, second=0),
            async_at_started(hass, self._async_started),
        ):
            self._entry.async_on_unload(stop)
        if hass.state is not CoreState.running:  # otherwise the line above has polled
            self._async_poll()

    @callback
    def add_room(
        self, room_id: str, settings: RoomSettings, on_event: Callable[[], None]
    ) -> RoomSources:
        """`on_event` is called when the room needs a decision at once."""
        room = RoomSources(self._hass, self, room_id, settings, on_event)
        self.rooms.append(room)
        self._entry.async_on_unload(room.async_listen())
        self.async_run(room.schedule_poll)
        return room

    @callback
    def async_run(self, *polls: Poll, delay: float = 0) -> None:
        for poll in polls:
            self._entry.async_create_background_task(
                self._hass, poll.async_run(delay), poll.subject
            )

    def prices(self, start: float, rows: int) -> Table:
        """`import_price`, `export_price`, `price_estimated` and `usual_price` by quarter hour."""
        return self._prices.table(start, rows)

    def known_prices(self, start: float, rows: int) -> dict[str, Floats]:
        """`import_price` and `export_price` by quarter hour, without any estimate."""
        feeds = {"import_price": self._prices.imported, "export_price": self._prices.exported}
        return {
            name: np.where(feed.estimated(start, rows), np.nan, feed.prices(start, rows))
            for name, feed in feeds.items()
        }

    def price_now(self, now: float) -> float | None:
        """The import price, unless the flat stand-in is all there is."""
        return self._prices.at(now)[0]

    def weather(self, start: float, rows: int) -> Table:
        return self._weather.table(start, rows)

    def outlook(self, now: float, rows: int) -> Table:
        """Prices, weather and `pv_power` by quarter hour from now."""
        solar = {PV_POWER: self._solar.expected(now, rows)}
        return self.prices(now, rows).with_columns({**self.weather(now, rows).columns, **solar})

    def spare_pv(self, now: float) -> Floats:
        """W that the rest of the home leaves for all rooms together, over a room's outlook."""
        if not self.has_pv:
            return np.zeros(OUTLOOK_STEPS)
        load = fill(self._other_load(now, OUTLOOK_STEPS), 0.0)
        spare: Floats = self._solar.expected(now, OUTLOOK_STEPS) - load.clip(min=0)
        return spare.clip(min=0)

    def sensed(self, now: float) -> Reading:
        """What the home's entities say at this moment."""
        reading = home_reading(self._hass, self.settings, self.people, self._hass.states.get, now)
        self._gusts.note(now, reading.wind_speed)
        return reading

    def reading(self, now: float) -> Reading:
        """The home's fields. The forecast stands in for weather that nothing reports."""
        sensed, forecast = self.sensed(now), self.weather(now, 1)
        import_price, export_price = self._prices.at(now)

        def outdoors(name: str) -> float | None:
            return first_of(getattr(sensed, name), number(float(forecast[name][0])))

        return replace(
            sensed,
            wind_speed=first_of(self._gusts.strongest, self._weather.wind_speed(now)),
            outdoor_temperature=outdoors("outdoor_temperature"),
            outdoor_humidity=outdoors("outdoor_humidity"),
            cloud_coverage=outdoors("cloud_coverage"),
            import_price=import_price,
            export_price=export_price,
        )

    @callback
    def _async_started(self, _: HomeAssistant) -> None:
        self._prices.retry_now()
        self._async_poll()

    @callback
    def _async_poll(self, _: datetime | None = None) -> None:
        self._prices.async_check()
        self.async_run(*self._prices.polls, *self._weather.polls, *self._solar.polls)
        self.async_run(*(room.schedule_poll for room in self.rooms if room.settings.schedule))

    @callback
    def _async_changed(self, event: Event[EventStateChangedData]) -> None:
        entity_id = event.data["entity_id"]
        back = is_live(event.data["new_state"]) and not is_live(event.data["old_state"])
        if entity_id in self._prices.entities:
            self._prices.async_check()
            if back:
                self._prices.retry_now()
                self.async_run(*self._prices.polls, delay=LOADING_SECONDS)
            return
        if back and entity_id == self.settings.weather:
            self.async_run(*self._weather.polls)
        sensed = self.sensed(time.time())
        for room in self.rooms:
            room.async_check(sensed)
