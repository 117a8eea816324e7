"""Telling a frozen sensor from a quiet one.

A steady value proves nothing by itself. It counts against a sensor when a witness, the estimate
from everything else, has moved away from it and stays away, or when the silence is very long.
"""

from dataclasses import dataclass, replace

from ..clock import DAY, HOUR
from .channels import Quantity, resting_below

_DISAGREEMENT = {Quantity.TEMPERATURE: 2.0, Quantity.HUMIDITY: 10.0, Quantity.CO2: 300.0}
_SILENT_SECONDS = 2.5 * HOUR  # battery sensors report about hourly, and may miss a report
_REPEATING_SECONDS = 6 * HOUR  # an integration may go on reporting a value from its cache
_REPEATING_FACTOR = 1.5
_DOUBT_SECONDS = 0.75 * HOUR  # a valve's thermometer warms up well before the room does
_UNWITNESSED_SECONDS = {Quantity.TEMPERATURE: 12 * HOUR}
_LONGEST_SILENCE = 72 * HOUR
_BLIP_SECONDS = 0.5 * HOUR
_ZERO_GLITCH_K = 5.0


@dataclass(frozen=True, kw_only=True)
class Watch:
    """What is known of one sensor's life."""

    value: float | None = None  # the last plausible one
    changed_at: float = 0.0
    seen_at: float = 0.0  # when it last had a value
    doubted_since: float | None = None
    frozen: bool = False  # until its value changes

    def is_glitch(self, value: float, quantity: Quantity) -> bool:
        """Many thermometers report exactly 0 when they restart."""
        far = self.value is not None and abs(self.value) > _ZERO_GLITCH_K
        return quantity is Quantity.TEMPERATURE and value == 0 and far

    def shown(self, value: float, now: float) -> "Watch":
        """After the sensor has shown `value`."""
        back = now - self.seen_at > _BLIP_SECONDS and not self.frozen
        if value != self.value or back:
            return Watch(value=value, changed_at=now, seen_at=now)
        return replace(self, seen_at=now)

    def is_suspect(self, reported_at: float, now: float) -> bool:
        """Whether it is worth asking a witness."""
        silent = now - max(reported_at, self.changed_at) >= _SILENT_SECONDS
        return silent or now - self.changed_at >= _REPEATING_SECONDS

    def judged(
        self, quantity: Quantity, reported_at: float, now: float, witness: float | None
    ) -> "Watch":
        """After a suspect sensor has been compared with its witness, if it has one."""
        silence = now - max(reported_at, self.changed_at)
        if self.value is None:
            return self
        if witness is None:
            resting = self.value <= resting_below(quantity)
            patience = _LONGEST_SILENCE if resting else _UNWITNESSED_SECONDS.get(quantity, DAY)
            return replace(self, frozen=silence >= patience)
        allowed = _DISAGREEMENT[quantity] * (1 if silence >= _SILENT_SECONDS else _REPEATING_FACTOR)
        if abs(witness - self.value) < allowed:
            return replace(self, doubted_since=None, frozen=silence >= _LONGEST_SILENCE)
        since = now if self.doubted_since is None else self.doubted_since
        return replace(self, doubted_since=since, frozen=now - since >= _DOUBT_SECONDS)

    def heard(self, reported_at: float) -> "Watch":
        """A sensor given up for its silence alone is back with its next report."""
        if self.frozen and self.doubted_since is None and reported_at > self.seen_at:
            return replace(self, frozen=False, changed_at=reported_at)
        return self
