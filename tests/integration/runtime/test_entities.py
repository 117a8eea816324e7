"""What users see and set."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import entity_registry as er
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM

import custom_components.smart_climate_opt as integration
from custom_components.smart_climate_opt.diagnostics import async_get_config_entry_diagnostics
from custom_components.smart_climate_opt.engine.smart_climate_engine.control.decision import (
    AdviceReason,
    Notice,
    Status,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import (
    Comfort,
    Preference,
)
from simulation.devices import Cover, Light, Switch, Thermostat
from tests.integration.support.study import add_room, past_log, running, set_up_study, winter

COMFORT = "climate.study_comfort"
MANUAL = Path(__file__).parents[3] / "docs/entities.md"
MORNING = Preference(
    occupant="Ada", from_hour=6, to_hour=11, temperature_min=22, temperature_max=26
)


def band(home):
    attributes = home.state("comfort", "Study").attributes
    return attributes["target_temp_low"], attributes["target_temp_high"]


async def test_the_manual_names_exactly_the_entities_there_are(home):
    await home.add(Light("Lamp"), Cover("Blind"), Switch("Boiler"))
    _, room = await add_room(
        home,
        lights=("light.lamp",),
        covers=("cover.blind",),
        manual_blind=True,
        doors=(home.set("binary_sensor.door", False),),
        humidity=home.set("sensor.humidity", 45, "humidity"),
        co2=home.set("sensor.co2", 600, "carbon_dioxide"),
    )
    await home.set_up({"Study": room}, winter(home, boiler="switch.boiler"))

    ours = {e.entity_id for e in er.async_entries_for_config_entry(er.async_get(home.hass), "home")}
    tables = re.findall(r"^\|.*", MANUAL.read_text(), re.MULTILINE)
    assert ours == set(re.findall(r"`(\w+\.(?:study|smart_climate)_\w+)`", "".join(tables)))
    assert home.state("price_now").state == "0.3"
    assert home.state("price_now").attributes["unit_of_measurement"] == "EUR/kWh"
    assert home.state("virtual_co2", "Study").attributes["source"] == "measured"
    assert home.state("use_today").state == "unavailable"


def test_every_status_reason_and_notice_has_a_text():
    texts = json.loads((Path(integration.__file__).parent / "translations/en.json").read_text())
    sensors = texts["entity"]["sensor"]

    assert set(sensors["status"]["state"]) == set(Status)
    assert set(sensors["door_advice"]["state_attributes"]["reason"]["state"]) == set(AdviceReason)
    assert set(texts["issues"]) >= set(Notice)
    assert all(f"`{status}`" in MANUAL.read_text() for status in Status)


async def test_a_new_band_reaches_the_valve_within_seconds(home):
    valve = await set_up_study(home, temperature=20.2)

    await home.call("climate.set_temperature", COMFORT, target_temp_low=23, target_temp_high=26)
    assert band(home) == (23, 26)
    await home.advance(5)

    assert valve.target_temperature >= 23


@pytest.mark.parametrize(
    ("modes", "target", "expected"),
    [
        (["heat", "off"], 21, (21, 25)),
        (["heat", "off"], 24, (24, 26)),
        (["cool", "off"], 24, (20, 24)),
        (["off", "cool"], 21, (19, 21)),
    ],
)
async def test_one_temperature_moves_the_edge_that_matters(home, modes, target, expected):
    await home.add(unit := Thermostat("Unit", hvac_modes=modes, hvac_mode=modes[0]))
    await set_up_study(home, temperature=22, thermostats=(unit.entity_id,))

    await home.call("climate.set_temperature", COMFORT, temperature=target)

    assert band(home) == expected


async def test_a_change_during_a_preference_lasts_until_that_ends(home):
    await set_up_study(home, comfort=(comfort := Comfort(preferences=(MORNING,))))
    assert band(home) == (22, 26)

    await home.call("climate.set_temperature", COMFORT, temperature=23)
    await home.restart()
    assert band(home) == (23, 26)
    assert running(home).decision.temperature_min == 23
    assert running(home).lasting_spec.comfort.preferences == (MORNING,)

    await home.advance_to(11, 1)
    assert band(home) == (20, 25)
    tomorrow = home.clock.now.timestamp() + 20 * 3600
    assert running(home).choices.comfort(comfort, tomorrow, "Europe/Berlin") == comfort


async def test_off_keeps_only_frost_protection(home):
    valve = await set_up_study(home)

    await home.call("climate.turn_off", COMFORT)
    await home.advance(minutes=20)
    assert valve.target_temperature < 10 or valve.hvac_mode == "off"
    assert home.state("comfort", "Study").attributes["hvac_action"] == "off"

    await home.call("climate.set_temperature", COMFORT, temperature=21, hvac_mode="heat_cool")
    await home.advance(minutes=20)
    assert valve.target_temperature >= 21


async def test_the_control_switch_lets_go_and_takes_over(home):
    await set_up_study(home)

    await home.call("switch.turn_off", "switch.study_heating_control")
    await home.restart()
    assert home.state("status", "Study").state == "watching"

    await home.call("switch.turn_on", "switch.study_heating_control")
    await home.advance(5)
    assert home.state("status", "Study").state == "heating"


@pytest.mark.parametrize(
    ("action", "entity_id", "data"),
    [
        ("climate.set_temperature", COMFORT, {"temperature": "nan"}),
        ("number.set_value", "number.study_air_weight", {"value": "nan"}),
    ],
)
async def test_what_is_not_a_number_is_refused(home, action, entity_id, data):
    await set_up_study(home)

    with pytest.raises(ServiceValidationError):
        await home.call(action, entity_id, **data)


async def test_fahrenheit_in_the_band_the_error_and_the_plan(home):
    home.hass.config.units = US_CUSTOMARY_SYSTEM
    await set_up_study(home)
    await running(home).async_add_history(past_log(home, days=1))

    await home.call("climate.set_temperature", COMFORT, target_temp_low=68, target_temp_high=75)
    await home.advance(5)
    row = (await home.call("smart_climate_opt.get_plan"))["rooms"][0]["plan"][0]

    assert band(home) == (68, 75)
    assert (row["temperature_min"], row["outdoor_temperature"]) == pytest.approx(
        (68, 37.4), abs=0.5
    )
    error = home.state("status", "Study").attributes["model_error"]
    assert error == pytest.approx(1.8 * running(home).model.error_k, abs=0.01)


async def test_the_savings_show_the_air_that_people_had(home):
    await set_up_study(home)
    co2, occupied = np.tile([800.0, 800, 1400, 3000], 24), np.tile([1.0, 1, 1, 0], 24)
    log = past_log(home, days=1).with_columns({"co2": co2, "occupied": occupied})

    await running(home).async_add_history(log)
    await home.advance(5)

    attributes = home.state("estimated_savings").attributes
    assert (attributes["mean_co2"], attributes["stale_air_percent"]) == (1000, 33)


async def test_diagnostics_tell_the_state_but_not_who_or_where(home):
    _, room = await add_room(home, "Ada", comfort=Comfort(preferences=(MORNING,)))
    await home.set_up({"Ada": room}, winter(home, people=(home.set("person.ada", "home"),)))

    report = await async_get_config_entry_diagnostics(home.hass, home.entry)

    text = json.dumps(report).lower()
    assert [word for word in ("ada", "52.5,", "berlin") if word in text] == []
    assert report["rooms"][0]["reading"]["temperature"] == 18
    assert report["rooms"][0]["reading"]["anyone_home"] == "**REDACTED**"
    (preference,) = report["rooms"][0]["settings"]["comfort"]["preferences"]
    assert (preference["from_hour"], preference["temperature_min"]) == ("**REDACTED**", 22)
    assert report["rooms"][0]["policy"] == {"proposals_made": 0, "proposals_kept": 0}


async def test_a_single_temperature_pushes_no_edge_out_of_the_entitys_range(home):
    await set_up_study(home)
    await home.call("climate.set_temperature", "climate.study_comfort", temperature=34)

    shown = home.state("comfort", "Study").attributes
    assert (shown["target_temp_low"], shown["target_temp_high"]) == (34, shown["max_temp"])
