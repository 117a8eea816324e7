"""Cloud, rain and wind. Where a provider has no number, its condition stands in."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from .units import CLOUD_COVERAGE, PRECIPITATION, WIND_SPEED

WET = frozenset({"rainy", "pouring", "lightning-rainy", "snowy", "snowy-rainy", "hail"})
_LIGHT_RAIN_MM_PER_HOUR = 1.0
_GUST_SECONDS = 120
_CLOUD_BY_CONDITION = {
    "sunny": 5.0,
    "clear-night": 5.0,
    "windy": 30.0,
    "partlycloudy": 45.0,
    "windy-variant": 75.0,
    "cloudy": 90.0,
    "lightning": 90.0,
    "fog": 100.0,
} | dict.fromkeys(WET, 100.0)


def cloud_coverage(weather: Mapping[str, Any]) -> float | None:
    stated = CLOUD_COVERAGE.convert(weather.get("cloud_coverage"))
    return _CLOUD_BY_CONDITION.get(weather.get("condition", "")) if stated is None else stated


def precipitation(row: Mapping[str, Any], units: Mapping[str, Any], hours: float) -> float | None:
    """mm/h in a forecast row of this length."""
    amount = PRECIPITATION.convert(row.get("precipitation"), units.get("precipitation_unit"))
    if amount is not None:
        return amount / hours
    return _LIGHT_RAIN_MM_PER_HOUR * (row["condition"] in WET) if row.get("condition") else None


def wind_speed(weather: Mapping[str, Any], units: Mapping[str, Any]) -> float | None:
    """m/s, the gust where there is one."""
    speeds = (
        WIND_SPEED.convert(weather.get(key), units.get("wind_speed_unit"))
        for key in ("wind_speed", "wind_gust_speed")
    )
    return max((speed for speed in speeds if speed is not None), default=None)


class Gusts:
    """The strongest wind of the last minutes, so that no decision can miss a short gust."""

    def __init__(self) -> None:
        self._peaks: deque[tuple[float, float]] = deque()  # time and speed; the speeds fall

    @property
    def strongest(self) -> float | None:
        return self._peaks[0][1] if self._peaks else None

    def note(self, now: float, speed: float | None) -> None:
        peaks = self._peaks
        if speed is not None:
            while peaks and peaks[-1][1] <= speed:
                peaks.pop()
            peaks.append((now, speed))
        while peaks and now - peaks[0][0] > _GUST_SECONDS:
            peaks.popleft()
