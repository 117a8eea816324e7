"""When people are in a room, or are meant to be."""

from collections.abc import Mapping, Sequence
from datetime import time
from typing import Any

import numpy as np
from homeassistant.const import ATTR_DEVICE_CLASS
from homeassistant.core import HomeAssistant, State, split_entity_id

from ..engine.smart_climate_engine.arrays import Floats
from ..engine.smart_climate_engine.clock import DAY, HOUR, STEP, WEEKDAYS, local_seconds, weekday
from .polling import async_ask
from .units import flag, state_of

# A motion sensor loses someone who sits still. A presence sensor does not.
_LINGER_SECONDS = {"motion": 10 * 60, "presence": 0}
_USUAL_LINGER_SECONDS = 5 * 60


def linger_seconds(sensor: State) -> float:
    """How long a room still counts as occupied after this sensor has stopped saying so."""
    if split_entity_id(sensor.entity_id)[0] != "binary_sensor":
        return 0
    return _LINGER_SECONDS.get(sensor.attributes.get(ATTR_DEVICE_CLASS, ""), _USUAL_LINGER_SECONDS)


class Schedule:
    """A schedule helper's week, which only an action tells."""

    def __init__(self, hass: HomeAssistant, entity_id: str | None) -> None:
        self._hass, self._entity_id = hass, entity_id
        self.week: Mapping[str, Sequence[Mapping[str, Any]]] | None = None

    async def async_fetch(self) -> None:
        state = state_of(self._hass, self._entity_id)
        if state and state.domain == "schedule" and flag(state) is not None:
            answer = await async_ask(self._hass, "schedule.get_schedule", entity_id=state.entity_id)
            self.week = answer[state.entity_id]

    def during(self, times: Floats) -> Floats:
        """1 for each quarter hour from these times that a block touches; NaN without a schedule."""
        if self.week is None:
            return np.full(len(times), np.nan)
        local = local_seconds(times, self._hass.config.time_zone)
        day, second = weekday(local), local % DAY
        scheduled = np.zeros(len(times), dtype=bool)
        for index, name in enumerate(WEEKDAYS):
            for block in self.week.get(name, ()):
                begun = second + STEP > _seconds(block["from"])
                scheduled |= (day == index) & begun & (second < _seconds(block["to"]))
        return scheduled.astype(np.float64)


def _seconds(moment: time) -> int:
    return moment.hour * HOUR + moment.minute * 60 + moment.second
