"""Loading, reloading, disabling and removing the home and its rooms."""

from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

import pytest
from homeassistant.config_entries import ConfigEntryDisabler, ConfigEntryState, ConfigSubentry
from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from custom_components.smart_climate_opt.engine.smart_climate_engine.documents import to_document
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import (
    Comfort,
    Preference,
)
from simulation.devices import Light
from tests.integration.support.study import add_room, past_log, running, set_up_study, winter


@pytest.fixture
async def paused_valve(home):
    """A valve that we have turned right down, for an open window."""
    valve = await set_up_study(home)
    home.set("binary_sensor.study_window", True)
    await home.advance(minutes=20)
    assert valve.target_temperature < 10
    home.calls.clear()
    return valve


def stored_files(home):
    return sorted(path.name for path in Path(home.hass.config.path(".storage")).rglob("*.log"))


async def reconfigure(home, **changes):
    settings = replace(running(home).settings, **changes)
    subentry = home.entry.subentries["study"]
    home.hass.config_entries.async_update_subentry(home.entry, subentry, data=to_document(settings))
    await home.advance(5)


async def test_a_reload_sends_nothing(home, paused_valve):
    await home.reload()
    await home.advance(minutes=5)

    assert home.calls == []


async def test_no_work_begins_once_home_assistant_is_stopping(home, paused_valve):
    usage = home.entry.runtime_data.usage
    decision, forecast = running(home).decision, usage.state

    home.hass.bus.async_fire(EVENT_HOMEASSISTANT_STOP)
    await home.advance(hours=1)

    assert usage.state is forecast
    assert running(home).decision is decision


async def test_disabling_hands_back_and_enabling_takes_over_again(home, paused_valve):
    entries = home.hass.config_entries
    await entries.async_set_disabled_by("home", ConfigEntryDisabler.USER)
    await home.advance(hours=1)
    assert paused_valve.target_temperature >= 16
    assert len(home.calls) == 1

    await entries.async_set_disabled_by("home", None)
    await home.advance(minutes=5)
    assert paused_valve.target_temperature < 10


async def test_removal_hands_back_and_leaves_nothing(home, paused_valve, hass_storage):
    assert stored_files(home) == ["study.log"]

    await home.hass.config_entries.async_remove("home")
    await home.advance(hours=7)

    assert paused_valve.target_temperature >= 16
    assert stored_files(home) == []
    assert [key for key in hass_storage if key.startswith("smart_climate_opt")] == []


async def test_damaged_files_go_with_their_room_and_with_the_home(home):
    await set_up_study(home)
    folder = Path(home.hass.config.path(".storage"))
    log = folder / "smart_climate_opt/home/study.log.damaged-20270101T000000"
    store, foreign = folder / "smart_climate_opt.models.corrupt.2027", folder / "other.models"
    log.parent.mkdir(parents=True, exist_ok=True)
    for path in (log, store, foreign):
        path.touch()

    await home.reload()
    assert log.exists()

    home.hass.config_entries.async_remove_subentry(home.entry, "study")
    await home.advance(minutes=2)
    assert (log.exists(), store.exists()) == (False, True)

    await home.hass.config_entries.async_remove("home")
    assert (store.exists(), foreign.exists()) == (False, True)


async def test_removing_a_room_hands_back_and_forgets_it(home, paused_valve, hass_storage):
    home.hass.config_entries.async_remove_subentry(home.entry, "study")
    await home.advance(minutes=2)

    assert paused_valve.target_temperature >= 16
    assert stored_files(home) == []
    assert hass_storage["smart_climate_opt.memory"]["data"]["rooms"] == {}


async def test_disabling_a_rooms_device_hands_back(home, paused_valve):
    dr.async_get(home.hass).async_update_device(
        running(home).device_id, disabled_by=dr.DeviceEntryDisabler.USER
    )
    await home.advance(minutes=20)

    assert paused_valve.target_temperature >= 16


async def test_a_new_room_runs_at_once_in_its_area(home):
    await set_up_study(home)
    area = ar.async_get(home.hass).async_create("Den")
    valve, den = await add_room(home, "Den", area=area.id)
    data = MappingProxyType(to_document(den))

    home.hass.config_entries.async_add_subentry(
        home.entry,
        ConfigSubentry(
            data=data, subentry_id="den", subentry_type="room", title="Den", unique_id=None
        ),
    )
    await home.advance(10)

    assert valve.target_temperature >= 20
    assert home.entity_id("comfort", "Den") == "climate.den_comfort"
    assert dr.async_get(home.hass).async_get(running(home, "den").device_id).area_id == area.id


async def test_choices_holds_and_what_was_learnt_survive_a_restart(home):
    await set_up_study(home)
    await running(home).async_add_history(past_log(home, days=1))
    await home.call("climate.set_temperature", "climate.study_comfort", temperature=21.5)
    await home.call("number.set_value", "number.study_cost_weight", value=3)
    await home.call("smart_climate_opt.hold", duration="05:00:00")
    await home.advance(5)
    before, model = home.state("status", "Study").attributes, running(home).model

    await home.restart()

    assert home.state("comfort", "Study").attributes["target_temp_low"] == 21.5
    assert running(home).spec.weights.cost == 3
    assert home.state("status", "Study").attributes == before
    assert (before["days_of_data"], before["held"]) == (1, ["heating"])
    assert running(home).model.parameters == model.parameters


async def test_a_band_from_the_entity_yields_only_to_a_new_one_in_the_form(home):
    await set_up_study(home)
    await home.call("climate.set_temperature", "climate.study_comfort", temperature=22)

    await reconfigure(home, hold_minutes=30)
    assert home.state("comfort", "Study").attributes["target_temp_low"] == 22
    await reconfigure(home, comfort=Comfort(temperature_min=19))
    assert home.state("comfort", "Study").attributes["target_temp_low"] == 19
    await reconfigure(home, comfort=Comfort())
    assert home.state("comfort", "Study").attributes["target_temp_low"] == 20


async def test_new_preferences_end_an_exception_to_the_old_ones(home):
    all_day = Preference(temperature_min=21, temperature_max=25)
    await set_up_study(home, comfort=Comfort(preferences=(all_day,)))
    await home.call("climate.set_temperature", "climate.study_comfort", temperature=23)

    await reconfigure(home, comfort=Comfort(preferences=(replace(all_day, temperature_min=19),)))

    assert home.state("comfort", "Study").attributes["target_temp_low"] == 19


async def test_a_switch_goes_with_the_devices_that_it_controlled(home):
    await home.add(lamp := Light("Lamp"))
    await set_up_study(home, lights=(lamp.entity_id,))
    assert er.async_get(home.hass).async_get("switch.study_lamp_control")

    await reconfigure(home, lights=())

    assert er.async_get(home.hass).async_get("switch.study_lamp_control") is None


async def test_unreadable_settings_stop_only_their_room(home):
    (_, study), (valve, den) = await add_room(home), await add_room(home, "Den")
    await home.set_up({"Study": replace(study, hold_minutes="long"), "Den": den}, winter(home))
    await home.advance(10)

    assert home.notices == ["invalid_room"]
    assert valve.target_temperature >= 20


async def test_unreadable_home_settings_are_named(home):
    await set_up_study(home)

    home.hass.config_entries.async_update_entry(home.entry, data={"weather": 5})
    await home.advance(5)

    assert home.entry.state is ConfigEntryState.SETUP_ERROR
    assert "HomeSettings.weather" in home.entry.reason


async def test_an_entity_that_never_comes_is_reported_until_it_does(home):
    await set_up_study(home, illuminance="sensor.late")
    await home.advance(minutes=25)
    assert home.notices == []

    await home.advance(minutes=25)
    assert home.notices == ["entity_missing"]

    home.set("sensor.late", 200, "illuminance")
    await home.advance(minutes=15)
    assert home.notices == []
