"""The recorder's past states, read a day at a time so that no query is large."""

import time
from collections.abc import Callable, Collection, Iterator
from typing import Literal

import numpy as np
from homeassistant.components.recorder import history, statistics
from homeassistant.core import HomeAssistant, State, split_entity_id
from homeassistant.helpers.recorder import get_instance
from homeassistant.util import dt as dt_util

from ..engine.smart_climate_engine.clock import DAY, STEP, STEPS_PER_DAY, floor_step
from ..engine.smart_climate_engine.home.spans import NO_ROWS, mean_per_step
from ..engine.smart_climate_engine.table import Table

Timeline = list[tuple[float, State | None]]  # each state holds until the next; None is a gap

_MAX_DAYS = 21
_MAX_STATES_PER_DAY = 10_000


def recorded_days(hass: HomeAssistant, now: float) -> list[tuple[int, int]]:
    """The start and end of each day for which states are kept; none without a recorder."""
    if "recorder" not in hass.config.components:
        return []
    end, days = floor_step(now), min(get_instance(hass).keep_days, _MAX_DAYS)
    return [(start, start + DAY) for start in range(end - days * DAY, end, DAY)]


def timelines(
    hass: HomeAssistant, entity_ids: Collection[str], start: float, end: float
) -> dict[str, Timeline]:
    """Blocks. A sensor's 5-minute means stand in for its states, which can come every second."""
    sensors = {entity_id for entity_id in entity_ids if split_entity_id(entity_id)[0] == "sensor"}
    found = mean_timelines(hass, sensors, start, end, "5minute")
    period = dt_util.utc_from_timestamp(start), dt_util.utc_from_timestamp(end)
    for entity_id in sensors - found.keys():
        changes = history.state_changes_during_period(
            hass, *period, entity_id, limit=_MAX_STATES_PER_DAY
        ).get(entity_id, [])
        found[entity_id] = [(state.last_updated_timestamp, state) for state in changes]
        if len(changes) >= _MAX_STATES_PER_DAY:
            found[entity_id].append((changes[-1].last_updated_timestamp + 1, None))
    if others := [entity_id for entity_id in entity_ids if entity_id not in sensors]:
        rows = history.get_significant_states(hass, *period, others, significant_changes_only=False)
        for entity_id, states in rows.items():
            found[entity_id] = [
                (state.last_updated_timestamp, state)
                for state in states
                if isinstance(state, State)
            ]
    return found


def mean_timelines(
    hass: HomeAssistant,
    entity_ids: Collection[str],
    start: float,
    end: float,
    period: Literal["5minute", "hour"],
) -> dict[str, Timeline]:
    """Blocks. Statistics as if they were states, for the sensors that have any."""
    # Statistics come in the unit that the live state has.
    live = {state.entity_id: state for e in entity_ids if (state := hass.states.get(e))}
    if not live:
        return {}
    first, last = dt_util.utc_from_timestamp(start), dt_util.utc_from_timestamp(end)
    rows = statistics.statistics_during_period(hass, first, last, set(live), period, None, {"mean"})
    found = {entity_id: list(_as_states(live[entity_id], rows[entity_id])) for entity_id in rows}
    return {entity_id: timeline for entity_id, timeline in found.items() if timeline}


def _as_states(
    live: State, rows: list[statistics.StatisticsRow]
) -> Iterator[tuple[float, State | None]]:
    for row in rows:
        if (mean := row.get("mean")) is not None:
            yield row["start"], State(live.entity_id, str(mean), live.attributes)
            yield row["end"], None


def timeline_means(
    timeline: Timeline, value_of: Callable[[State], float | None], start: int, rows: int
) -> np.ndarray:
    """A timeline's mean by quarter hour."""
    starts = np.array([since for since, _ in timeline], dtype=np.float64)
    values = np.array([state and value_of(state) for _, state in timeline], dtype=np.float64)
    ends = np.r_[starts[1:], start + rows * STEP][: len(starts)]
    return mean_per_step(starts, ends, values, start, rows)


async def async_recorded_means(
    hass: HomeAssistant, entity_id: str, value_of: Callable[[State], float | None], name: str
) -> Table:
    """An entity's recorded values by quarter hour, in the column `name`."""

    def read(start: int, end: int) -> np.ndarray:
        timeline = timelines(hass, [entity_id], start, end).get(entity_id, [])
        return timeline_means(timeline, value_of, start, STEPS_PER_DAY)

    days = recorded_days(hass, time.time())
    parts = [await get_instance(hass).async_add_executor_job(read, *day) for day in days]
    return Table(days[0][0], STEP, {name: np.concatenate(parts)}) if days else NO_ROWS
