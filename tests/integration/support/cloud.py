"""Made-up answers for the clients of the core providers, whose integrations run for real."""

from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta
from unittest.mock import AsyncMock, MagicMock
from zoneinfo import ZoneInfo

from easyenergy import EasyEnergy
from energyzero import EnergyPrices, EnergyZero, EnergyZeroNoDataError, Interval, PriceType
from energyzero.models import TimeRange
from forecast_solar import Estimate, ForecastSolar
from homeassistant.components.application_credentials import (
    ClientCredential,
    async_import_client_credential,
)
from homeassistant.config_entries import ConfigSubentryData
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pynordpool import NordPoolClient
from pytest_homeassistant_custom_component.common import MockConfigEntry

from .sources import price_at

MARKET = ZoneInfo("Europe/Amsterdam")
FEES = 0.15  # between the market price and what a household pays


class Cloud:
    """Publishes a day's prices at 13:00 the day before. Set `trouble` to a coroutine function."""

    def __init__(self, hass, monkeypatch):
        self._hass, self._patch = hass, monkeypatch.setattr
        self.price = price_at
        self.requests = 0
        self.trouble = None

    async def nord_pool(self, areas=("SE3",), currency="SEK"):
        """The price sensor of the last area. Other areas cost twice as much."""

        async def get(_client, _path, params):
            slots = await self._slots(date.fromisoformat(params["date"]), 15)
            entries = [
                {
                    "deliveryStart": start.isoformat(),
                    "deliveryEnd": end.isoformat(),
                    "entryPerArea": {
                        area: self.price(start) * (1000 if area == areas[-1] else 2000)
                        for area in params["deliveryArea"].split(",")
                    },
                }
                for start, end in slots
            ]
            return slots and {
                "deliveryDateCET": params["date"],
                "updatedAt": dt_util.utcnow().isoformat(),
                "multiAreaEntries": entries,
                "blockPriceAggregates": [],
                "areaAverages": [{"areaCode": area, "price": 1.0} for area in areas],
                "areaStates": [{"state": "Final", "areas": areas}],
                "currency": currency,
                "exchangeRate": 1.0,
            }

        self._patch(NordPoolClient, "_get", get)
        await self._set_up("nordpool", data={"areas": list(areas), "currency": currency})
        return self._sensor("nordpool", f"{areas[-1]}-current_price")

    async def energy_zero(self, **options):
        async def prices(_client, start_date, interval, price_type, **_):
            slots = await self._slots(start_date, 15 if interval is Interval.QUARTER else 60)
            if not slots:
                raise EnergyZeroNoDataError

            def of(kind):
                fees = FEES * (kind is PriceType.ALL_IN)
                return EnergyPrices({TimeRange(*s): self.price(s[0]) + fees for s in slots}, 0.2)

            return {k: of(k) for k in price_type} if type(price_type) is tuple else of(price_type)

        self._patch(EnergyZero, "get_electricity_prices", prices)
        self._patch(EnergyZero, "get_gas_prices", AsyncMock(side_effect=EnergyZeroNoDataError))
        entry = await self._set_up("energyzero", options=options)
        return self._sensor("energyzero", f"{entry.entry_id}_today_energy_current_hour_price")

    async def easy_energy(self):
        async def prices(_client, start_date, commodity_type, granularity, **_):
            slots = await self._slots(start_date, 15 if granularity == "quarter" else 60)
            unused = dict.fromkeys(("energyTax", "purchasePrice", "average", "averageInc"), 0.0)
            return [
                {
                    "from": start.isoformat(),
                    "until": end.isoformat(),
                    "price": self.price(start) / 1.21,
                    "priceIncVat": self.price(start),
                    "invoicePrice": self.price(start) + FEES,
                    "unit": "kWh",
                    "granularity": granularity,
                    **unused,
                }
                for start, end in slots
                if commodity_type == "electricity"
            ]

        self._patch(EasyEnergy, "_prices", prices)
        entry = await self._set_up("easyenergy")
        return self._sensor("easyenergy", f"{entry.entry_id}_today_energy_usage_current_hour_price")

    async def tibber(self):
        """The price sensor of the cheaper of two homes, which has a Pulse."""
        homes = [self._tibber_home("Cabin", 2), self._tibber_home("Flat", 1)]
        client = AsyncMock(get_homes=MagicMock(return_value=homes))
        client.data_api.get_all_devices.return_value = {}
        client.data_api.update_devices.return_value = {}
        self._patch("tibber.Tibber", MagicMock(return_value=client))
        await async_setup_component(self._hass, "application_credentials", {})
        await async_import_client_credential(
            self._hass, "tibber", ClientCredential("id", "made-up")
        )
        token = {"access_token": "made-up", "expires_at": 4e9}
        await self._set_up("tibber", data={"auth_implementation": "tibber", "token": token})
        sensor = self._sensor("tibber", "Flat")
        device_id = er.async_get(self._hass).async_get(sensor).device_id
        dr.async_get(self._hass).async_update_device(device_id, name="Tibber Pulse Flat")
        return sensor

    async def forecast_solar(self, wh_period):
        """The config entry's id."""

        async def estimate(_client):
            await self._request()
            return Estimate(wh_period, wh_period, {}, 12, "Europe/Berlin")

        self._patch(ForecastSolar, "estimate", estimate)
        roof = {"declination": 30, "azimuth": 180, "modules_power": 5000}
        plane = ConfigSubentryData(data=roof, subentry_type="plane", title="Roof", unique_id=None)
        data = {"latitude": 52.5, "longitude": 13.4}
        entry = await self._set_up("forecast_solar", version=3, data=data, subentries_data=[plane])
        return entry.entry_id

    def _tibber_home(self, name, factor):
        async def update():
            today = dt_util.now().date()
            for day in (today, today + timedelta(days=1)):
                for start, _ in await self._slots(day, 15):
                    text = dt_util.as_local(start).isoformat(timespec="milliseconds")
                    home.price_total[text] = self.price(start) * factor

        info = {"appNickname": name, "meteringPointData": MagicMock(__getitem__=lambda *_: None)}
        home = MagicMock(
            home_id=name,
            info={"viewer": {"home": info}},
            price_total={},
            price_unit="NOK/kWh",
            currency="NOK",
            has_real_time_consumption=False,
            update_info=AsyncMock(),
            update_info_and_price_info=update,
            current_price_data=lambda: (self.price(dt_util.now()) * factor, None, None),
            current_attributes=lambda: defaultdict(float),
            **dict.fromkeys(("month_cost", "month_cons", "peak_hour", "peak_hour_time")),
            **dict.fromkeys(("hourly_consumption_data", "hourly_production_data")),
        )
        home.name = name
        return home

    async def _request(self):
        self.requests += 1
        if self.trouble:
            await self.trouble()

    async def _slots(self, day, minutes):
        await self._request()
        if dt_util.now() < datetime.combine(day - timedelta(days=1), time(13), MARKET):
            return []
        start, end = (
            datetime.combine(day + timedelta(days=days), time(), MARKET).astimezone(UTC)
            for days in (0, 1)
        )
        step = timedelta(minutes=minutes)
        return [(start + i * step, start + (i + 1) * step) for i in range((end - start) // step)]

    async def _set_up(self, domain, **fields):
        self.entry = MockConfigEntry(domain=domain, **fields)
        self.entry.add_to_hass(self._hass)
        assert await self._hass.config_entries.async_setup(self.entry.entry_id)
        return self.entry

    def _sensor(self, domain, unique_id):
        return er.async_get(self._hass).async_get_entity_id("sensor", domain, unique_id)
