"""Tariffs, sensors without a list, and what is remembered of them."""

import pytest
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)

from custom_components.smart_climate_opt.settings import PriceSettings, TariffPeriod
from custom_components.smart_climate_opt.sources.prices import price_problem
from tests.integration.support.sources import local, now


def price_sensor(home, value, unit="EUR/kWh"):
    return home.set("sensor.price", value, unit_of_measurement=unit)


async def live_through_a_night(home):
    for hour, price in ((22, 0.1), (6, 0.3), (10, 0.3)):
        await home.advance_to(hour)
        price_sensor(home, price)
    await home.advance(60)


@pytest.mark.parametrize(
    ("unit", "value"),
    [
        ("EUR/kWh", 0.31),
        ("€ / kWh", 0.31),
        ("kr./kWh", 0.31),
        ("A$/kWh", 0.31),
        ("ct/kWh", 31),
        ("Cent/kwh", 31),
        ("GBp/kWh", 31),
        ("Øre/kWh", 31),
        ("EUR/MWh", 310),
        ("EUR/Wh", 0.00031),
    ],
)
async def test_the_unit_sets_the_scale(home, sources, unit, value):
    await sources.start_with_price(price_sensor(home, value, unit))

    assert sources.home.price_now(now()) == pytest.approx(0.31)


@pytest.mark.parametrize("unit", [None, "EUR", "points/kWh"])
async def test_an_unclear_unit_is_asked_for_and_never_guessed(home, sources, unit):
    sensor = price_sensor(home, 31, unit)
    await sources.start_with_price(sensor)
    assert price_problem(home.hass, PriceSettings(entity=sensor)) == "unknown_unit"
    assert sources.home.price_now(now()) is None

    stated = PriceSettings(entity=sensor, unit="cents")
    await sources.restart(import_price=stated)

    assert price_problem(home.hass, stated) is None
    assert sources.home.price_now(now()) == pytest.approx(0.31)


async def test_only_a_working_entity_is_refused_as_no_price(home):
    problems = [
        price_problem(home.hass, PriceSettings(entity=price_sensor(home, value)))
        for value in ("peak", "unknown", None)
    ]
    assert problems == ["no_prices", None, None]


async def test_a_time_of_use_table_is_taken_as_billed(sources):
    weeknights = TariffPeriod(from_hour=22, to_hour=6, price=0.1, weekdays=(0, 1, 2, 3, 4))
    peak = TariffPeriod(from_hour=17.5, to_hour=23, price=0.5)
    await sources.start_with_price(fixed=0.3, periods=(weeknights, peak), vat_percent=10)

    saturday, monday = 4, 6
    moments = [
        local(17, 15),
        local(17, 30),
        local(22),
        local(5, days=saturday),
        local(5, days=monday),
    ]
    assert [sources.price(m) for m in moments] == pytest.approx([0.3, 0.5, 0.1, 0.1, 0.3])
    month = sources.home.prices(now(), 31 * 96)
    assert not month["price_estimated"].any()
    assert 0.25 < month["usual_price"][0] < 0.35


async def test_a_table_with_holes_costs_its_mean_there(sources):
    periods = [TariffPeriod(from_hour=h, to_hour=h + 1, price=p) for h, p in ((1, 0.1), (2, 0.3))]
    await sources.start_with_price(periods=tuple(periods))

    assert sources.price(local(12)) == pytest.approx(0.2)


@pytest.mark.parametrize("export", [None, 800.0])
async def test_without_an_import_price_a_flat_one_stands_in_above_the_export_price(sources, export):
    await sources.start(export_price=PriceSettings(fixed=export))

    prices = sources.home.prices(now(), 96)
    assert set(prices["export_price"]) == {export or 0}
    assert set(prices["import_price"]) == set(prices["usual_price"])
    assert prices["import_price"][0] > (export or 0)
    assert sources.home.reading(now()).import_price is None


async def test_a_plain_sensor_teaches_its_nights_and_they_survive_a_restart(home, sources):
    await sources.start_with_price(price_sensor(home, 0.3))
    await live_through_a_night(home)
    sources.changes = 0
    await live_through_a_night(home)
    assert sources.changes == 0
    price_sensor(home, None)
    await sources.restart()

    moments = (local(21, 45), local(22), local(5, 45, days=1), local(6, days=1))
    assert [sources.price(moment) for moment in moments] == pytest.approx([0.3, 0.1, 0.1, 0.3])
    assert sources.price(local(22), "price_estimated")

    await sources.restart(import_price=PriceSettings(entity="sensor.price", surcharge=0.1))
    assert sources.home.price_now(now()) is None


async def test_a_plain_sensors_nights_come_from_the_recorder(recorded_home, sources):
    price_sensor(recorded_home, 0.3)
    await live_through_a_night(recorded_home)
    await async_wait_recording_done(recorded_home.hass)

    await sources.start_with_price("sensor.price")

    assert sources.price(local(23)) == pytest.approx(0.1)
    assert sources.price(local(12)) == pytest.approx(0.3)


async def test_hours_without_a_price_raise_a_notice_until_it_is_back(home, sources):
    await sources.start_with_price(price_sensor(home, 0.3))
    price_sensor(home, None)
    await home.advance(hours=2)
    assert home.notices == []

    await home.advance(hours=2)
    assert home.notices == ["no_prices"]
    assert sources.home.price_now(now()) == pytest.approx(0.3)

    price_sensor(home, 0.3)
    await home.advance()
    assert home.notices == []
