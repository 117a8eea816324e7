"""The thermostat's own thermometer as a stand-in, and smooth changes from one source to another."""

import math
from dataclasses import dataclass

from ..clock import DAY, HOUR

_MEMORY_SECONDS = 3 * DAY
_FADE_SECONDS = 6 * HOUR
_UNKNOWN_BAND = 2.0  # K; a valve's thermometer sits on the radiator
_LEAST_BAND = 0.3
_SAME_K = 0.06  # thermostats round what they show to a tenth
HANDOVER_SECONDS = HOUR


@dataclass(frozen=True, kw_only=True)
class Offset:
    """The room's sensor minus the thermostat's thermometer, in K."""

    last: float = 0.0
    last_at: float = 0.0
    mean: float = 0.0
    variance: float = 0.0
    seconds: float = 0.0  # of comparison behind the mean

    def compared(self, difference: float, now: float) -> "Offset":
        """Call this only with a fresh reading, so that a frozen sensor teaches nothing."""
        step = min(max(now - self.last_at, 1.0), HOUR)
        seconds = min(self.seconds + step, _MEMORY_SECONDS)
        share, surprise = step / seconds, difference - self.mean
        return Offset(
            last=difference,
            last_at=now,
            mean=self.mean + share * surprise,
            variance=(1 - share) * (self.variance + share * surprise**2),
            seconds=seconds,
        )

    def at(self, now: float) -> float:
        """The last difference, fading into the usual one."""
        fade = math.exp(-max(now - self.last_at, 0) / _FADE_SECONDS)
        return self.mean + (self.last - self.mean) * fade

    @property
    def band(self) -> float:
        """The 90 % error of thermometer plus offset; cautious until a day has been compared."""
        known = min(self.seconds / DAY, 1)
        measured = max(1.645 * math.sqrt(abs(self.variance)), _LEAST_BAND)
        return known * measured + (1 - known) * max(measured, _UNKNOWN_BAND)

    def is_echo(self, thermometer: float, last_reading: float) -> bool:
        """Whether the thermostat only repeats the room's sensor, and so has stopped with it."""
        differences = (self.mean, math.sqrt(abs(self.variance)), thermometer - last_reading)
        return self.seconds > 0 and max(map(abs, differences)) < _SAME_K


@dataclass(frozen=True)
class Handover:
    """The step between two sources, spread over the hour after the change."""

    step: float = 0.0
    began_at: float = 0.0

    def at(self, now: float) -> float:
        return self.step * min(max(1 - (now - self.began_at) / HANDOVER_SECONDS, 0), 1)
