"""Prices as providers really give them, and the plans that come of it."""

from datetime import datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from custom_components.smart_climate_opt.engine.smart_climate_engine.documents import to_document
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import (
    Comfort,
    Preference,
)
from custom_components.smart_climate_opt.settings import (
    HomeSettings,
    PriceSettings,
    RoomSettings,
    SourceSettings,
)
from simulation.devices import Thermostat
from tests.integration.support.cloud import Cloud
from tests.integration.support.heated_room import HeatedRoom, live
from tests.integration.support.single_room import heats_to, plan_of, set_up_study
from tests.integration.support.sources import local, price_at, provider_entry, register, slots

pytestmark = pytest.mark.real_home
BERLIN = ZoneInfo("Europe/Berlin")
SENSOR = "sensor.price"


def day_rows(price, days=0, minutes=60):
    return [{"start": s, "end": e, "value": price(s)} for s, e in slots(days, minutes)]


def publish(home, today, tomorrow=(), unit="EUR/kWh", sensor=SENSOR, **attributes):
    lists = {"raw_today": today, "raw_tomorrow": tomorrow}
    return home.set(sensor, 0.5, unit_of_measurement=unit, **lists, **attributes)


async def set_up(home, comfort=None, **price):
    price = PriceSettings(**{"entity": SENSOR} | price)
    await set_up_study(home, Thermostat("Valve"), price=price, comfort=comfort or Comfort())


def by_start(plan, name="import_price"):
    return {row["start"]: row[name] for row in plan}


@pytest.mark.parametrize(("billed_hourly", "expected"), [(False, 0.2), (True, 0.25)])
async def test_a_list_that_turns_to_quarter_hours_is_read_by_time(home, billed_hourly, expected):
    publish(home, day_rows(lambda _: 0.9))
    await set_up(home, billed_hourly=billed_hourly)
    assert float(home.state("price_now").state) == 0.9

    publish(home, day_rows(lambda start: 0.1 + start.minute / 150, minutes=15))
    await home.advance_to(10, 20)

    assert float(home.state("price_now").state) == expected
    assert (await plan_of(home))[0]["import_price"] == expected


@pytest.mark.parametrize(
    "start", [datetime(*day, 20, 1, tzinfo=BERLIN) for day in ((2026, 10, 24), (2027, 3, 27))]
)
async def test_a_clock_change_shifts_neither_prices_nor_comfort_times(home):
    def by_utc_hour(start):
        return round(0.1 + start.timestamp() // 3600 % 24 / 100, 2)

    publish(home, day_rows(by_utc_hour, 0, 15), day_rows(by_utc_hour, 1, 15))
    morning = Preference(from_hour=7, to_hour=12, temperature_min=22, temperature_max=25)
    await set_up(home, Comfort(temperature_min=17, preferences=(morning,)))

    plan = await plan_of(home)

    starts = [datetime.fromisoformat(row["start"]) for row in plan]
    assert {later - earlier for earlier, later in pairwise(starts)} == {timedelta(minutes=15)}
    assert len({start.utcoffset() for start in starts}) == 2
    assert [row["import_price"] for row in plan] == [by_utc_hour(start) for start in starts]
    warm = [row["start"][11:16] for row in plan if row["temperature_min"] == 22]
    assert (warm[0], len(warm)) == ("07:00", 20)


async def test_an_hour_that_the_source_drops_moves_no_other_hour(home):
    publish(home, [row for row in day_rows(price_at) if row["start"].hour != 12])
    await set_up(home)

    plan = await plan_of(home)

    assert by_start(plan)[local(13).isoformat()] == price_at(local(13))
    assert by_start(plan, "price_estimated")[local(12).isoformat()] == 1


@pytest.mark.parametrize(
    ("own_vat", "expected"), [("0", [-0.121, 0, 0.242]), ("021", [-0.1, 0, 0.2])]
)
async def test_negative_and_zero_prices_are_prices_and_vat_is_added_once(home, own_vat, expected):
    entry = provider_entry(home.hass, "nordpool")
    register(home.hass, entry, f"nordpool_kwh_nl_eur_3_10_{own_vat}", SENSOR)
    publish(home, day_rows(lambda start: {10: -0.1, 11: 0.0}.get(start.hour, 0.2)))
    await set_up(home, vat_percent=21)

    hours = (await plan_of(home))[:12:4]

    assert [row["import_price"] for row in hours] == expected
    assert not any(row["price_estimated"] for row in hours)


async def test_being_paid_to_heat_does_not_overheat_the_room(home):
    heater = Thermostat("Heater")
    room = HeatedRoom("Study", {heater: 3000}, temperature=22)
    await home.add(heater)
    room.report(home)
    publish(home, day_rows(lambda start: -0.121 if start.hour < 16 else 0.242))
    settings = room.settings(comfort=Comfort(temperature_min=20, temperature_max=23))
    await home.set_up({"Study": settings}, HomeSettings(import_price=PriceSettings(entity=SENSOR)))

    temperatures = (await live(home, room, hours=5))["Study"]

    assert 22 < max(temperatures) <= 23.25  # the heater regulates over half a kelvin


async def test_the_same_price_in_three_units_gives_the_same_plan(home, monkeypatch):
    def spot(start):
        return 0.75657 if start.hour < 15 else 2.5

    cloud = Cloud(home.hass, monkeypatch)
    cloud.price = lambda start: spot(start.astimezone(BERLIN))
    in_ore = day_rows(lambda start: spot(start) * 100)
    sensors = [
        await cloud.nord_pool(),
        publish(home, in_ore, unit="Öre/kWh", sensor="sensor.ore", currency="SEK"),
        publish(home, day_rows(spot), unit="SEK/kWh"),
    ]
    valve, plans = Thermostat("Valve"), []
    await home.add(valve)
    thermometer = home.set("sensor.t", 21, "temperature")
    await home.set_up(
        {"Study": RoomSettings(thermostats=(valve.entity_id,), temperature=thermometer)}
    )

    for sensor in sensors:
        settings = HomeSettings(import_price=PriceSettings(entity=sensor))
        home.hass.config_entries.async_update_entry(home.entry, data=to_document(settings))
        await home.advance(10)
        assert float(home.state("price_now").state) == 0.75657
        plans.append(await plan_of(home))

    for name, within in (("import_price", 1e-4), ("temperature", 0.05)):
        first, *others = ([row[name] for row in plan] for plan in plans)
        assert all(other == pytest.approx(first, abs=within) for other in others)


@pytest.mark.parametrize("tomorrow", ["empty", "none", "without values", "today again"])
async def test_a_missing_tomorrow_is_estimated_and_marked_until_it_comes(home, tomorrow):
    today = day_rows(price_at)
    stand_ins = {"empty": [], "without values": day_rows(lambda _: None, 1), "today again": today}
    publish(home, today, stand_ins.get(tomorrow), tomorrow_valid=True)
    await set_up(home)

    plan = await plan_of(home)
    assert [row["price_estimated"] for row in plan] == [0] * 56 + [1] * 40
    assert by_start(plan)[local(6, days=1).isoformat()] == price_at(local(6))

    publish(home, today, day_rows(lambda _: 0.77, 1))
    await home.advance(10)

    assert {(r["import_price"], r["price_estimated"]) for r in (await plan_of(home))[56:]} == {
        (0.77, 0)
    }


async def test_without_any_price_no_money_is_made_up_and_fuel_is_not_shunned(home):
    valve, heater = Thermostat("Valve", target_temperature=10), Thermostat("Heater")
    sources = {valve.entity_id: SourceSettings(fuel_price=12)}  # yen, against a stand-in of 0.25
    price = PriceSettings(entity=home.set(SENSOR, None))
    await set_up_study(home, valve, heater, temperature=20, price=price, sources=sources)
    await home.stay(hours=1)

    assert heats_to(valve) >= 20 > heats_to(heater)
    assert {row["import_price"] for row in await plan_of(home)} == {None}
    assert {home.state(key).state for key in ("price_now", "estimated_savings")} == {"unavailable"}


async def test_a_provider_that_is_removed_and_added_again_is_found(home, monkeypatch):
    cloud = Cloud(home.hass, monkeypatch)
    await set_up(home, entity=await cloud.nord_pool())
    await home.hass.config_entries.async_remove(cloud.entry.entry_id)
    await cloud.nord_pool()
    await home.advance_to(14, 1)

    assert not any(row["price_estimated"] for row in await plan_of(home))
