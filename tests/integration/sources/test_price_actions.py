"""The core providers, with Home Assistant's own integrations and only their clients faked."""

import asyncio
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from pynordpool import NordPoolError

from custom_components.smart_climate_opt.settings import PriceSettings
from custom_components.smart_climate_opt.sources.prices import price_problem
from tests.integration.support.cloud import FEES
from tests.integration.support.sources import local, now, price_at, register

AFTERNOON = datetime(2027, 1, 12, 14, 1, tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.mark.parametrize("start", [AFTERNOON])
@pytest.mark.parametrize(
    ("provider", "options", "settings", "billed"),
    [
        ("nord_pool", {"areas": ("SE4", "SE3")}, {}, lambda spot: spot),
        ("nord_pool", {}, {"surcharge": 0.1, "vat_percent": 25}, lambda spot: (spot + 0.1) * 1.25),
        ("energy_zero", {}, {"vat_percent": 21}, lambda market: market + FEES),
        ("energy_zero", {}, {"surcharge": 0.02}, lambda market: market + 0.02),
        ("easy_energy", {}, {}, lambda market: market + FEES),
    ],
)
async def test_today_and_tomorrow_come_as_billed(
    home, sources, cloud, provider, options, settings, billed
):
    sensor = await getattr(cloud, provider)(**options)
    await sources.start_with_price(sensor, **settings)

    assert price_problem(home.hass, PriceSettings(entity=sensor)) is None
    for moment in (local(14), local(23, 45), local(0, days=1), local(23, 45, days=1)):
        assert sources.price(moment) == pytest.approx(billed(price_at(moment)))
        assert not sources.price(moment, "price_estimated")


@pytest.mark.parametrize("start", [AFTERNOON])
async def test_tibber_gives_the_chosen_home_without_more_vat(recorded_home, sources, cloud):
    await sources.start_with_price(await cloud.tibber(), vat_percent=25)

    for moment in (local(14), local(23, 45, days=1)):
        assert sources.price(moment) == pytest.approx(price_at(moment))


@pytest.mark.parametrize("provider", ["energy_zero", "easy_energy"])
async def test_export_earns_the_market_price(sources, cloud, provider):
    sensor = PriceSettings(entity=await getattr(cloud, provider)())
    await sources.start(import_price=sensor, export_price=sensor)

    assert sources.price(local(18), "export_price") == pytest.approx(price_at(local(18)))
    assert sources.price(local(18)) == pytest.approx(price_at(local(18)) + FEES)


async def test_energy_zero_follows_its_own_interval_option(sources, cloud):
    cloud.price = lambda moment: moment.minute / 100
    sensor = await cloud.energy_zero(electricity_price_interval="quarter_hourly")
    await sources.start_with_price(sensor)

    assert sources.price(local(18, 30)) == pytest.approx(0.3 + FEES)


@pytest.mark.parametrize(
    "start", [datetime(2027, 1, 12, 0, 20, tzinfo=ZoneInfo("Europe/Helsinki"))]
)
async def test_the_first_hour_in_finland_belongs_to_the_market_day_before(sources, cloud):
    await sources.start_with_price(await cloud.nord_pool(areas=("FI",), currency="EUR"))

    assert sources.home.prices(now(), 96)["price_estimated"].sum() == 0
    assert sources.price(local(0, 20)) == pytest.approx(price_at(local(0)))


async def test_each_day_is_asked_for_until_it_is_there_and_no_longer(home, sources, cloud):
    sensor = await cloud.nord_pool()
    asked = []
    home.hass.bus.async_listen(
        "call_service", lambda e: asked.append(e.data["service_data"]["date"])
    )
    await sources.start_with_price(sensor)
    await home.advance_to(12, 58)
    changes = sources.changes
    assert sources.price(local(8, days=1), "price_estimated")

    await home.advance_to(20)

    assert [day.day for day in asked] == [12, 13, 13]
    assert sources.changes == changes + 1
    assert not sources.price(local(8, days=1), "price_estimated")


@pytest.mark.parametrize("trouble", ["hangs", "fails"])
async def test_a_provider_in_trouble_holds_nothing_up(home, sources, cloud, trouble):
    async def answer():
        if trouble == "hangs":
            await asyncio.Event().wait()
        raise NordPoolError

    sensor = await cloud.nord_pool()
    cloud.trouble = answer
    await sources.start_with_price(sensor)
    flat = sources.home.prices(now(), 96)
    assert (flat["import_price"] == flat["usual_price"]).all()
    assert flat["price_estimated"].all()
    assert sources.home.price_now(now()) is None

    cloud.trouble = None
    await home.advance(minutes=45)

    assert sources.home.price_now(now()) == pytest.approx(price_at(local(10)))


async def test_a_provider_that_loads_late_is_asked_at_once(home, sources, cloud):
    sensor = await cloud.nord_pool()
    await home.hass.config_entries.async_unload(cloud.entry.entry_id)
    await sources.start_with_price(sensor)
    assert sources.home.price_now(now()) is None

    await home.hass.config_entries.async_setup(cloud.entry.entry_id)
    await home.advance(10)

    assert sources.home.price_now(now()) == pytest.approx(price_at(local(10)))


async def test_nord_pools_sensors_for_a_block_of_hours_name_their_area_too(home, sources, cloud):
    await cloud.nord_pool(areas=("SE4", "SE3"))
    block = register(home.hass, cloud.entry, "off_peak_1-SE3-block_average", "sensor.off_peak")
    await sources.start_with_price(home.set(block, 9, unit_of_measurement="SEK/kWh"))

    assert sources.price(local(12)) == pytest.approx(price_at(local(12)))
