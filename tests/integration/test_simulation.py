"""The simulated clock and devices, on which the other tests rest."""

import time
from datetime import timedelta

import pytest
from homeassistant.core import callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.util import dt as dt_util

from simulation.devices import Cover, Light, Radio, Thermostat, Weather


async def test_every_timer_fires_at_its_own_time(recorded_home, start):
    fired = []
    stop = async_track_time_interval(
        recorded_home.hass, callback(lambda now: fired.append(now)), timedelta(minutes=5)
    )
    await recorded_home.advance(hours=24)
    stop()
    assert [round((now - start).total_seconds()) for now in fired] == list(range(300, 86401, 300))


async def test_time_stands_still_during_an_executor_job(home, start):
    job = home.hass.async_add_executor_job(lambda: time.sleep(0.02) or dt_util.utcnow())
    await home.advance(hours=1)
    assert job.result() == start


async def test_a_radio_loses_and_delays_commands(home):
    valve = Thermostat("Valve", radio=Radio(lose=1, delay=75))
    await home.add(valve)
    for setpoint in (17, 18):
        await home.call("climate.set_temperature", valve.entity_id, temperature=setpoint)
    await home.advance(74)
    assert valve.target_temperature == 20
    await home.advance(1)
    assert valve.target_temperature == 18


async def test_home_assistant_validates_calls_and_only_foreign_ones_are_recorded(home):
    valve, lamp, blind, weather = Thermostat("Valve"), Light("Lamp"), Cover("Blind"), Weather("Sky")
    await home.add(valve, lamp, blind, weather)
    with pytest.raises(ServiceValidationError):
        await home.call("climate.set_temperature", valve.entity_id, temperature=40)
    await home.call("cover.close_cover", blind.entity_id)
    forecast = await home.call("weather.get_forecasts", weather.entity_id, type="hourly")
    data = {"entity_id": lamp.entity_id, "brightness_pct": 40}
    await home.hass.services.async_call("light", "turn_on", data, blocking=True)

    assert home.hass.states.get(blind.entity_id).state == "closed"
    assert forecast[weather.entity_id]["forecast"][0]["temperature"] == 5
    assert lamp.percent == 40
    assert [(call.entity_id, call.data) for call in home.calls] == [
        (lamp.entity_id, {"brightness_pct": 40})
    ]
