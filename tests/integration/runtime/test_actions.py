"""The actions, the advice event, and the automations that the manual builds on them."""

import re
import shutil
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import probatio
import pytest
import yaml
from homeassistant.components import persistent_notification
from homeassistant.core import callback
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers.service import async_get_all_descriptions
from homeassistant.helpers.template import render_complex
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import (
    MockConfigEntry,
    MockModule,
    mock_integration,
    mock_platform,
)

from custom_components.smart_climate_opt.engine.smart_climate_engine.table import Table
from simulation.devices import Light
from tests.integration.support.study import add_room, running, set_up_study, winter

ROOT = Path(__file__).parents[3]


@pytest.fixture
def phone(home):
    """The app's device action, without the app, which needs cameras and speech to import."""
    notes = []

    async def notify(hass, config, variables, context):
        notes.append({key: render_complex(config[key], variables) for key in ("message", "data")})

    schema = cv.DEVICE_ACTION_BASE_SCHEMA.extend(
        {"type": "notify", "message": cv.template, "data": cv.template_complex}
    )
    action = SimpleNamespace(ACTION_SCHEMA=schema, async_call_action_from_config=notify)
    mock_integration(home.hass, MockModule("mobile_app"))
    mock_platform(home.hass, "mobile_app.device_action", action)
    (entry := MockConfigEntry(domain="mobile_app")).add_to_hass(home.hass)
    device = dr.async_get(home.hass).async_get_or_create(
        config_entry_id=entry.entry_id, identifiers={("mobile_app", "phone")}
    )
    return SimpleNamespace(device_id=device.id, notes=notes)


async def set_up_stuffy_rooms(home, *names):
    rooms = {}
    for name in names:
        co2 = home.set(f"sensor.{name.lower()}_co2", 600, "carbon_dioxide")
        occupancy = home.set(f"binary_sensor.{name.lower()}_occupancy", True, "occupancy")
        _, rooms[name] = await add_room(home, name, 21, co2=co2, occupancy=(occupancy,))
    await home.set_up(rooms, winter(home))
    for room in rooms.values():
        home.set(room.co2, 2200)
    await home.advance(5)


async def test_a_hold_leaves_the_valve_alone_until_resumed(home):
    valve = await set_up_study(home)
    await home.call("smart_climate_opt.hold", room=running(home).device_id, duration={"hours": 3})
    assert home.state("status", "Study").attributes["hold_until"] == "2027-01-12T13:01:10+01:00"
    home.calls.clear()

    home.set("binary_sensor.study_window", True)
    await home.advance(minutes=30)
    assert home.calls == []

    await home.call("smart_climate_opt.resume", room="study")
    await home.advance(minutes=3)
    assert valve.target_temperature < 10


async def test_optimize_decides_before_it_returns_and_the_plan_has_a_day(home):
    await set_up_study(home)
    home.set("sensor.study_temperature", 24)

    await home.call("smart_climate_opt.optimize")
    (room,) = (await home.call("smart_climate_opt.get_plan"))["rooms"]

    assert (room["room"], len(room["plan"])) == ("Study", 96)
    assert room["plan"][0]["start"] == "2027-01-12T10:00:00+01:00"
    assert room["plan"][0]["temperature"] == pytest.approx(24, abs=1)
    assert room["plan"][0]["import_price"] == 0.3


async def test_the_energy_forecast_comes_once_a_meter_has_a_history(home):
    _, room = await add_room(home, thermostats=())
    await home.set_up({"Study": room}, winter(home, meter=home.set("sensor.house", 500, "power")))
    with pytest.raises(HomeAssistantError, match="needs a meter"):
        await home.call("smart_climate_opt.get_energy_forecast")

    start = int(home.clock.now.timestamp()) // 3600 * 3600 - 120 * 3600
    await home.entry.runtime_data.usage.async_seed(
        Table(start, 3600, {"power": np.full(120, 500.0)})
    )
    await home.advance(minutes=20)
    hours = (await home.call("smart_climate_opt.get_energy_forecast"))["hours"]

    assert [hour["energy_kwh"] for hour in hours] == pytest.approx([0.5] * 38, abs=0.03)
    tomorrow = home.state("use_tomorrow")
    assert tomorrow.attributes["low"] <= float(tomorrow.state) == pytest.approx(12, abs=0.5)


async def test_bad_calls_say_what_is_wrong(home):
    await set_up_study(home)

    with pytest.raises(ServiceValidationError, match=r"no room Attic\. Choose one of: Study"):
        await home.call("smart_climate_opt.hold", room="Attic")
    for data in ({"duration": -5}, {"room": []}, {"devices": "fans"}):
        with pytest.raises(probatio.Invalid):
            await home.call("smart_climate_opt.hold", **data)
    await home.hass.config_entries.async_unload("home")
    with pytest.raises(ServiceValidationError, match="not loaded"):
        await home.call("smart_climate_opt.optimize")


async def test_every_action_is_described_with_its_fields(home):
    # Without a room: describing the climate actions too would need the voice libraries.
    assert await async_setup_component(home.hass, "smart_climate_opt", {})

    described = (await async_get_all_descriptions(home.hass))["smart_climate_opt"]

    actions = home.hass.services.async_services_for_domain("smart_climate_opt")
    assert len(actions) == 5
    for name, action in actions.items():
        assert set(described[name]["fields"]) == {str(key) for key in action.schema.schema}


async def test_advice_is_announced_once_with_a_ready_message(home):
    await set_up_stuffy_rooms(home, "Study")
    await home.restart()

    assert [event.data for event in home.advice] == [
        {
            "room": "Study",
            "room_id": "study",
            "device_id": running(home).device_id,
            "opening": "window",
            "move": "open",
            "reason": "stale_air",
            "message": "Study: open the window. The air is stale.",
        }
    ]
    state = home.state("window_advice", "Study")
    assert (state.state, state.attributes["reason"]) == ("open", "stale_air")


async def test_the_homes_cap_survives_a_restart_and_never_holds_back_a_close(home):
    with patch("custom_components.smart_climate_opt.runtime.announcer.HOME_PROMPTS_PER_DAY", 1):
        await set_up_stuffy_rooms(home, "Study", "Den")
        home.set("binary_sensor.study_window", True)
        await home.restart()
        await home.advance(minutes=15)
        home.set("sensor.study_co2", 450)
        await home.advance(minutes=20)

    told = [(event.data["room"], event.data["move"]) for event in home.advice]
    assert told == [("Study", "open"), ("Study", "close")]


async def test_the_manuals_automations_run(home):
    examples = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/entities.md").read_text(), re.DOTALL)
    automations = [yaml.safe_load(example) for example in examples]
    assert await async_setup_component(home.hass, "persistent_notification", {})
    assert await async_setup_component(home.hass, "automation", {"automation": automations})
    messages = []
    persistent_notification.async_register_callback(
        home.hass,
        callback(lambda _, notes: messages.extend(note["message"] for note in notes.values())),
    )
    await home.add(Light("Lamp"))
    await set_up_study(
        home, 21, lights=("light.lamp",), co2=home.set("sensor.co2", 2200, "carbon_dioxide")
    )

    home.set("media_player.study", "playing")
    await home.advance(5)
    await home.call("automation.trigger", "automation.the_study_s_next_day")

    assert home.state("status", "Study").attributes["held"] == ["lamps"]
    assert messages[0] == "Study: open the window. The air is stale."
    assert re.fullmatch(r"\d+\.\d kWh", messages[-1])
    await home.call("automation.turn_off", "all")


@pytest.mark.parametrize(("only_den", "rooms_told"), [(False, ["Study", "Den"]), (True, ["Den"])])
async def test_the_blueprint_sends_advice_to_a_phone(home, phone, only_den, rooms_told):
    shutil.copytree(ROOT / "blueprints", home.hass.config.path("blueprints"))
    rooms = {
        name: (await add_room(home, name, 21, co2=home.set("sensor.co2", 600, "carbon_dioxide")))[1]
        for name in ("Study", "Den")
    }
    await home.set_up(rooms, winter(home))
    chosen = {"phone": phone.device_id, "rooms": [running(home, "den").device_id] * only_den}
    blueprint = {"path": "smart_climate_opt/advice_to_phone.yaml", "input": chosen}
    assert await async_setup_component(
        home.hass, "automation", {"automation": {"use_blueprint": blueprint}}
    )

    home.set("sensor.co2", 2200)
    await home.advance(5)

    assert [(note["message"], note["data"]["tag"]) for note in phone.notes] == [
        (f"{room}: open the window. The air is stale.", f"advice_{room.lower()}_window")
        for room in rooms_told
    ]
