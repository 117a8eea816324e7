"""One room's sensors and outlook, and the changes that cannot wait for the next decision."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers.event import async_call_later, async_track_state_change_event

from ..engine.smart_climate_engine.clock import HOUR, STEPS_PER_HOUR
from ..engine.smart_climate_engine.room.reading import Reading
from ..engine.smart_climate_engine.table import Table
from ..settings import RoomSettings
from .occupancy import Schedule, linger_seconds
from .polling import LOADING_SECONDS, Poll
from .readings import any_of, mean_of, present, room_entities, room_reading
from .units import TEMPERATURE

if TYPE_CHECKING:
    from .home import HomeSources

OUTLOOK_STEPS = 36 * STEPS_PER_HOUR
_DARK_SHARE = 0.7  # of the wanted light; nearer to it, the lamp's own dimming would count as news


class RoomSources:
    def __init__(
        self,
        hass: HomeAssistant,
        home: "HomeSources",
        room_id: str,
        settings: RoomSettings,
        on_event: Callable[[], None],
    ) -> None:
        self.home, self.settings = home, settings
        self.wind_limit = settings.wind_limit
        self.schedule_poll = Poll("a schedule", self._async_fetch_schedule)
        self._hass, self._id, self._on_event = hass, room_id, on_event
        self._schedule = Schedule(hass, settings.schedule)
        self._occupied_until = 0.0
        self._cancel_linger: CALLBACK_TYPE | None = None
        self._reported: Reading | None = None
        self._situation = self._situation_now()

    @callback
    def async_listen(self) -> CALLBACK_TYPE:
        """Follow the room's sensors, until the result is called."""
        settings = self.settings
        unhurried = {settings.humidity, settings.voc, settings.hvac_power}
        watched = room_entities(settings) - unhurried
        unsubscribe = async_track_state_change_event(self._hass, watched, self._async_changed)

        @callback
        def stop() -> None:
            unsubscribe()
            if self._cancel_linger:
                self._cancel_linger()

        return stop

    @callback
    def reading(self, now: float) -> Reading:
        """All but the devices' fields."""
        reading = self._sensed(self.home.reading(now))
        hall = reading.hall_temperature
        if hall is None:
            hall = mean_of(room.temperature(now) for room in self.neighbours)
        spare = None
        if self.home.has_pv:
            spare = float(self.home.shares.offer(self._id, now, self.home.spare_pv(now)[:1])[0])
        return replace(reading, hall_temperature=hall, spare_pv=spare)

    @callback
    def outlook(self, now: float) -> Table:
        """What the controller plans on."""
        table = self.home.outlook(now, OUTLOOK_STEPS)
        spare = self.home.shares.offer(self._id, now, self.home.spare_pv(now))
        return table.with_columns(
            {"spare_pv": spare, "scheduled": self._schedule.during(table.times)}
        )

    @callback
    def report(self, reading: Reading, plan: Table) -> None:
        """Tell the other rooms how warm this one is, and which spare PV it counts on."""
        self._reported = reading
        self.home.shares.claim(self._id, plan)

    @property
    def neighbours(self) -> list["RoomSources"]:
        return [room for room in self.home.rooms if room is not self]

    def temperature(self, now: float) -> float | None:
        """As last decided on, which leaves out a frozen sensor; before that, the sensor's."""
        if self._reported and now - self._reported.time < HOUR:
            return self._reported.temperature
        return TEMPERATURE.read(self._hass, self.settings.temperature)

    @callback
    def async_check(self, home: Reading | None = None) -> None:
        """Ask for a decision if the situation has changed."""
        before, self._situation = self._situation, self._situation_now(home)
        if self._situation != before:
            self._on_event()

    def _sensed(self, home: Reading) -> Reading:
        settings, contacts = self.settings, self.home.contacts
        reading = room_reading(self._hass, settings, self._hass.states.get, home)
        windows = (*settings.windows, *settings.balcony_doors)
        return replace(
            reading,
            occupied=home.time < self._occupied_until or reading.occupied,
            window_open=any_of(contacts.is_open(window, home.time) for window in windows),
            door_open=any_of(contacts.is_open(door, home.time) for door in settings.doors),
        )

    def _situation_now(self, home: Reading | None = None) -> tuple[object, ...]:
        now = self._sensed(home or self.home.sensed(time.time()))
        comfort = self.settings.comfort
        return (
            (now.occupied, now.scheduled, now.anyone_home, now.away),
            (now.window_open, now.door_open, now.blind_blocked),
            now.raining and now.window_open,
            _above(now.wind_speed, self.wind_limit) or False,
            _above(now.temperature, comfort.frost_temperature),
            _above(now.co2, comfort.co2_max),
            now.occupied and _above(comfort.illuminance_min * _DARK_SHARE, now.illuminance),
        )

    @callback
    def _async_changed(self, event: Event[EventStateChangedData]) -> None:
        entity_id = event.data["entity_id"]
        old, new = event.data["old_state"], event.data["new_state"]
        if entity_id in self.settings.occupancy and old and present(old) and not present(new):
            self._linger(linger_seconds(old))
        if entity_id == self.settings.schedule:
            self.home.async_run(self.schedule_poll, delay=LOADING_SECONDS)
        self.async_check()

    def _linger(self, seconds: float) -> None:
        @callback
        def over(_: datetime) -> None:
            self._occupied_until, self._cancel_linger = 0.0, None
            self.async_check()

        if seconds and (until := time.time() + seconds) > self._occupied_until:
            if self._cancel_linger:
                self._cancel_linger()
            self._occupied_until = until
            self._cancel_linger = async_call_later(self._hass, seconds, over)

    async def _async_fetch_schedule(self) -> None:
        before = self._schedule.week
        await self._schedule.async_fetch()
        if self._schedule.week != before:
            self._on_event()


def _above(value: float | None, limit: float | None) -> bool | None:
    return None if value is None or limit is None else value > limit
