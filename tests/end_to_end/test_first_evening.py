"""From nothing to a trained room on a dashboard, as a new user would go."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from smart_climate_engine.site import read_site

INTEGRATION = "/config/integrations/integration/smart_climate_opt"
THERMOSTAT, COMFORT = "climate.living_room_thermostat", "climate.living_room_comfort"
TITLE = "<img src=x> & <b>Lounge</b>"
# The unit, a new band, and a setpoint by hand that the room wants at no time of day.
UNITS = {"metric": ("°C", (19, 23), 28), "us_customary": ("°F", (66, 74), 82)}


@pytest.mark.parametrize("unit_system", UNITS)
def test_set_up_train_watch_and_override(page, server, unit_system, tmp_path):
    unit, band, by_hand = UNITS[unit_system]
    set_up_by_area(page, unit)
    server.add_history()
    train_over_http(server, tmp_path)
    exchange_files(page, tmp_path)

    card = open_card(page)
    expect(card.get_by_role("button", name=TITLE)).to_contain_text(unit)
    read_by_keyboard(card, unit)

    change = {"entity_id": COMFORT, "target_temp_low": band[0], "target_temp_high": band[1]}
    server.request("/api/services/climate/set_temperature", change)
    expect(card).to_contain_text(f"Comfort {band[0]}–{band[1]} {unit}")
    override_and_resume(card, server, by_hand)
    show_advice(card, server)
    edit_card(page)


def set_up_by_area(page, unit):
    page.goto("/config/integrations/dashboard/add?domain=smart_climate_opt")
    page.get_by_role("button", name="OK", exact=True).click()
    expect(page.get_by_text("Weather: Sky")).to_be_visible()
    page.get_by_role("button", name="Next").click()

    expect(page.get_by_text("fill in the room")).to_be_visible()
    page.get_by_role("button", name="Next").click()

    expect(page.get_by_text("Devices: Living room thermostat")).to_be_visible()
    page.get_by_role("textbox", name="Name").fill("Living room")
    page.locator("ha-selector-boolean", has_text="Heating and cooling").locator("ha-switch").click()
    page.get_by_role("heading", name="Comfort", exact=True).click()
    lowest = page.get_by_role("spinbutton", name="Lowest temperature")
    expect(lowest).to_have_value({"°C": "20", "°F": "68"}[unit])
    page.get_by_role("button", name="Submit").click()
    page.get_by_role("button", name=re.compile("finish", re.IGNORECASE)).click()


def train_over_http(server, folder):
    trainer = Path(sys.executable).with_name("smart-climate-opt")
    done = subprocess.run(
        [trainer, "train", "--url", server.url, "--scenarios", "500", "--out", "bundle.zip"],
        cwd=folder,
        env=os.environ | {"SMART_CLIMATE_OPT_TOKEN": server.token},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    entry = server.request("/api/config/config_entries/entry?domain=smart_climate_opt")[0]
    diagnostics = server.request(f"/api/diagnostics/config_entry/{entry['entry_id']}")["data"]
    assert diagnostics["rooms"][0]["policy"]["proposals_made"] > 0


def exchange_files(page, folder):
    page.goto(INTEGRATION)
    page.get_by_role("button", name="Configure", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the export").click()
    (room,) = read_site(download.value.path().read_bytes()).rooms.values()
    assert room.spec.comfort.temperature_min == 20

    for file, answer in (
        (download.value.path(), "not a bundle"),
        (folder / "bundle.zip", "now in use for: Living room"),
    ):
        with page.expect_response("**/api/file_upload"):
            page.locator("input[type=file]").set_input_files(file)
        page.get_by_role("button", name="Use this bundle").click()
        expect(page.get_by_text(answer)).to_be_visible()


def open_card(page):
    """On a phone, with the frontend's own script late: the card must wait for it."""
    card = {"type": "custom:smart-climate-opt-card", "entity": COMFORT, "name": TITLE}
    dashboard = {"url_path": "my-rooms"}
    for message in (
        dashboard | {"type": "lovelace/dashboards/create", "title": "Rooms"},
        dashboard | {"type": "lovelace/config/save", "config": {"views": [{"cards": [card]}]}},
    ):
        page.evaluate("m => document.querySelector('home-assistant').hass.callWS(m)", message)
    page.set_viewport_size({"width": 360, "height": 740})
    page.route("**/app.*.js", lambda route: (page.wait_for_timeout(1000), route.continue_()))
    page.goto("/my-rooms")
    return page.locator("smart-climate-opt-card")


def read_by_keyboard(card, unit):
    chart = card.get_by_role("slider")
    assert chart.bounding_box()["width"] < 360
    readings = rf"Temperature: [\d.]+ {unit}, Heating.*, Price: .*€.*/kWh, Solar power: [\d.]+ kW"
    expect(chart).to_have_attribute("aria-valuetext", re.compile(f"^Now, {readings}"))
    for key, row in (("PageDown", 92), ("End", 191), ("ArrowLeft", 190)):
        chart.press(key)
        expect(chart).to_have_attribute("aria-valuenow", str(row))
        expect(chart).to_have_attribute("aria-valuetext", re.compile(rf"^\w+ \d.*, {readings}"))


def override_and_resume(card, server, by_hand):
    change = {"entity_id": THERMOSTAT, "temperature": by_hand}
    server.request(
        "/api/services/climate/set_hvac_mode", {"entity_id": THERMOSTAT, "hvac_mode": "heat"}
    )
    server.request("/api/services/climate/set_temperature", change)
    expect(card).to_contain_text("set it by hand")
    server.request("/api/services/smart_climate_opt/optimize", {})
    card.page.wait_for_timeout(1000)
    assert left_as_set(server, by_hand)

    card.get_by_role("button", name="Resume").press("Enter")
    expect(card).not_to_contain_text("by hand")
    deadline = time.monotonic() + 30
    while left_as_set(server, by_hand):
        assert time.monotonic() < deadline, "the room did not take the thermostat back"
        time.sleep(0.2)


def show_advice(card, server):
    """Real advice depends on the hour at which this runs, so its state is written directly."""
    path = "/api/states/sensor.living_room_window_advice"
    attributes = server.request(path)["attributes"] | {"reason": "stale_air"}
    server.request(path, {"state": "open", "attributes": attributes})
    expect(card.get_by_role("listitem").first).to_have_text("Open the windowThe air is stale")


def edit_card(page):
    page.unroute_all()
    page.set_viewport_size({"width": 1000, "height": 900})
    page.goto("/my-rooms/0")
    # With ?edit=1 in the address, a busy machine does not always reach the editing mode.
    expect(page.locator("smart-climate-opt-card svg").first).to_be_visible()
    page.get_by_role("button", name="Edit dashboard").click()
    page.locator("hui-card-options").get_by_role("button", name="Edit").click()
    editor = page.locator("hui-dialog-edit-card")
    editor.get_by_role("textbox", name="Title").fill("Den")
    expect(editor.locator("smart-climate-opt-card")).to_contain_text("Den")


def left_as_set(server, setpoint):
    state = server.request(f"/api/states/{THERMOSTAT}")
    return state["state"] == "heat" and state["attributes"]["temperature"] == setpoint
