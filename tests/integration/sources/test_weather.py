from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from homeassistant.components.weather import WeatherEntityFeature as Feature
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM

from simulation.devices import Weather
from tests.integration.support.sources import local, now


def row(moment, temperature, **more):
    return {"datetime": moment.isoformat(), "native_temperature": temperature, **more}


async def start_with(home, sources, forecast, **attributes):
    sky = Weather("Sky", **attributes)
    sky.forecast = forecast
    sky.async_forecast_twice_daily = sky.async_forecast_daily
    await home.add(sky)
    await sources.start(weather=sky.entity_id)
    return sky


def at(sources, moment, name="outdoor_temperature"):
    return sources.home.weather(moment.timestamp(), 1)[name][0]


@pytest.mark.parametrize("us_units", [False, True])
async def test_an_hourly_forecast_keeps_its_values_at_its_own_times(home, sources, us_units):
    if us_units:
        home.hass.config.units = US_CUSTOMARY_SYSTEM
    forecast = [
        row(local(11), 10, humidity=60, cloud_coverage=20, native_precipitation=0),
        row(local(12), -5, humidity=80, condition="cloudy", native_precipitation=2.54),
        row(local(13), None, condition="rainy"),
        row(local(16), 15),
    ]
    await start_with(home, sources, forecast, native_temperature=10)

    moments = (local(10), local(11), local(11, 30), local(12), local(14), local(16))
    assert [at(sources, moment) for moment in moments] == pytest.approx([10, 10, 2.5, -5, 5, 15])
    assert np.isnan(at(sources, local(18)))
    assert at(sources, local(11, 30), "outdoor_humidity") == 70
    assert [at(sources, local(hour), "cloud_coverage") for hour in (11, 12)] == [20, 90]
    rain = [at(sources, local(hour, 45), "precipitation") for hour in (11, 12, 13)]
    assert rain == pytest.approx([0, 2.54, 1])
    assert sources.home.reading(now()).outdoor_temperature == pytest.approx(10)


@pytest.mark.parametrize("start", [datetime(2027, 1, 12, 4, 1, tzinfo=ZoneInfo("America/Denver"))])
@pytest.mark.parametrize("marks", ["local midnight", "midnight UTC", "day and night"])
async def test_highs_and_lows_become_a_daily_curve(home, sources, marks):
    days = [(0, 8, -2), (1, 12, 0), (2, 6, None)]
    if marks == "day and night":
        feature = Feature.FORECAST_TWICE_DAILY
        forecast = [row(local(6, days=d), high, is_daytime=True) for d, high, _ in days]
        forecast += [row(local(18, days=d - 1), low, is_daytime=False) for d, _, low in days]
    else:
        feature, zone = Feature.FORECAST_DAILY, UTC if "UTC" in marks else local(0).tzinfo
        forecast = [
            row(local(0, days=d).replace(tzinfo=zone), high, native_templow=low)
            for d, high, low in days
        ]
    await start_with(
        home, sources, [r | {"humidity": 70} for r in forecast], supported_features=feature
    )

    moments = (local(6), local(15), local(6, days=1), local(10, 30, days=1), local(15, days=1))
    assert [at(sources, moment) for moment in moments] == pytest.approx([-2, 8, 0, 6, 12])
    two_days = sources.home.weather(now(), 192)
    assert np.abs(np.diff(two_days["outdoor_temperature"])).max() < 0.6
    assert set(two_days["outdoor_humidity"]) == {70}


async def test_the_last_forecast_serves_while_the_provider_is_away(home, sources):
    sky = await start_with(home, sources, [row(local(hour), hour) for hour in range(10, 20)])
    sky.forecast = []
    await home.advance(minutes=30)
    sky.report(available=False)
    await home.advance_to(14)

    assert sources.home.reading(now()).outdoor_temperature == 14
    assert sources.changes == 1


async def test_sensors_go_first_and_the_weather_entity_covers_for_them(home, sources):
    sky = Weather("Sky", condition="pouring", native_wind_gust_speed=15)
    await home.add(sky)
    outside = home.set("sensor.outside", 50, unit_of_measurement="°F")
    await sources.start(weather=sky.entity_id, outdoor_temperature=outside)
    reading = sources.home.reading(now())
    assert (reading.outdoor_temperature, reading.raining) == (10, True)
    assert reading.wind_speed == pytest.approx(15)

    home.set(outside, 185)

    assert sources.home.reading(now()).outdoor_temperature == 5


async def test_a_recent_forecast_stands_in_for_the_wind(home, sources):
    gusty = {"native_wind_speed": 4, "native_wind_gust_speed": 12}
    sky = await start_with(home, sources, [row(local(hour), 5, **gusty) for hour in range(9, 23)])
    sky.report(available=False)
    await home.advance(hours=1)
    assert sources.home.reading(now()).wind_speed == pytest.approx(12, abs=0.01)
    await home.advance(hours=6)
    assert sources.home.reading(now()).wind_speed is None
