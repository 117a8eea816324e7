"""Cloud and rain, from numbers where a provider has them and otherwise from the condition."""

from collections.abc import Mapping
from typing import Any

from .units import CLOUD_COVERAGE, PRECIPITATION

WET = frozenset({"rainy", "pouring", "lightning-rainy", "snowy", "snowy-rainy", "hail"})
_LIGHT_RAIN_MM_PER_HOUR = 1.0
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
