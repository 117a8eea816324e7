"""Weather and PV forecasts that come late, fail, or mark their periods differently."""

import pytest
from forecast_solar import ForecastSolarConnectionError

from custom_components.smart_climate_opt.settings import HomeSettings, RoomSettings
from simulation.devices import Light, Thermostat, Weather
from tests.integration.support.cloud import Cloud
from tests.integration.support.single_room import FLAT_PRICE, STUDY, heats_to, plan_of
from tests.integration.support.sources import SolarProvider, local

pytestmark = pytest.mark.real_home
BASE_LOAD_W = 300  # what a home without a meter is taken to use


async def set_up_with_pv(home, entry_id, rooms=(STUDY,)):
    def settings(name):
        thermometer = home.set(f"sensor.{name.lower()}", 19, "temperature")
        return RoomSettings(thermostats=(f"climate.{name.lower()}",), temperature=thermometer)

    await home.add(*(Thermostat(name) for name in rooms))
    sources = HomeSettings(import_price=FLAT_PRICE, solar_forecasts=(entry_id,))
    await home.set_up({name: settings(name) for name in rooms}, sources)
    await home.advance(10)


async def spare_pv(home):
    return [row["spare_pv"] for row in await plan_of(home)]


@pytest.mark.parametrize("missing", ["absent", "unavailable"])
async def test_inputs_that_come_late_are_used_without_a_reload(home, missing):
    valve, lamp = Thermostat("Valve", target_temperature=10), Light("Lamp", is_on=False)
    sky = Weather("Sky", native_temperature=-12, available=False)
    await home.add(valve, lamp)
    if missing == "unavailable":
        await home.add(sky)
        home.set("sensor.lux", None, "illuminance")
    desk = home.set("binary_sensor.desk", False, "presence")
    room = RoomSettings(
        thermostats=(valve.entity_id,),
        lights=(lamp.entity_id,),
        temperature=home.set("sensor.t", 12, "temperature"),
        illuminance="sensor.lux",
        occupancy=(desk,),
        control_heating=True,
    )
    await home.set_up({STUDY: room}, HomeSettings(weather="weather.sky"))
    await home.call("switch.turn_on", home.entity_id("lamp_control", STUDY))
    await home.reload()
    running = home.entry.runtime_data
    await home.advance(minutes=10)
    assert heats_to(valve) > 12
    assert home.state("lamp_control", STUDY).state == "on"

    if missing == "absent":
        await home.add(sky)
    sky.report(available=True)
    home.set("sensor.lux", 5, "illuminance")
    home.set(desk, True)
    await home.advance(30)

    assert {row["outdoor_temperature"] for row in await plan_of(home)} == {-12}
    assert lamp.is_on
    assert home.entry.runtime_data is running


@pytest.mark.parametrize(
    ("domain", "watts"),
    [
        ("forecast_solar", [800, 2000, 0]),
        ("solcast_solar", [0, 800, 2000]),
        ("open_meteo_solar_forecast", [0, 800, 2000]),
    ],
)
async def test_each_providers_energy_lands_in_the_hour_that_it_means(
    home, monkeypatch, domain, watts
):
    wh = {local(12): 800, local(13): 2000}
    if domain == "forecast_solar":
        entry_id = await Cloud(home.hass, monkeypatch).forecast_solar(wh)
    else:
        entry_id = SolarProvider(home.hass, domain, wh).entry_id
    await set_up_with_pv(home, entry_id)

    from_eleven = [max(power - BASE_LOAD_W, 0) for power in watts for _ in range(4)]
    assert await spare_pv(home) == [0] * 4 + from_eleven + [0] * 80


async def test_a_rate_limited_provider_is_not_asked_more_and_its_forecast_runs_out(
    home, monkeypatch
):
    async def rate_limited():
        raise ForecastSolarConnectionError

    cloud = Cloud(home.hass, monkeypatch)
    await set_up_with_pv(home, await cloud.forecast_solar({local(13): 0, local(14): 2000}))
    cloud.trouble = rate_limited
    for _ in range(5):
        await home.call("smart_climate_opt.optimize")
    await home.advance(minutes=30)
    assert cloud.requests == 1

    await home.advance_to(12, 1)
    await home.hass.config_entries.async_reload(cloud.entry.entry_id)
    await home.restart()
    await home.advance(60)
    assert (await spare_pv(home))[:9] == [0] * 4 + [2000 - BASE_LOAD_W] * 4 + [0]

    await home.advance_to(14, 1)
    assert await spare_pv(home) == [0] * 96


async def test_two_rooms_never_count_on_the_same_spare_watt(home):
    sunny = {local(hour): 500 + BASE_LOAD_W for hour in range(10, 15)}
    await set_up_with_pv(home, SolarProvider(home.hass, "roof", sunny).entry_id, (STUDY, "Den"))

    plans = [await plan_of(home, room) for room in (STUDY, "Den")]

    counted = [
        sum(min(row["hvac_power"], row["spare_pv"]) for row in rows)
        for rows in zip(*plans, strict=True)
    ]
    assert max(counted) == pytest.approx(500, abs=0.01)
