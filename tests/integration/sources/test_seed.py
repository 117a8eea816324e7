"""A room's first log, from a real recorder."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.db_schema import Statistics, StatisticsShortTerm
from homeassistant.components.recorder.models import StatisticMeanType
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.reading import LevelState
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import SourceKind
from custom_components.smart_climate_opt.settings import PriceSettings, RoomSettings, SourceSettings
from custom_components.smart_climate_opt.sources import history
from custom_components.smart_climate_opt.sources.seed import async_seed_log
from simulation.devices import Thermostat
from tests.integration.support.sources import local, now


def with_blind(states, reading):
    cover = states.get("cover.blind")
    return replace(reading, blind=cover and LevelState(level=cover.attributes["current_position"]))


async def seed(home, room):
    await async_wait_recording_done(home.hass)
    return await async_seed_log(home.hass, room, (), with_blind, now())


def rows(log, name, first, count):
    return log.window(first.timestamp(), count)[name].tolist()


def import_means(home, sensor, unit, unit_class, first, means, table=Statistics):
    step = table.duration
    about = {"statistic_id": sensor, "unit_of_measurement": unit, "unit_class": unit_class}
    about |= {"source": "recorder", "name": None, "has_sum": False}
    about |= {"mean_type": StatisticMeanType.ARITHMETIC}
    found = [{"start": first + i * step, "mean": mean} for i, mean in enumerate(means)]
    get_instance(home.hass).async_import_statistics(about, found, table)


async def test_without_a_recorder_the_log_starts_empty(home, sources):
    await sources.start()
    assert not len(await async_seed_log(home.hass, sources.room(), (), with_blind, now()))


async def test_recorded_states_become_log_rows(recorded_home, sources):
    home = recorded_home
    home.set("sensor.t", 68, unit_of_measurement="°F")
    home.set("sensor.next_door", 17, "temperature")
    home.set("binary_sensor.window", False)
    home.set("binary_sensor.pir", False, "occupancy")
    home.set("cover.blind", "open", current_position=100)
    for minute, entity_id, value, attributes in [
        (16, "binary_sensor.window", True, {}),
        (19, "binary_sensor.window", False, {}),
        (20, "sensor.t", 59, {}),
        (30, "cover.blind", "open", {"current_position": 40}),
        (31, "binary_sensor.pir", True, {}),
        (32, "binary_sensor.pir", False, {}),
        (34, "binary_sensor.pir", True, {}),
        (35, "binary_sensor.pir", False, {}),
        (50, "sensor.t", None, {}),
    ]:
        await home.advance_to(10, minute)
        home.set(entity_id, value, **attributes)
    await home.advance_to(11, 5)
    await sources.start(import_price=PriceSettings(fixed=0.3))
    sources.room("other", temperature="sensor.next_door")
    contacts = {"windows": ("binary_sensor.window",), "occupancy": ("binary_sensor.pir",)}

    log = await seed(
        home, sources.room(temperature="sensor.t", covers=("cover.blind",), **contacts)
    )

    first = local(10, 15)
    assert (log.start, len(log)) == (first.timestamp(), 4)
    assert rows(log, "temperature", first, 4) == pytest.approx([20, 15, 15, np.nan], nan_ok=True)
    assert rows(log, "window_open", first, 4) == pytest.approx([0, 3 / 15, 0, 0])
    assert rows(log, "occupied", first, 4) == pytest.approx([0, 0, 9 / 15, 0])
    assert rows(log, "blind", first, 4) == [100, 100, 40, 40]
    assert set(log["hall_temperature"]) == {17}
    assert set(log["import_price"]) == {0.3}


async def test_statistics_reach_further_back_where_a_meter_tells_the_heating(
    recorded_home, sources
):
    home, first = recorded_home, local(0, days=-20)
    home.set("sensor.t", 70, unit_of_measurement="°F")
    home.set("sensor.power", 0, unit_of_measurement="kW")
    import_means(home, "sensor.t", "°C", "temperature", first, [18, 19, 20, 21])
    import_means(home, "sensor.power", "W", "power", first, [500, 1000, 0])
    import_means(home, "sensor.power", "W", "power", local(9), [300, 600, 0], StatisticsShortTerm)
    await sources.start()
    heated = {"temperature": "sensor.t", "thermostats": ("climate.pump",)}

    log = await seed(home, sources.room(hvac_power="sensor.power", **heated))

    half_past = first + timedelta(minutes=30)
    assert rows(log, "temperature", half_past, 5) == pytest.approx([18, 18.25, 18.5, 18.75, 19])
    assert rows(log, "hvac_power", half_past, 4) == pytest.approx([500, 500, 500, 1000])
    assert np.isnan(rows(log, "temperature", first + timedelta(hours=3.5), 1))
    assert rows(log, "hvac_power", local(9, 15), 1) == pytest.approx([300])
    assert not len(await seed(home, sources.room(**heated)))


async def test_a_chattering_sensor_is_cut_off_and_not_held(recorded_home, sources, monkeypatch):
    monkeypatch.setattr(history, "_MAX_STATES_PER_DAY", 20)
    for minute in range(60):
        recorded_home.set("sensor.t", 20 + minute / 100, unit_of_measurement="°C")
        await recorded_home.advance(60)
    await sources.start()

    log = await seed(recorded_home, sources.room(temperature="sensor.t"))

    assert np.isnan(log["temperature"]).tolist() == [False, True, True, True]


async def test_a_new_room_with_only_a_thermostat_starts_with_its_past(recorded_home):
    home, valve = recorded_home, Thermostat("Valve", current_temperature=18, hvac_action="heating")
    await home.add(valve)
    await home.advance_to(11)
    valve.report(current_temperature=20, target_temperature=17, hvac_action="idle")
    await home.advance_to(12, 5)
    await async_wait_recording_done(home.hass)

    radiator = {valve.entity_id: SourceSettings(kind=SourceKind.FUEL)}
    await home.set_up({"Study": RoomSettings(thermostats=(valve.entity_id,), sources=radiator)})
    await home.advance(60)

    log = home.entry.runtime_data.rooms["study"].log
    assert rows(log, "device_temperature", local(10, 45), 3) == [18, 20, 20]
    assert rows(log, "fuel_setpoint", local(10, 45), 3) == [20, 20, 17]
    assert rows(log, "fuel_action", local(10, 45), 3) == [1, 1, 0]
