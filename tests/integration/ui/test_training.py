"""The export and the bundle, through the endpoints and through the dialog."""

import asyncio
import re
from dataclasses import replace
from io import BytesIO

import pytest
from aiohttp import ClientError, FormData
from homeassistant.setup import async_setup_component

from custom_components.smart_climate_opt.api import BUNDLE_URL, EXPORT_URL
from custom_components.smart_climate_opt.engine.smart_climate_engine.bundle import BUNDLE, Bundle
from custom_components.smart_climate_opt.engine.smart_climate_engine.sensors.model import (
    SensorModels,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.site import read_site

CONTENT = Bundle(sensors=SensorModels(time_zone="Europe/Berlin"))
GOOD = BUNDLE.write(CONTENT)
BAD = {
    "damaged": lambda: GOOD[:-30],
    "not a Smart Climate Opt bundle": lambda: b"time,temperature",
    "format version 2": lambda: replace(BUNDLE, version=2).write(CONTENT),
    "over the limit of 64 MB": lambda: GOOD.ljust(BUNDLE.max_bytes + 1),
}


@pytest.fixture
async def client(running, hass_client):
    return await hass_client()


async def test_export_holds_the_room_and_its_log(running, client):
    await running.advance(minutes=20)
    answer = await (await client.get(EXPORT_URL)).read()
    room = read_site(answer).rooms["study"]
    assert room.spec.name == "Study"
    assert room.log["temperature"][-1] == 19


async def test_refused_bundles_leave_the_one_in_use(running, client):
    answer = await client.post(BUNDLE_URL, data=GOOD)
    assert await answer.json() == {"message": "Now in use: virtual sensors"}
    in_use = running.entry.runtime_data.bundle

    for cause, make in BAD.items():
        answer = await client.post(BUNDLE_URL, data=BytesIO(make()))
        assert answer.status == (413 if "limit" in cause else 400)
        assert cause in (await answer.json())["message"]
    assert running.entry.runtime_data.bundle is in_use


async def test_endless_upload_is_cut_off(client):
    async def endless():
        while True:
            yield bytes(1 << 20)

    assert (await client.post(BUNDLE_URL, data=endless())).status == 413


async def test_upload_that_breaks_off_changes_nothing(running, client, caplog):
    async def breaking():
        yield GOOD
        await asyncio.sleep(0)
        raise OSError

    with pytest.raises(ClientError):
        await client.post(BUNDLE_URL, data=breaking())
    assert (await client.get(EXPORT_URL)).status == 200
    assert running.entry.runtime_data.bundle is None
    assert "Traceback" not in caplog.text


async def test_endpoints_are_for_administrators(
    running, hass_client, hass_client_no_auth, hass_read_only_access_token
):
    for client in (await hass_client(hass_read_only_access_token), await hass_client_no_auth()):
        assert (await client.get(EXPORT_URL)).status == 401
        assert (await client.post(BUNDLE_URL, data=GOOD)).status == 401
    assert running.entry.runtime_data.bundle is None


async def test_stopped_integration_says_so(running, client):
    await running.hass.config_entries.async_unload(running.entry.entry_id)
    assert (await client.get(EXPORT_URL)).status == 409
    assert (await client.post(BUNDLE_URL, data=GOOD)).status == 409
    result = await running.hass.config_entries.options.async_init(running.entry.entry_id)
    assert result["reason"] == "not_loaded"


async def test_dialog_link_downloads_without_a_token_for_ten_minutes(
    running, hass_client, hass_client_no_auth
):
    await async_setup_component(running.hass, "config", {})
    client, start = await hass_client(), {"handler": running.entry.entry_id}
    form = await (await client.post("/api/config/config_entries/options/flow", json=start)).json()
    link = re.search(r'href="(.*?)"', form["description_placeholders"]["link_start"])[1]
    browser = await hass_client_no_auth()

    assert "study" in read_site(await (await browser.get(link)).read()).rooms
    await running.advance(minutes=11)
    assert (await browser.get(link)).status == 401


async def test_dialog_explains_each_refusal_and_then_takes_a_bundle(running, client):
    flows = running.hass.config_entries.options
    flow_id = (await flows.async_init(running.entry.entry_id))["flow_id"]

    async def upload(data):
        body = FormData()
        body.add_field("file", BytesIO(data), filename="bundle.zip")
        return (await (await client.post("/api/file_upload", data=body)).json())["file_id"]

    for cause, make in BAD.items():
        file_id = await upload(make())
        result = await flows.async_configure(flow_id, {"bundle": file_id})
        assert result["errors"] == {"bundle": "bundle_refused"}
        assert cause in result["description_placeholders"]["refusal"]
    result = await flows.async_configure(flow_id, {"bundle": file_id})
    assert "Choose the file again" in result["description_placeholders"]["refusal"]
    assert running.entry.runtime_data.bundle is None

    result = await flows.async_configure(flow_id, {"bundle": await upload(GOOD)})
    assert result["reason"] == "bundle_installed"
    assert running.entry.runtime_data.bundle.sensors
