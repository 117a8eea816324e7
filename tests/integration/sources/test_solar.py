from dataclasses import replace

import numpy as np
import pytest
from homeassistant.components.energy.data import async_get_manager
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)

from tests.integration.support.sources import OTHER_LOAD_W, SolarProvider, local, now


def pv_at(sources, moment):
    return sources.home.outlook(now(), 192).window(moment.timestamp(), 1)["pv_power"][0]


async def test_the_dashboards_providers_are_added_up_each_by_its_own_convention(
    home, sources, cloud
):
    by_end = await cloud.forecast_solar({local(10): 800, local(11): 2000, local(12): 1000})
    half_hours = {local(11, days=-400): 9, local(10, 30): 100, local(11): 200, local(11, 30): 300}
    by_start = SolarProvider(home.hass, "solcast_solar", half_hours)
    linked = [by_end, by_start.entry_id, "removed"]
    solar = {
        "type": "solar",
        "stat_energy_from": "sensor.pv",
        "config_entry_solar_forecast": linked,
    }
    await (await async_get_manager(home.hass)).async_update({"energy_sources": [solar]})

    await sources.start()

    moments = (local(10), local(10, 30), local(11), local(11, 45), local(12))
    assert [pv_at(sources, moment) for moment in moments] == [2000, 2200, 1400, 1600, 0]
    assert sources.changes == 2


async def test_the_last_forecast_outlives_a_failing_provider_and_a_restart(home, sources):
    provider = SolarProvider(home.hass, "roof", {local(12): 1000, local(13): 500})
    await sources.start(solar_forecasts=(provider.entry_id,))

    for provider.wh in (RuntimeError("rate limit"), None):
        await sources.restart()
        await home.advance(minutes=30)
        assert pv_at(sources, local(12)) == 1000


async def test_live_power_corrects_only_the_next_hours(home, sources):
    provider = SolarProvider(
        home.hass, "roof", {local(hour, days=day): 2000 for day in (0, 1) for hour in range(9, 17)}
    )
    live = home.set("sensor.pv", 0.4, unit_of_measurement="kW")
    await sources.start(solar_forecasts=(provider.entry_id,), pv_power=live)

    assert pv_at(sources, local(10)) == 400
    assert 400 < pv_at(sources, local(10, 30)) < 1000
    assert pv_at(sources, local(16)) == pytest.approx(2000, rel=0.02)
    assert pv_at(sources, local(17, 15)) == 0


@pytest.mark.parametrize("running", [True, False])
async def test_without_a_provider_earlier_days_stand_in(recorded_home, sources, running):
    home = recorded_home
    home.set("sensor.pv", -5, "power")
    if running:
        await sources.start(pv_power="sensor.pv")
    for hour, power in ((12, 1500), (14, -5), (15, -5)):
        await home.advance_to(hour)
        home.set("sensor.pv", power)
    await async_wait_recording_done(home.hass)
    if not running:
        await sources.start(pv_power="sensor.pv")

    assert pv_at(sources, local(13, days=1)) == pytest.approx(1500, rel=0.001)
    assert pv_at(sources, local(14, 30, days=1)) == 0


async def test_a_room_is_offered_what_the_home_and_other_rooms_leave(home, sources):
    await sources.start(pv_power=home.set("sensor.pv", 1000 + OTHER_LOAD_W, "power"))
    first, second = sources.room("first"), sources.room("second")
    outlook = first.outlook(now())
    plan = outlook.with_columns({"hvac_power": np.full(len(outlook), 700.0)})

    first.report(replace(first.reading(now()), hvac_power=700), plan)

    assert first.outlook(now())["spare_pv"][0] == 1000
    assert second.outlook(now())["spare_pv"][0] == second.reading(now()).spare_pv == 300
