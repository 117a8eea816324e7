"""Providers that keep their prices in attributes, in the shapes that they use."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from homeassistant.helpers import entity_registry as er

from custom_components.smart_climate_opt.settings import PriceSettings
from custom_components.smart_climate_opt.sources.prices import price_problem
from tests.integration.support.sources import local, now, price_at, provider_entry, register, slots

BOTH_DAYS = (0, 1)


def rows(make, days=BOTH_DAYS, minutes=60):
    return [make(start, end, price_at(start)) for day in days for start, end in slots(day, minutes)]


def custom_nord_pool(home, vat="025"):
    entry = provider_entry(home.hass, "nordpool")
    sensor = register(home.hass, entry, f"nordpool_kwh_se3_sek_3_10_{vat}", "sensor.nordpool")
    today, tomorrow = (
        rows(lambda s, e, p: {"start": s, "end": e, "value": p * 100}, [day], 15)
        for day in BOTH_DAYS
    )
    units = {"unit_of_measurement": "Öre/kWh", "unit": "kWh", "currency": "SEK"}
    return home.set(sensor, 20, raw_today=today, raw_tomorrow=tomorrow, today=[1, 2], **units)


def entso_e(home):
    entry = provider_entry(home.hass, "entsoe", VAT_value=0.21)
    current = register(home.hass, entry, "entsoe.current_price", "sensor.current")
    average = register(home.hass, entry, "entsoe.avg_price", "sensor.average")

    def row(start, _, price):
        return {"time": str(start), "price": price * 1000}

    lists = {"prices": rows(row, (-1, 0, 1)), "prices_today": rows(row, [0])}
    home.set(average, 999, unit_of_measurement="€/MWh", **lists)
    return home.set(current, 200, unit_of_measurement="€/MWh")


def octopus(home):
    entry = provider_entry(home.hass, "octopus_energy")
    for meter, factor in (("S1_100_export", 0.5), ("S1_100", 1)):
        for name, day in (("current", 0), ("next", 1)):
            unique_id = f"octopus_energy_electricity_{meter}_{name}_day_rates"
            event = register(home.hass, entry, unique_id, f"event.{unique_id.lower()}")
            rates = rows(
                lambda s, e, p, f=factor: {"start": s, "end": e, "value_inc_vat": p * f}, [day], 30
            )
            home.set(event, "2027-01-12T00:00:00+00:00", rates=rates)
    sensor = register(
        home.hass, entry, "octopus_energy_electricity_S1_100_current_rate", "sensor.r"
    )
    return home.set(sensor, 0.2, unit_of_measurement="GBP/kWh")


def epex_spot(home):
    entry = provider_entry(home.hass, "epex_spot")
    sensors = {"Market Price": "price_per_kwh", "Total Price": "price_per_kwh", "Rank": "rank"}
    for name, key in sensors.items():
        sensor = register(home.hass, entry, f"awattar de {name}", f"sensor.{name[:4].lower()}")
        less = 0.05 * (name == "Market Price")
        data = [
            {"start_time": s.isoformat(), "end_time": e.isoformat(), key: price - less}
            for s, e, price in rows(lambda *row: row)
        ]
        home.set(sensor, 1, data=data)
    return "sensor.rank"


def energi_data_service(home):
    entry = provider_entry(home.hass, "energidataservice", vat=True)
    today, tomorrow = (rows(lambda s, _, p: {"hour": s, "price": p * 100}, [d]) for d in BOTH_DAYS)
    guesses = rows(lambda start, *_: {"hour": start, "price": 77}, (1, 2))
    lists = {"raw_today": today, "raw_tomorrow": tomorrow, "forecast": guesses}
    sensor = register(home.hass, entry, "eds", "sensor.eds")
    return home.set(sensor, 20, unit_of_measurement="DKK/kWh", use_cent=True, **lists)


@pytest.mark.parametrize(
    "provider", [custom_nord_pool, entso_e, octopus, epex_spot, energi_data_service]
)
async def test_any_sensor_of_a_provider_gives_its_prices_with_vat_once(home, sources, provider):
    sensor = provider(home)
    await sources.start_with_price(sensor, vat_percent=25)

    assert price_problem(home.hass, PriceSettings(entity=sensor)) is None
    for moment in (local(10), local(23, 45), local(0, days=1), local(23, 45, days=1)):
        assert sources.price(moment) == pytest.approx(price_at(moment))
        assert not sources.price(moment, "price_estimated")
    assert sources.price(local(0, days=2), "price_estimated")


async def test_vat_is_added_where_the_provider_has_none(home, sources):
    epex_spot(home)
    await sources.start(
        import_price=PriceSettings(entity=custom_nord_pool(home, vat="0"), vat_percent=25),
        export_price=PriceSettings(entity="sensor.mark", vat_percent=20),
    )

    assert sources.price(local(12)) == pytest.approx(0.22 * 1.25)
    assert sources.price(local(12), "export_price") == pytest.approx(0.17 * 1.2)


async def test_an_export_meter_keeps_its_own_rates(home, sources):
    octopus(home)
    await sources.start_with_price("event.octopus_energy_electricity_s1_100_export_next_day_rates")

    assert sources.price(local(12)) == pytest.approx(0.11)


async def test_an_export_meter_without_its_lists_does_not_earn_the_import_rates(home, sources):
    octopus(home)
    registry, meter = er.async_get(home.hass), "octopus_energy_electricity_S1_100_export"
    for day in ("current", "next"):
        registry.async_remove(f"event.{meter.lower()}_{day}_day_rates")
    (entry,) = home.hass.config_entries.async_entries("octopus_energy")
    sensor = register(home.hass, entry, f"{meter}_current_rate", "sensor.export")
    await sources.start_with_price(home.set(sensor, 0.05, unit_of_measurement="GBP/kWh"))

    assert sources.price(local(10)) == 0.05


async def test_a_providers_prediction_is_used_and_marked(home, sources):
    await sources.start_with_price(energi_data_service(home))

    assert sources.price(local(5, days=2)) == pytest.approx(0.77)
    assert sources.price(local(5, days=2), "price_estimated")


@pytest.mark.parametrize(("channel", "factor"), [("general", 1), ("feed_in", 0.5)])
async def test_amber_joins_the_present_price_and_its_channels_forecast(
    home, sources, channel, factor
):
    entry, second = provider_entry(home.hass, "amberelectric"), timedelta(seconds=1)
    for name, share in (("general", 1), ("feed_in", 0.5)):
        forecasts = [
            {
                "start_time": (s + second).isoformat(),
                "end_time": e.isoformat(),
                "per_kwh": p * share,
            }
            for s, e, p in rows(lambda *row: row, [0], 30)[21:]
        ]
        forecast = register(home.hass, entry, f"site-forecasts-{name}", f"sensor.{name}_forecast")
        current = register(home.hass, entry, f"site-current-{name}", f"sensor.{name}_price")
        home.set(forecast, 9, unit_of_measurement="$/kWh", forecasts=forecasts)
        home.set(current, 0.4 * share, unit_of_measurement="$/kWh")
    await sources.start_with_price(f"sensor.{channel}_forecast")

    assert sources.home.price_now(now()) == pytest.approx(0.4 * factor)
    assert sources.price(local(12)) == pytest.approx(0.22 * factor)


@pytest.mark.parametrize("start", [datetime(2026, 10, 24, 21, 1, tzinfo=ZoneInfo("Europe/Madrid"))])
async def test_pvpc_keeps_both_hours_of_the_long_night(home, sources):
    hours = {f"price_next_day_{hour:02}h": hour / 100 for hour in range(24)}
    hours |= {"price_21h": 0.5, "price_next_day_02h_d": 0.7, "price_position": 3}
    await sources.start_with_price(
        home.set("sensor.pvpc", 0.5, unit_of_measurement="€/kWh", **hours)
    )

    night = sources.home.prices(local(1, days=1).timestamp(), 16)["import_price"]
    assert night[::4].tolist() == [0.01, 0.02, 0.7, 0.03]


async def test_broken_rows_are_gaps_and_spoil_nothing(home, sources):
    prices = rows(lambda start, _, price: {"start": start, "price": price}, [0])
    prices[12]["price"], prices[13]["price"], prices[14]["price"] = None, "nan", 1e200
    prices[15], prices[16] = {"start": "soon", "price": 1}, "text"
    prices[18]["end"] = prices[18]["start"]
    await sources.start_with_price(home.set("sensor.p", 0.2, unit_of_measurement="€/kWh", a=prices))

    day = sources.home.prices(local(11).timestamp(), 32)
    assert day["price_estimated"][::4].tolist() == [0, 1, 1, 1, 1, 1, 0, 0]
    assert 0.1 < day["import_price"].min() < day["import_price"].max() < 0.35
