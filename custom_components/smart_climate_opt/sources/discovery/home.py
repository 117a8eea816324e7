"""The home's settings, from the Energy dashboard and the weather entity."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from homeassistant.components.weather.const import WeatherEntityFeature
from homeassistant.const import ATTR_SUPPORTED_FEATURES
from homeassistant.core import HomeAssistant, valid_entity_id
from homeassistant.helpers import entity_registry as er

from ...settings import HomeSettings, PriceSettings
from ..dashboard import async_energy_sources
from ..prices import price_problem
from ..prices.money import scale_of
from ..prices.origin import ORIGINS
from ..readings import mean_of
from ..units import is_live
from .area import is_ours

_NOT_BOUGHT_POWER = re.compile(r"export|feed_in|controlled_load|return|injection|_gas_")


async def async_discover_home(hass: HomeAssistant) -> HomeSettings:
    """Forecasts, meters and people stay unset, so that they follow later changes."""
    sources = await async_energy_sources(hass)
    grids = [source for source in sources if source["type"] == "grid"]
    import_price = _dashboard_price(hass, grids, "")
    if import_price.entity is None and import_price.fixed is None:
        import_price = PriceSettings(entity=_provider_sensor(hass))
    return HomeSettings(
        import_price=import_price,
        export_price=_dashboard_price(hass, grids, "_export"),
        weather=_weather(hass),
        pv_power=_pv_power([source for source in sources if source["type"] == "solar"]),
    )


def _dashboard_price(
    hass: HomeAssistant, grids: Sequence[Mapping[str, Any]], suffix: str
) -> PriceSettings:
    registry = er.async_get(hass)
    for grid in grids:
        entity_id = grid.get(f"entity_energy_price{suffix}")
        if entity_id and not is_ours(registry.async_get(entity_id)):
            settings = PriceSettings(entity=entity_id)
            # The dashboard bills a price without a unit as whole money per kWh.
            unclear = price_problem(hass, settings) == "unknown_unit"
            return replace(settings, unit="kWh") if unclear else settings
    # With one source per tariff, the dashboard does not say when each applies.
    return PriceSettings(fixed=mean_of(grid.get(f"number_energy_price{suffix}") for grid in grids))


def _provider_sensor(hass: HomeAssistant) -> str | None:
    found = [
        ("current" not in entry.unique_id, entry.entity_id)
        for entry in er.async_get(hass).entities.values()
        if entry.platform in ORIGINS
        and not _NOT_BOUGHT_POWER.search(entry.unique_id.lower())
        and (state := hass.states.get(entry.entity_id))
        and scale_of(state)
    ]
    return min(found)[1] if found else None


def _weather(hass: HomeAssistant) -> str | None:
    found = [
        (not is_live(state), not features & WeatherEntityFeature.FORECAST_HOURLY, state.entity_id)
        for state in hass.states.async_all("weather")
        for features in [state.attributes.get(ATTR_SUPPORTED_FEATURES, 0)]
    ]
    return min(found)[2] if found else None


def _pv_power(arrays: Sequence[Mapping[str, Any]]) -> str | None:
    """One of several inverters would pass for the whole roof."""
    rate = arrays[0].get("stat_rate") if len(arrays) == 1 else None
    return rate if rate and valid_entity_id(rate) else None
