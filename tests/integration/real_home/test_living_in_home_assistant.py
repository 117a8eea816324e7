"""Restarts, renames, the recorder, the event loop and what can be installed."""

import ast
import json
import subprocess
import sys
import threading
from pathlib import Path

import homeassistant
import pytest
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.json import json_bytes
from pytest_homeassistant_custom_component.common import async_capture_events

import custom_components.smart_climate_opt as integration
from simulation.devices import Light
from tests.integration.support.bundles import bundle, smallest_policy
from tests.integration.support.dialogs import Dialog
from tests.integration.support.study import add_room, past_log, running, set_up_study, winter

pytestmark = pytest.mark.real_home
FOLDER = Path(integration.__file__).parent


@pytest.mark.parametrize("open_before_set_up", [False, True])
async def test_a_pause_for_the_window_outlasts_a_restart_and_then_ends(home, open_before_set_up):
    valve, room = await add_room(home)
    home.set("binary_sensor.study_window", open_before_set_up)
    await home.set_up({"Study": room}, winter(home))
    home.set("binary_sensor.study_window", True)
    await home.advance(minutes=5)
    home.calls.clear()

    await home.restart()
    await home.advance(minutes=15)
    assert home.calls == []
    assert valve.target_temperature < 10
    assert home.state("status", "Study").state == "window_open"

    home.set("binary_sensor.study_window", False)
    await home.advance(minutes=3)
    assert valve.hvac_mode == "heat"
    assert 20 <= valve.target_temperature <= 25
    assert home.state("comfort", "Study").attributes["target_temp_low"] == 20


async def test_a_cycle_that_changes_nothing_writes_no_state(home):
    await set_up_study(home, temperature=23, control_heating=False)
    await home.advance(minutes=30)
    changes = async_capture_events(home.hass, EVENT_STATE_CHANGED)

    await home.advance(hours=1)

    assert [event.data["entity_id"] for event in changes] == []
    assert max(len(json_bytes(state.attributes)) for state in home.hass.states.async_all()) < 1000


async def test_control_follows_renames_and_keeps_what_it_knew(home):
    await home.add(lamp := Light("Lamp"))
    valve = await set_up_study(home, lights=(lamp.entity_id,), control_lamps=True)
    await running(home).async_add_history(past_log(home, days=1))
    await home.call("smart_climate_opt.hold", devices="lamps")
    learnt, registry = running(home).model.parameters, er.async_get(home.hass)

    registry.async_update_entity("light.lamp", new_entity_id="light.desk")
    registry.async_update_entity(valve.entity_id, new_entity_id="climate.between")
    await home.advance()
    registry.async_update_entity("climate.between", new_entity_id="climate.radiator")
    await home.advance(10)
    home.set("binary_sensor.study_window", True)
    await home.advance(minutes=5)

    assert home.calls[-1].entity_id == "climate.radiator"
    assert valve.target_temperature < 10
    assert running(home).settings.lights == ("light.desk",)
    assert home.state("status", "Study").attributes["held"] == ["lamps"]
    assert running(home).model.parameters == learnt
    assert home.notices == []


async def test_a_deleted_entity_is_reported_and_the_room_and_its_form_carry_on(home):
    await home.add(lamp := Light("Lamp"))
    valve = await set_up_study(home, lights=(lamp.entity_id,), control_lamps=True)

    er.async_get(home.hass).async_remove("light.lamp")
    await home.advance(5)
    assert home.notices == ["entity_missing"]

    home.set("binary_sensor.study_window", True)
    await home.advance(minutes=5)
    assert valve.target_temperature < 10

    for lights, notices in ((["light.lamp"], ["entity_missing"]), ([], [])):
        dialog = await Dialog.for_room(home.hass, home.entry, "study")
        assert dialog.values["devices"]["lights"] == ["light.lamp"]
        saved = await dialog.submit(devices={"lights": lights})
        await home.advance(minutes=50)
        assert (saved["reason"], home.notices) == ("reconfigure_successful", notices)


async def test_no_file_import_or_model_work_happens_in_the_event_loop(home):
    await set_up_study(home)
    heavy = {"fit_room", "decide", "log_of", "write", "decode", "_with_arrays"}
    in_loop, elsewhere = set(), set()

    def watcher(found):
        def note(frame, event, argument):
            if event == "c_call" and argument.__name__ in ("open", "scandir", "listdir"):
                found.add("file access")
            elif event == "call" and frame.f_code.co_name == "_find_and_load":
                found.add(f"import {frame.f_locals['name']}")
            elif frame.f_code.co_name in heavy and FOLDER.name in frame.f_code.co_filename:
                found.add(frame.f_code.co_name)

        return note

    trained = bundle(smallest_policy())
    history, before = past_log(home, days=0.25), sys.getprofile()
    threading.setprofile_all_threads(watcher(elsewhere))
    sys.setprofile(watcher(in_loop))
    try:
        await home.entry.runtime_data.async_install_bundle(trained)
        await home.reload()
        await running(home).async_add_history(history)
        await home.advance(minutes=15)
        await home.entry.runtime_data.async_export()
    finally:
        threading.setprofile_all_threads(before)

    assert in_loop == set()
    assert elsewhere >= heavy | {"file access"}


def test_numpy_loads_none_of_its_parts_in_the_event_loop(tmp_path):
    command = [sys.executable, "-m", "tests.integration.support.first_start", tmp_path]

    printed = subprocess.check_output(command, cwd=FOLDER.parents[1], text=True)

    assert printed.split() == ["heating"]


def test_only_what_home_assistant_ships_is_needed():
    constraints = (Path(homeassistant.__file__).parent / "package_constraints.txt").read_text()
    shipped = {line.partition("==")[0].lower() for line in constraints.splitlines()}
    imported = set()
    for path in FOLDER.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])

    assert "numpy" in imported
    assert imported - sys.stdlib_module_names - shipped == {"homeassistant"}
    assert json.loads((FOLDER / "manifest.json").read_text())["requirements"] == ["numpy>=2.0"]
