"""A timer that can be moved."""

from collections.abc import Callable
from datetime import datetime

from homeassistant.core import CALLBACK_TYPE, HassJob, HomeAssistant, callback
from homeassistant.helpers.event import async_track_point_in_utc_time
from homeassistant.util import dt as dt_util


class Alarm:
    def __init__(self, hass: HomeAssistant, action: Callable[[], None]) -> None:
        self._hass, self._action = hass, action
        self._time: float | None = None
        self._cancel: CALLBACK_TYPE | None = None

    def set(self, time: float | None) -> None:
        """Ring at this time instead of the earlier one; None is never."""
        if time == self._time:
            return
        if self._cancel:
            self._cancel()
        self._time, self._cancel = time, None
        if time is not None:
            # A datetime rounds to microseconds, and must not ring before `time`.
            moment = dt_util.utc_from_timestamp(time + 1e-3)
            job = HassJob(self._ring, cancel_on_shutdown=True)
            self._cancel = async_track_point_in_utc_time(self._hass, job, moment)

    @callback
    def _ring(self, _now: datetime) -> None:
        self._time = self._cancel = None
        self._action()
