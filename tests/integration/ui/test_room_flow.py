"""Adding and changing a room."""

from dataclasses import replace

import pytest
from homeassistant.data_entry_flow import InvalidData
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Preference
from custom_components.smart_climate_opt.settings import RoomSettings
from simulation.devices import Cover
from tests.integration.support.dialogs import CLEAR, Dialog

WISH = {"temperature_min": 21, "temperature_max": 23}
VALVE = {"thermostat": "climate.valve"}


def settings_of(home):
    return home.entry.runtime_data.rooms["study"].settings


async def change(home, **changes):
    dialog = await Dialog.for_room(home.hass, home.entry, "study")
    await dialog.submit(**changes)
    return dialog


async def test_area_fills_in_the_room_and_control_is_asked(house):
    await house.set_up({})
    ar.async_get(house.hass).async_create("Attic")
    dialog = await Dialog.for_room(house.hass, house.entry)
    assert dialog.values == {"area": "study"}

    await dialog.submit()
    assert dialog.open_sections == {"control", "heating"}
    assert dialog.values["name"] == "Study"
    assert dialog.values["devices"]["covers"] == ["cover.blind"]
    await dialog.submit(control={"control_heating": True})

    assert house.hass.states.get("switch.study_heating_control").state == "on"
    assert house.hass.states.get("switch.study_lamp_control").state == "off"


async def test_second_room_without_an_area_shares_only_the_thermostat(running):
    dialog = await Dialog.for_room(running.hass, running.entry)
    assert dialog.values == {}
    await dialog.submit()
    assert dialog.open_sections == {"control", "devices", "sensors"}

    await dialog.submit()
    assert dialog.errors == {"name": "name_missing", "devices": "room_empty"}
    devices = {"thermostats": ["climate.valve"], "lights": ["light.lamp"]}
    await dialog.submit(name=" study", devices=devices)
    assert dialog.errors == {"name": "name_taken", "devices": "device_in_other_room"}
    await dialog.submit(name="Hall", devices={"lights": []})
    assert [room.name for room in running.entry.runtime_data.rooms.values()] == ["Study", "Hall"]


@pytest.mark.parametrize(
    ("section", "mistake", "error", "remedy"),
    [
        ("comfort", {"temperature_min": 26}, "band_reversed", {"temperature_max": 27}),
        ("comfort", {"temperature_min": 6}, "frost_above_band", {"frost_temperature": 5}),
        ("times", {"sleep_from": "23:00:00"}, "sleep_incomplete", {"sleep_to": "07:00:00"}),
        ("times", {"bedroom": True}, "bedroom_needs_sleep", {"bedroom": False}),
        ("heating", {"sources": [VALVE, VALVE]}, "thermostat_twice", {"sources": [VALVE]}),
        (
            "heating",
            {"sources": [{"thermostat": "climate.other"}]},
            "thermostat_not_in_room",
            {"sources": []},
        ),
        (
            "occupants",
            {"preferences": [WISH | {"temperature_min": 24}]},
            "band_reversed",
            {"preferences": [WISH]},
        ),
        (
            "occupants",
            {"preferences": [WISH | {"from_hour": "08:00:00"}]},
            "period_incomplete",
            {"preferences": [WISH]},
        ),
    ],
)
async def test_each_mistake_has_a_way_out_that_keeps_the_rest(
    running, section, mistake, error, remedy
):
    dialog = await change(
        running, **{section: mistake}, light={"lamp_power_w": 55}, size={"area": CLEAR}
    )
    assert dialog.errors == {section: error}
    assert dialog.open_sections == {section}

    assert (await dialog.submit(**{section: remedy}))["reason"] == "reconfigure_successful"
    assert (settings_of(running).lamp_power_w, settings_of(running).area) == (55, None)


async def test_occupants_preferences_are_averaged_into_the_band(running):
    morning = {"occupant": "A", "from_hour": "06:30:00", "to_hour": "12:00:00"} | WISH
    other = {"occupant": "B", "temperature_min": 19, "temperature_max": 25}
    await change(running, occupants={"preferences": [morning, other]})
    await running.advance(5)

    assert settings_of(running).comfort.preferences[0] == Preference(
        occupant="A", from_hour=6.5, to_hour=12, **WISH
    )
    band = running.state("comfort", "Study").attributes
    assert (band["target_temp_low"], band["target_temp_high"]) == (20, 24)


async def test_form_and_entity_show_the_same_band(running):
    comfort = running.entity_id("comfort", "Study")
    await running.call("climate.set_temperature", comfort, target_temp_low=22, target_temp_high=25)
    dialog = await Dialog.for_room(running.hass, running.entry, "study")
    assert dialog.values["comfort"]["temperature_min"] == 22

    await dialog.submit(comfort={"temperature_min": 20})
    assert running.hass.states.get(comfort).attributes["target_temp_low"] == 20


async def test_discovered_awning_is_asked_about_in_the_same_form(house):
    await house.add(Cover("Terrace", device_class="awning"))
    er.async_get(house.hass).async_update_entity("cover.terrace", area_id="study")
    await house.set_up({})
    dialog = await Dialog.for_room(house.hass, house.entry)
    await dialog.submit()
    assert "awnings" in dialog.open_sections
    assert (await dialog.submit())["data"]["inverted_covers"] == ["cover.terrace"]


async def test_added_awning_is_asked_about_once(running):
    await running.add(Cover("Terrace", device_class="awning"))
    dialog = await change(running, devices={"covers": ["cover.blind", "cover.terrace"]})
    assert dialog.errors == {"awnings": "check_awning"}
    assert dialog.values["awnings"]["inverted_covers"] == ["cover.terrace"]

    await dialog.submit(awnings={"inverted_covers": []})
    assert (await change(running)).result["reason"] == "reconfigure_successful"
    assert settings_of(running).inverted_covers == ()


async def test_heat_source_follows_its_thermostat(running):
    await change(
        running,
        heating={"sources": [VALVE | {"kind": "Boiler or district heat", "fuel_price": 0.09}]},
    )
    (source,) = running.entry.runtime_data.rooms["study"].spec.sources
    assert (source.kind, source.fuel_price) == ("fuel", 0.09)

    await change(running, devices={"thermostats": []})
    assert not settings_of(running).sources


async def test_us_units_are_shown_and_metric_ones_stored(running):
    await change(running, comfort={"temperature_max": 24.37})
    running.hass.config.units = US_CUSTOMARY_SYSTEM
    dialog = await Dialog.for_room(running.hass, running.entry, "study")
    assert dialog.values["comfort"]["temperature_min"] == 68

    await dialog.submit(
        comfort={"temperature_min": 66.2},
        occupants={"preferences": [{"temperature_min": 68, "temperature_max": 77}]},
        awnings={"wind_limit": 22.37},
        size={"floor_area_m2": 215.3, "volume_m3": 1766},
    )
    stored = settings_of(running)
    assert (stored.comfort.temperature_min, stored.comfort.temperature_max) == (19, 24.37)
    assert stored.comfort.preferences == (Preference(temperature_min=20, temperature_max=25),)
    measures = (stored.wind_limit, stored.floor_area_m2, stored.volume_m3)
    assert measures == pytest.approx((10, 20, 50), abs=0.01)


async def test_deleted_entities_can_be_kept_or_cleared(running):
    await change(running, times={"sleep_from": "22:45:00", "sleep_to": "00:00:00"})
    before = settings_of(running)
    assert before.comfort.sleep == (22.75, 0)
    running.hass.states.async_remove("sensor.air")
    ar.async_get(running.hass).async_delete("study")

    await change(running)
    assert settings_of(running) == before
    await change(running, sensors={"temperature": CLEAR})
    assert settings_of(running) == replace(before, temperature=None)


async def test_own_entities_cannot_be_chosen(running):
    with pytest.raises(InvalidData):
        await change(running, devices={"thermostats": [running.entity_id("comfort", "Study")]})


async def test_names_in_the_description_stay_text(running):
    running.set("sensor.air", 19, friendly_name="![x](y) <b>")
    dialog = await Dialog.for_room(running.hass, running.entry, "study")
    assert dialog.result["description_placeholders"]["sensors"] == r"\!\[x\]\(y\) \<b\>"


async def test_a_room_with_unreadable_settings_does_not_block_the_others(house):
    study, attic = RoomSettings(temperature="sensor.air"), RoomSettings(hold_minutes="long")
    await house.set_up({"Study": study, "Attic": attic})

    await change(house, comfort={"temperature_min": 19})
    broken = await Dialog.for_room(house.hass, house.entry, "attic")

    assert settings_of(house).comfort.temperature_min == 19
    assert broken.result["reason"] == "invalid_settings"
    assert "invalid_settings" in broken.texts["abort"]
