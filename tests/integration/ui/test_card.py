"""What the card is told about a room."""

import re
from pathlib import Path

import pytest
from homeassistant.components.frontend import DATA_EXTRA_MODULE_URL
from homeassistant.setup import async_setup_component
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM

from custom_components.smart_climate_opt import card
from custom_components.smart_climate_opt.engine.smart_climate_engine.control.decision import Status
from tests.integration.support.dialogs import CLEAR, Dialog

FRONTEND = Path(card.__file__).parent / "frontend"


@pytest.fixture
async def read(running, hass_ws_client, hass_read_only_access_token):
    """Asks as a user who is no administrator."""

    async def read(entity_id="climate.study_comfort"):
        socket = await hass_ws_client(running.hass, hass_read_only_access_token)
        await socket.send_json_auto_id({"type": "smart_climate_opt/room", "entity_id": entity_id})
        answer = await socket.receive_json()
        await socket.close()
        return answer.get("result") or answer["error"]["message"]

    return read


async def test_log_and_plan_meet_at_the_present_quarter_hour(running, read):
    running.devices[0].report(hvac_action="heating")
    await running.advance_to(10, 14)
    running.set("sensor.air", 19.5)
    await running.advance_to(10, 20)
    room = await read()
    series, plan = room["series"], running.entry.runtime_data.rooms["study"].decision.plan

    assert room["start"] + 96 * 900 == plan.start
    assert room["now"] == pytest.approx(96 + 1 / 3)
    assert {len(values) for values in series.values()} == {192}
    assert series["temperature"][94:] == [None, 19.5, *plan["temperature"]]
    assert series["temperature_min"][:96] == [20] * 96
    assert series["load"][94:96] == [None, 1]
    assert 0 < max(series["load"][96:]) <= 1
    assert series["import_price"][95:97] == pytest.approx([0.3, 0.3])


async def test_temperatures_are_in_the_homes_unit(running, read):
    running.hass.config.units = US_CUSTOMARY_SYSTEM
    room = await read()
    assert room["temperature"] == pytest.approx(66.2)
    assert room["temperature_min"] == room["series"]["temperature_min"][0] == 68


async def test_room_with_only_a_lamp_has_all_its_rows(running, read):
    dialog = await Dialog.for_room(running.hass, running.entry, "study")
    await dialog.submit(devices={"thermostats": []}, sensors={"temperature": CLEAR})
    room = await read()
    assert (room["temperature"], room["has_thermostat"]) == (None, False)
    assert {len(values) for values in room["series"].values()} == {192}
    assert set(room["series"]["temperature"]) == {None}


async def test_card_is_told_why_there_is_nothing_to_show(running, read, hass_read_only_user):
    assert "choose the comfort entity" in await read("climate.valve")
    await running.hass.config_entries.async_unload(running.entry.entry_id)
    assert "not running" in await read()
    hass_read_only_user.mock_policy({"entities": {}})
    assert await read() == "Unauthorized"


async def test_card_registers_itself_with_the_frontend(house, hass_client):
    assert await async_setup_component(house.hass, "frontend", {})
    await house.set_up({})
    client = await hass_client()
    (url,) = house.hass.data[DATA_EXTRA_MODULE_URL].urls
    assert await (await client.get(url)).text() == (FRONTEND / "loader.js").read_text()


def test_every_status_has_its_sentence():
    source = (FRONTEND / "reasons.js").read_text()
    assert set(re.findall(r"^  (\w+): \(", source, re.MULTILINE)) == set(Status)
