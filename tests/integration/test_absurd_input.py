"""Values that no sound device, form or automation gives, and lists of any length."""

import math
from datetime import timedelta

import probatio
import pytest
from homeassistant.util import dt as dt_util

from custom_components.smart_climate_opt.settings import PriceSettings
from simulation.devices import Light, Thermostat
from tests.integration.support.dialogs import Dialog
from tests.integration.support.single_room import plan_of, set_up_study


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
async def test_a_list_of_years_gives_the_prices_of_today(home, order):
    hour = dt_util.utcnow().replace(minute=0, second=0, microsecond=0)
    rows = [
        {"start": hour + timedelta(hours=ahead), "price": 0.5 if 0 <= ahead < 48 else 0.1}
        for ahead in range(-9000, 9000)
    ]
    entity = home.set("sensor.price", "unknown", unit_of_measurement="€/kWh", prices=rows[::order])
    await set_up_study(home, Thermostat("Valve"), price=PriceSettings(entity=entity))

    assert {(r["import_price"], r["price_estimated"]) for r in await plan_of(home)} == {(0.5, 0)}


async def test_a_long_list_that_never_changes_is_read_on_as_time_passes(home, monkeypatch):
    monkeypatch.setattr("custom_components.smart_climate_opt.sources.prices.rows._MAX_ROWS", 100)
    hour = dt_util.utcnow().replace(minute=0, second=0, microsecond=0)
    rows = [{"start": hour + timedelta(hours=ahead), "price": 0.5} for ahead in range(-200, 200)]
    entity = home.set("sensor.price", "unknown", unit_of_measurement="€/kWh", prices=rows)
    await set_up_study(home, Thermostat("Valve"), price=PriceSettings(entity=entity))
    await home.advance(minutes=30 * 60)

    assert not any(row["price_estimated"] for row in await plan_of(home))


async def test_absurd_attributes_do_not_stop_a_room(home, caplog):
    valve, lamp = Thermostat("Valve"), Light("Lamp")
    await set_up_study(home, valve, lamp, occupancy=(home.set("binary_sensor.desk", False),))
    degrees = ("min_temp", "max_temp", "target_temp_step", "temperature", "current_temperature")
    absurd = dict.fromkeys((*degrees, "hvac_modes", "supported_color_modes", "in_zones"), 1e308)

    for entity_id in (valve.entity_id, lamp.entity_id, "binary_sensor.desk"):
        home.set(entity_id, home.hass.states.get(entity_id).state, **absurd)
        await home.call("smart_climate_opt.optimize")

    assert not [record for record in caplog.records if record.levelname == "ERROR"]


async def test_absurd_numbers_are_refused_by_an_action_and_a_form(home):
    await set_up_study(home, Thermostat("Valve"))
    dialog = await Dialog.for_home(home.hass, home.entry)

    for value in (math.nan, math.inf, 1e30):
        with pytest.raises(probatio.Invalid):
            await home.call("smart_climate_opt.hold", duration=value)
        with pytest.raises(probatio.Invalid):
            await dialog.submit(import_price={"fixed": value})
