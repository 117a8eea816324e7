"""The forecast's entities and action, from statistics and from a live meter."""

import csv
import time
from datetime import UTC, datetime

import numpy as np
import pytest
from homeassistant.components.energy.data import async_get_manager
from numpy.testing import assert_allclose

from custom_components.smart_climate_opt.engine.smart_climate_engine.site import read_site
from custom_components.smart_climate_opt.engine.smart_climate_engine.table import Table
from custom_components.smart_climate_opt.settings import HomeSettings, PriceSettings, RoomSettings
from simulation.devices import Thermostat, Weather
from smart_climate_trainer.cli import main
from tests.integration.support.statistics import hours_ago, record_counter, record_means
from tests.made_up_meter import DAY, HOUR, made_up_hours, relative_error

METER, USE = "sensor.house", "energy_kwh"
PRICE = PriceSettings(fixed=0.3)


def value(home, key):
    return float(home.state(key).state)


def iso(moment):
    return datetime.fromtimestamp(moment, UTC).isoformat()


def trained_and_predicted(folder, start, columns):
    """What `fit-energy` and `predict` make of a table: the bundle, and kWh for each row."""
    table, bundle, out = (folder / name for name in ("table.csv", "bundle.zip", "out.csv"))
    cells = np.column_stack(list(columns.values())).astype(str)
    lines = [
        ",".join([iso(start + HOUR * i), *row]).replace("nan", "") for i, row in enumerate(cells)
    ]
    table.write_text("\n".join([",".join(["time", *columns]), *lines]))
    options = ["--target", USE, "--time-zone", "Europe/Berlin", "--country", "DE"]
    assert not main(["fit-energy", str(table), *options, "--out", str(bundle)])
    assert not main(["predict", str(bundle), str(table), "--out", str(out)])
    rows = csv.DictReader(out.read_text().splitlines())
    return bundle.read_bytes(), np.array([float(row[USE]) for row in rows])


async def test_a_blinking_meter_gives_the_numbers_of_predict_on_clean_data(recorded_home, tmp_path):
    home, past = recorded_home, 60 * 24
    start = hours_ago(past)
    made_up = made_up_hours(start, 80)
    # It is 10:01 on 12 January. The weather is forecast to the end of tomorrow.
    hour = np.arange(80 * 24) - past + 10
    use = np.where(hour < 10, made_up[USE], np.nan)
    temperature = np.where(hour < 48, made_up["outdoor_temperature"], np.nan)
    columns = {USE: use, "outdoor_temperature": temperature}
    bundle, predicted = await home.hass.async_add_executor_job(
        trained_and_predicted, tmp_path, start, columns
    )
    readings = 400 + np.cumsum(use[:past])
    readings[-40:-28] = 0
    await record_counter(home.hass, METER, readings)
    await record_means(
        home.hass, "sensor.outside", temperature[:past] * 1.8 + 32, "°F", "temperature"
    )
    sky = Weather("Sky", native_temperature=temperature[past])
    sky.forecast = [
        {"datetime": iso(start + HOUR * row), "native_temperature": temperature[row]}
        for row in range(past, past + 38)
    ]
    await home.add(sky)
    settings = HomeSettings(
        meter=METER, outdoor_temperature="sensor.outside", weather=sky.entity_id, import_price=PRICE
    )
    await home.set_up({}, settings)

    async def check(method, tolerance):
        await home.advance(minutes=15)
        month = predicted[(hour >= -11 * 24) & (hour < 20 * 24)].sum()
        expected = {
            "use_today": predicted[hour // 24 == 0].sum(),
            "use_tomorrow": predicted[hour // 24 == 1].sum(),
            "use_this_month": month,
            "cost_this_month": 0.3 * month,
        }
        assert {key: value(home, key) for key in expected} == pytest.approx(expected, rel=tolerance)
        for key in expected:
            attributes = home.state(key).attributes
            assert attributes["low"] < value(home, key) < attributes["high"]
            assert attributes["method"] == method
        hours = (await home.call("smart_climate_opt.get_energy_forecast"))["hours"]
        found = np.array([row[USE] for row in hours])
        assert relative_error(found, predicted[past : past + 38]) < 0.1

    await check("light", 0.05)
    await home.entry.runtime_data.async_install_bundle(bundle)
    await check("trained", 0.02)


async def test_the_dashboards_sources_give_the_use_and_the_bill(recorded_home):
    home, hours = recorded_home, 7 * 24
    sunny = (hours_ago(hours) // HOUR + np.arange(hours)) % 24 // 4 == 2
    flows = {
        "bought": np.where(sunny, 0, 0.75),
        "sold": 2.0 * sunny,
        "pv": 4.25 * sunny,
        "charged": 1.25 * sunny,
        "discharged": np.where(sunny, 0, 0.25),
    }
    for name, kwh in flows.items():
        await record_counter(home.hass, f"sensor.{name}", 1000 * (900 + np.cumsum(kwh)), "Wh")
    sources = [
        {"type": "grid", "stat_energy_from": "sensor.bought", "stat_energy_to": "sensor.sold"},
        {"type": "solar", "stat_energy_from": "sensor.pv"},
        {
            "type": "battery",
            "stat_energy_from": "sensor.discharged",
            "stat_energy_to": "sensor.charged",
        },
        {"type": "gas", "stat_energy_from": "sensor.bought"},
    ]
    (await async_get_manager(home.hass)).data = {
        "energy_sources": sources,
        "device_consumption": [],
    }
    await home.set_up({}, HomeSettings(import_price=PRICE, export_price=PriceSettings(fixed=0.1)))

    assert value(home, "use_tomorrow") == pytest.approx(24)
    assert value(home, "cost_this_month") == pytest.approx(31 * (15 * 0.3 - 8 * 0.1))
    exported = read_site(await home.entry.runtime_data.async_export()).energy
    assert_allclose(exported[USE], np.ones(hours - 1))


@pytest.mark.parametrize("kind", ["power", "energy"])
async def test_a_live_meter_needs_no_recorder_and_its_record_survives_a_restart(home, kind):
    await home.set_up({}, HomeSettings(meter=home.set(METER, 800, kind)))
    assert home.state("use_tomorrow").state in ("unknown", "unavailable")
    for quarter in range(1, 14 * 4 + 2):
        await home.advance(minutes=15)
        home.set(METER, 800 + 0.2 * quarter * (kind == "energy"))
    await home.restart()
    await home.advance(minutes=15)

    assert value(home, "use_tomorrow") == pytest.approx(19.2, rel=0.03)
    assert home.state("cost_this_month").state in ("unknown", "unavailable")


async def test_another_meter_starts_a_new_record(home):
    await home.set_up({}, HomeSettings(meter=home.set(METER, 800, "power")))
    history = Table(hours_ago(48), HOUR, {"power": np.full(48, 800.0)})
    await home.entry.runtime_data.usage.async_seed(history)
    await home.advance(minutes=15)
    assert value(home, "use_tomorrow") == pytest.approx(19.2)

    other = home.entry.data | {"meter": home.set("sensor.other", 100, "power")}
    home.hass.config_entries.async_update_entry(home.entry, data=other)
    await home.advance(minutes=15)
    assert await home.entry.runtime_data.usage.async_history() is None


async def test_a_rooms_own_heating_is_not_in_the_other_load(home):
    await home.add(Thermostat("Unit"))
    room = RoomSettings(
        thermostats=("climate.unit",),
        temperature=home.set("sensor.t", 21, "temperature"),
        hvac_power=home.set("sensor.unit", 1000, "power"),
    )
    await home.set_up({"Study": room}, HomeSettings(meter=home.set(METER, 1450, "power")))
    await home.stay(hours=3)

    assert_allclose(
        home.entry.runtime_data.usage.other_load(time.time(), DAY // 900), 450, rtol=0.01
    )
