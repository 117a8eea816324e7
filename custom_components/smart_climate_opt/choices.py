"""What the user has set on a room's entities, as opposed to in its form."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from .devices import Control
from .engine.smart_climate_engine.arrays import Bools, Floats
from .engine.smart_climate_engine.clock import DAY, between_hours, hour_of_day, local_seconds
from .engine.smart_climate_engine.errors import InputError
from .engine.smart_climate_engine.room.comfort import wanted_at
from .engine.smart_climate_engine.room.spec import Comfort, Preference, Weights

_NARROWEST = 2.0  # K, so that heating and cooling do not take turns


@dataclass(frozen=True)
class Band:
    low: float
    high: float

    def __post_init__(self) -> None:
        if self.low > self.high:
            raise InputError("a band's lower edge is above its upper one")

    @classmethod
    def of(cls, comfort: Comfort) -> "Band":
        return cls(comfort.temperature_min, comfort.temperature_max)

    def with_target(self, temperature: float, *, cooling: bool) -> "Band":
        """Move the edge that the room is held at, and the other only as far as it has to."""
        if cooling:
            return Band(min(temperature - _NARROWEST, self.low), temperature)
        return Band(temperature, max(temperature + _NARROWEST, self.high))


@dataclass(frozen=True, kw_only=True)
class Choices:
    comfort_off: bool = False
    controls: frozenset[Control] = frozenset()  # a copy, for when the devices' store is damaged
    weights: Weights = field(default_factory=Weights)
    band: Band
    band_in_form: Band  # tells when the form has been given another one
    preferences_in_form: tuple[Preference, ...] = ()
    exception: Band | None = None  # replaces the preferences that applied when it was set
    exception_until: float | None = None  # None if those apply all day

    @classmethod
    def for_form(cls, comfort: Comfort, stored: "Choices | None") -> "Choices":
        """The stored choices, except that what has been changed in the form takes over."""
        band = Band.of(comfort)
        choices = stored or cls(band=band, band_in_form=band)
        if choices.band_in_form != band:
            choices = replace(choices, band=band, band_in_form=band, exception=None)
        if choices.preferences_in_form != comfort.preferences:
            choices = replace(choices, preferences_in_form=comfort.preferences, exception=None)
        return choices

    def with_band(self, band: Band, comfort: Comfort, now: float, time_zone: str) -> "Choices":
        """Change the room's own band or, while preferences apply, replace those until they end."""
        minutes = now // 60 * 60 + np.arange(0, DAY, 60.0)
        applying = _applying(comfort, minutes, time_zone)
        if not applying[:, 0].any():
            return replace(self, band=band, exception=None)
        changes = minutes[(applying != applying[:, :1]).any(axis=0)]
        until = float(changes[0]) if len(changes) else None
        return replace(self, exception=band, exception_until=until)

    def comfort(self, comfort: Comfort, now: float, time_zone: str) -> Comfort:
        """The form's comfort with these choices applied."""
        wishes = comfort.preferences
        if (band := self.exception) and now < (self.exception_until or math.inf):
            applying = _applying(comfort, np.array([now]), time_zone)[:, 0]
            wishes = tuple(
                replace(wish, temperature_min=band.low, temperature_max=band.high) if on else wish
                for wish, on in zip(wishes, applying, strict=True)
            )
        return replace(
            comfort,
            temperature_min=self.band.low,
            temperature_max=self.band.high,
            preferences=wishes,
        )


def band_at(comfort: Comfort, now: float, time_zone: str) -> Band:
    """The band that the room's people want at this time, whether they are in or not."""
    if not comfort.preferences:
        return Band.of(comfort)
    wanted = wanted_at(comfort, hour_of_day(local_seconds(now, time_zone)))
    return Band(float(wanted.temperature_min[0]), float(wanted.temperature_max[0]))


def _applying(comfort: Comfort, times: Floats, time_zone: str) -> Bools:
    """A row for each preference and a column for each time."""
    hours = hour_of_day(local_seconds(times, time_zone))
    rows = [between_hours(hours, wish.from_hour, wish.to_hour) for wish in comfort.preferences]
    return np.array(rows, dtype=bool).reshape(-1, len(times))
