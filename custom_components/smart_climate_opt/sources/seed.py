"""A new room's log from the recorder, so that it has something to learn from at once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil

import numpy as np
from homeassistant.core import HomeAssistant, State, split_entity_id
from homeassistant.helpers.recorder import get_instance

from ..engine.smart_climate_engine.clock import DAY, HOUR, STEP
from ..engine.smart_climate_engine.home.spans import NO_ROWS, layered
from ..engine.smart_climate_engine.home.weather import between_points
from ..engine.smart_climate_engine.room.log import INSTANT, log_of
from ..engine.smart_climate_engine.room.reading import Reading
from ..engine.smart_climate_engine.room.spec import HeatSource
from ..engine.smart_climate_engine.table import Table
from ..settings import HomeSettings, RoomSettings
from .history import Timeline, mean_timelines, recorded_days, timelines
from .occupancy import linger_seconds
from .readings import (
    home_entities,
    home_reading,
    mean_of,
    present,
    room_entities,
    room_reading,
)
from .room import RoomSources
from .units import TEMPERATURE

DevicesAt = Callable[[Mapping[str, State], Reading], Reading]

_STATISTICS_DAYS = 60
_SAMPLE_SECONDS = 300
_MAX_NEIGHBOURS = 6  # stand for the rest of the home, so that the work stays linear in rooms


async def async_seed_log(
    hass: HomeAssistant,
    room: RoomSources,
    heat_sources: Sequence[HeatSource],
    devices_at: DevicesAt,
    now: float,
) -> Table:
    """The log up to now; empty without a recorder.

    `devices_at` adds the devices to a reading, from recorded states. It runs outside the loop.
    """
    if not (days := recorded_days(hass, now)):
        return NO_ROWS
    neighbours = [other.settings.temperature for other in room.neighbours]
    replay = _Replay(
        hass=hass,
        home=room.home.settings,
        room=room.settings,
        people=room.home.people,
        neighbours=[sensor for sensor in neighbours if sensor][:_MAX_NEIGHBOURS],
        heat_sources=heat_sources,
        devices_at=devices_at,
    )
    run, end = get_instance(hass).async_add_executor_job, days[-1][1]
    parts = [await run(replay.from_states, *day) for day in days]
    start = end // HOUR * HOUR - _STATISTICS_DAYS * DAY
    older = await run(replay.from_statistics, start, days[0][0])
    log = await run(_joined, start, end, [*parts, older])
    return log.with_columns(room.home.known_prices(log.start - STEP, len(log))) if len(log) else log


def _joined(start: int, end: int, parts: Sequence[Table]) -> Table:
    """One log, from the first row in which the room itself has a value."""
    log = layered(start, (end - start) // STEP + 1, *parts)
    own = ("temperature", "humidity", "co2", "illuminance", "occupied", "device_temperature")
    filled = np.flatnonzero(~np.isnan([log[name] for name in own]).all(axis=0))
    return log.tail(len(log) - int(filled[0])) if len(filled) else NO_ROWS


@dataclass(frozen=True, kw_only=True)
class _Replay:
    hass: HomeAssistant
    home: HomeSettings
    room: RoomSettings
    people: Sequence[str]
    neighbours: Sequence[str]
    heat_sources: Sequence[HeatSource]
    devices_at: DevicesAt

    @property
    def _sensors(self) -> set[str]:
        return home_entities(self.home) | room_entities(self.room) | set(self.neighbours)

    def from_states(self, start: int, end: int) -> Table:
        devices = (*self.room.thermostats, *self.room.lights, *self.room.covers)
        # A little past the end, as the last row holds the values at that very moment.
        found = timelines(self.hass, self._sensors | {*devices, *self.people}, start, end + 1)
        for entity_id in found.keys() & set(self.room.occupancy):
            found[entity_id] = list(_lingering(found[entity_id]))
        changes = {
            ceil(time / 60) * 60
            for entity_id, timeline in found.items()
            for time, _ in timeline
            if split_entity_id(entity_id)[0] != "sensor" and start < time < end
        }
        times = sorted(changes.union(range(start, end + 1, _SAMPLE_SECONDS)))
        readings = (
            self.devices_at(states, self._reading(states, time))
            for time, states in _states_at(found, times)
        )
        return log_of(readings, self.heat_sources) if any(found.values()) else NO_ROWS

    def from_statistics(self, start: int, end: int) -> Table:
        """Thermostats have no statistics, so only a power meter can tell what the heating did."""
        found = mean_timelines(self.hass, self._sensors, start, end, "hour")
        if not found or (self.room.thermostats and self.room.hvac_power not in found):
            return NO_ROWS
        moments = _states_at(found, range(start, end + HOUR, HOUR))
        log = log_of((self._reading(states, time) for time, states in moments), self.heat_sources)
        # An hour's mean belongs at its middle. The log has it in the row at the hour's start.
        on_the_hour = log.times % HOUR == 0
        curve = partial(between_points, log.times[on_the_hour] + HOUR / 2, targets=log.times)
        heating_known = ~np.isnan(log["hvac_power"]) | (not self.room.thermostats)
        return log.with_columns(
            {
                name: np.where(
                    heating_known & ~np.isnan(log[name]), curve(log[name][on_the_hour]), np.nan
                )
                for name in INSTANT
            }
        )

    def _reading(self, states: Mapping[str, State], time: float) -> Reading:
        home = home_reading(self.hass, self.home, self.people, states.get, time)
        reading = room_reading(self.hass, self.room, states.get, home)
        if reading.hall_temperature is not None:
            return reading
        others = (TEMPERATURE.of(self.hass, states.get(sensor)) for sensor in self.neighbours)
        return replace(reading, hall_temperature=mean_of(others))


def _states_at(
    found: Mapping[str, Timeline], times: Sequence[int]
) -> Iterator[tuple[int, Mapping[str, State]]]:
    """The states that hold at each of the rising times, in one mapping that is reused."""
    changes = [(time, key, state) for key, timeline in found.items() for time, state in timeline]
    changes.sort(key=lambda change: change[0])
    states: dict[str, State] = {}
    applied = 0
    for time in times:
        while applied < len(changes) and changes[applied][0] <= time:
            _, entity_id, state = changes[applied]
            if state is None:
                states.pop(entity_id, None)
            else:
                states[entity_id] = state
            applied += 1
        yield time, states


def _lingering(timeline: Timeline) -> Iterator[tuple[float, State | None]]:
    """An occupancy sensor's timeline as the room would have seen it live."""
    until, seen = 0.0, None
    for index, (time, state) in enumerate(timeline):
        if present(state):
            until, seen = 0.0, state
        elif seen:
            until, seen = time + linger_seconds(seen), None
        if time >= until or index + 1 == len(timeline) or timeline[index + 1][0] > until:
            yield max(time, until), state
