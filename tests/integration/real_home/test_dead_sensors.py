"""Room sensors that die, freeze, report nonsense, or merely have nothing to say."""

import numpy as np
import pytest

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Comfort
from custom_components.smart_climate_opt.engine.smart_climate_engine.site import read_site
from simulation.devices import Thermostat
from tests.integration.support.heated_room import HeatedRoom
from tests.integration.support.single_room import STUDY, THERMOMETER, heats_to, set_up_study

pytestmark = pytest.mark.real_home


def shown(home):
    state = home.state("virtual_temperature", STUDY)
    return float(state.state), state.attributes["source"]


async def test_control_carries_on_for_two_days_after_the_room_sensor_dies(home):
    valve = Thermostat("Valve", current_temperature=17.4)
    room = HeatedRoom(STUDY, {valve: 1500}, temperature=17)
    await set_up_study(home, valve, temperature=17, comfort=Comfort(temperature_min=19))
    home.set(THERMOMETER, None)
    await home.advance(10)
    assert shown(home) == (17, "thermostat")
    temperatures, setpoints = [], []
    for _ in range(48 * 4):
        room.step(900)
        valve.report(current_temperature=round(room.temperature + 0.4, 1))
        await home.advance(900)
        temperatures.append(room.temperature)
        setpoints.append(heats_to(valve))
    assert 18.5 < min(temperatures[24:]) <= max(temperatures) < 21
    assert 19 <= np.median(setpoints) <= max(setpoints) <= 21.5
    assert home.notices == ["sensor_unavailable"]

    home.set(THERMOMETER, 19.3)
    await home.advance(10)
    assert (shown(home), home.notices) == ((19.3, "measured"), [])


async def test_a_frozen_sensor_is_replaced_and_its_flat_stretch_is_not_learnt_from(home):
    valve = Thermostat("Valve", current_temperature=19.0)
    await set_up_study(home, valve, temperature=18.2)
    for own in np.linspace(19, 24, 14):
        valve.report(current_temperature=round(own, 1))
        await home.advance(minutes=30)
    assert shown(home) == (23.2, "thermostat")
    assert home.notices == ["sensor_frozen"]
    log = read_site(await home.entry.runtime_data.async_export()).rooms["study"].log
    assert np.isfinite(log["temperature"]).sum() <= 1

    await home.restart()  # which shows the old value as a new report
    assert shown(home) == (23.2, "thermostat")
    home.set(THERMOMETER, 23.0)
    await home.advance(10)
    assert (shown(home), home.notices) == ((23.0, "measured"), [])


async def test_a_thermostat_that_only_repeats_the_sensor_does_not_vouch_for_it(home):
    await set_up_study(home, Thermostat("Relay", current_temperature=18.2), temperature=18.2)
    await home.advance(hours=12.5)
    assert "sensor_frozen" in home.notices


async def test_a_quiet_battery_sensor_is_not_declared_dead(home):
    valve = Thermostat("Valve", current_temperature=21.0, target_temperature=10)
    await set_up_study(home, valve, temperature=21.0, comfort=Comfort(temperature_min=21.5))
    for gap, own in zip((60, 55, 100, 65, 60, 60, 58, 62), (22, 23.5, 23.5, 22) * 2, strict=True):
        valve.report(current_temperature=own)
        await home.advance(minutes=gap)
        assert shown(home) == (21.0, "measured")
        assert not [notice for notice in home.notices if notice.startswith("sensor")]
        home.set(THERMOMETER, 21.0)
    assert heats_to(valve) >= 21.5  # though the weather has not changed once


@pytest.mark.parametrize("nonsense", [85, -127, 0, "nan"])
async def test_an_error_code_is_not_a_temperature(home, nonsense):
    valve = Thermostat("Valve", current_temperature=23.0)
    await set_up_study(home, valve, temperature=21.0)
    home.set(THERMOMETER, nonsense)
    await home.advance(10)
    assert shown(home) == (21.0, "thermostat")
