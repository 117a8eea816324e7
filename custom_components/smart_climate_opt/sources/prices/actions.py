"""The core integrations that give their prices only through an action."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from ...engine.smart_climate_engine.clock import HOUR
from ..polling import async_ask
from .rows import Row, parse_rows

MARKET_ZONE = ZoneInfo("Europe/Amsterdam")  # all four trade by Central European days
NORD_POOL_AREA = re.compile(r"(?:^|-)([A-Z]+\d?)-")  # in a core sensor's unique id
_PUBLISHED_FROM = time(12, 50)
_RETRY_SECONDS = 25 * 60


@dataclass(frozen=True, kw_only=True)
class Request:
    hass: HomeAssistant
    sensor: er.RegistryEntry
    export: bool
    all_in: bool  # what the household pays, where the provider also has the bare market price


@dataclass(frozen=True, kw_only=True)
class Provider:
    ask: Callable[[Request, date], Awaitable[list[Any]]]
    scale: float = 1.0
    has_vat: bool = True


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), MARKET_ZONE)


async def _nord_pool(request: Request, day: date) -> list[Any]:
    area = NORD_POOL_AREA.findall(request.sensor.unique_id)[0]
    answer = await async_ask(
        request.hass,
        "nordpool.get_prices_for_date",
        config_entry=request.sensor.config_entry_id,
        date=day,
        areas=[area],
    )
    return list(answer[area])


async def _tibber(request: Request, day: date) -> list[Any]:
    start, end = _midnight(day).isoformat(), _midnight(day + timedelta(days=1)).isoformat()
    homes = (await async_ask(request.hass, "tibber.get_prices", start=start, end=end))["prices"]
    if len(homes) == 1:
        return list(*homes.values())
    device = dr.async_get(request.hass).async_get(request.sensor.device_id or "")
    # The answer names a home by its nickname, or None. A Pulse puts its model before the device's.
    name = f" {device and device.name}"
    nicknames = [nickname for nickname in homes if nickname and name.endswith(f" {nickname}")]
    return list(homes[max(nicknames, key=len, default=None)])


async def _energy_zero(request: Request, day: date) -> list[Any]:
    entry = request.hass.config_entries.async_get_entry(request.sensor.config_entry_id or "")
    quarters = entry and entry.options.get("electricity_price_interval") == "quarter_hourly"
    answer = await async_ask(
        request.hass,
        "energyzero.get_energy_prices",
        config_entry=request.sensor.config_entry_id,
        incl_vat=True,
        price_type="all_in" if request.all_in else "market",
        interval="quarter" if quarters else "hour",
        start=day.isoformat(),
        end=day.isoformat(),
    )
    return list(answer["prices"])


async def _easy_energy(request: Request, day: date) -> list[Any]:
    usage = {"incl_vat": True, "price_type": "invoice" if request.all_in else "market"}
    answer = await async_ask(
        request.hass,
        f"easyenergy.get_energy_{'return' if request.export else 'usage'}_prices",
        config_entry=request.sensor.config_entry_id,
        granularity="quarter",
        start=day.isoformat(),
        end=day.isoformat(),
        **({} if request.export else usage),
    )
    return list(answer["prices"])


PROVIDERS = {
    "nordpool": Provider(ask=_nord_pool, scale=0.001, has_vat=False),
    "tibber": Provider(ask=_tibber),
    "energyzero": Provider(ask=_energy_zero),
    "easyenergy": Provider(ask=_easy_energy),
}


class DayFetcher:
    """Asks for each market day until it has all of it, since every call may go to the cloud."""

    def __init__(self, provider: Provider, request: Request) -> None:
        self._provider, self._request = provider, request
        self._next_try: dict[date, float] = {}

    def due(self, now: float) -> list[date]:
        """Today, and tomorrow once it may have been published."""
        market = datetime.fromtimestamp(now, MARKET_ZONE)
        ahead = (0, 1) if market.time() >= _PUBLISHED_FROM else (0,)
        days = [market.date() + timedelta(days=count) for count in ahead]
        self._next_try = {day: self._next_try.get(day, 0.0) for day in days}
        return [day for day in days if now >= self._next_try[day]]

    def retry_now(self) -> None:
        """Cut the pauses short, for a provider that has just come back."""
        self._next_try = {day: at for day, at in self._next_try.items() if at == float("inf")}

    async def async_rows(self, day: date, now: float) -> list[Row]:
        self._next_try[day] = now + _RETRY_SECONDS
        rows = parse_rows(await self._provider.ask(self._request, day))
        last_hour = _midnight(day + timedelta(days=1)).timestamp() - HOUR
        if any(row.start >= last_hour and row.price is not None for row in rows):
            self._next_try[day] = float("inf")
        return rows
