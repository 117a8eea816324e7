"""The log and the stores, through crashes, damage and a full disk."""

import json
import shutil
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from homeassistant.config_entries import ConfigEntryState
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.storage import Store
from homeassistant.util.file import WriteError
from pytest_homeassistant_custom_component.common import MockConfigEntry
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)

from custom_components.smart_climate_opt.engine.smart_climate_engine.errors import InputError
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.log import COLUMNS
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.reading import Reading
from custom_components.smart_climate_opt.engine.smart_climate_engine.table import Table
from custom_components.smart_climate_opt.runtime.sampler import Sampler
from custom_components.smart_climate_opt.storage import log_format
from custom_components.smart_climate_opt.storage.room_log import MAX_ROWS, RoomLog
from simulation.devices import Light
from tests.integration.support.study import add_room, past_log, running, set_up_study, winter

SAMPLES = Path(__file__).parent / "samples"
ROW_BYTES = 4 * (len(COLUMNS) + 2)


def log_path(home):
    return Path(home.hass.config.path(".storage/smart_climate_opt/home/study.log"))


async def opened(home):
    log = RoomLog(home.hass, log_path(home))
    await log.async_load()
    return log


async def test_a_row_holds_means_over_the_quarter_hour_and_downtime_stays_a_gap(home):
    await set_up_study(home, hvac_power=home.set("sensor.power", 0, "power"))
    await home.advance_to(10, 20)
    home.set("sensor.power", 900)
    await home.advance_to(10, 25)
    home.set("sensor.power", 0)
    await home.advance_to(10, 31)
    assert running(home).log["hvac_power"] == pytest.approx([0, 300], abs=3)

    await home.restart(down_seconds=3600)
    await home.advance_to(11, 46)

    assert np.isnan(running(home).log["temperature"]).tolist() == [0, 0, 1, 1, 1, 1, 0]


async def test_a_kill_at_any_byte_of_a_write_loses_only_that_row(home):
    await (await opened(home)).async_merge(past_log(home, days=1))
    whole = log_path(home).read_bytes()

    for written in range(ROW_BYTES):
        rows, damage, _ = log_format.decode(whole[: len(whole) - ROW_BYTES + written])
        assert (len(rows), damage) == (95, None)

    log_path(home).write_bytes(whole[:-9])
    log = await opened(home)
    for _ in range(2):
        await home.advance(minutes=15)
        await log.async_append(past_log(home, days=1 / 96))
    assert np.isnan((await opened(home)).recent["temperature"]).nonzero()[0].tolist() == [95]
    assert home.notices == []


@pytest.mark.parametrize(
    ("damage", "rows_left"),
    [
        (lambda data: data[: -50 * ROW_BYTES] + bytes(ROW_BYTES) + data[-49 * ROW_BYTES :], 95),
        (lambda data: b"\xff" * 5000, 0),
        (lambda data: b"", 0),
        (lambda data: data.replace(b'"version": 1', b'"version": 2'), 0),
    ],
)
async def test_a_damaged_log_is_kept_and_the_room_runs(home, damage, rows_left):
    await (await opened(home)).async_merge(past_log(home, days=1))
    damaged = damage(log_path(home).read_bytes())
    log_path(home).write_bytes(damaged)

    valve = await set_up_study(home)

    assert valve.target_temperature >= 20
    assert home.notices == ["damaged_file"]
    assert [path.read_bytes() for path in log_path(home).parent.glob("*damaged*")] == [damaged]
    assert np.isfinite((await opened(home)).recent["temperature"]).sum() == rows_left


@pytest.mark.parametrize(
    "name", ["choices", "models", "memory", "devices", "sources", "virtual", "usage"]
)
async def test_a_damaged_store_is_kept_and_the_room_runs(home, hass_storage, name):
    key = f"smart_climate_opt.{name}"
    hass_storage[key] = {"version": 1, "key": key, "data": ["not", "a", "document"]}
    path = log_path(home).parents[2] / key
    path.parent.mkdir()
    path.write_text("as it was")

    valve = await set_up_study(home)

    assert valve.target_temperature >= 20
    assert home.notices == ["damaged_file"]
    assert [kept.read_text() for kept in path.parent.glob(f"{key}.damaged*")] == ["as it was"]


@pytest.mark.parametrize(
    ("lost", "switches"),
    [(["devices"], "off on"), (["choices"], "off on"), (["devices", "choices"], "off off")],
)
async def test_a_lost_store_never_switches_control_on(home, hass_storage, lost, switches):
    await home.add(lamp := Light("Lamp"))
    await set_up_study(home, lights=(lamp.entity_id,))
    await home.call("switch.turn_off", "switch.study_heating_control")
    await home.call("switch.turn_on", "switch.study_lamp_control")
    home.calls.clear()

    def damage():
        for name in lost:
            hass_storage[f"smart_climate_opt.{name}"]["data"] = "nonsense"

    await home.restart(meanwhile=damage)

    shown = [home.state(f"{kind}_control", "Study").state for kind in ("heating", "lamp")]
    assert (shown, home.calls) == (switches.split(), [])
    assert home.notices == ["damaged_file"] * len(lost)


async def test_a_choice_that_could_not_be_written_is_written_later(home, hass_storage):
    def fail(data):
        data["data_func"]()
        raise WriteError

    await set_up_study(home)
    with patch.object(Store, "_async_write_data", side_effect=fail):
        await home.call("climate.set_temperature", "climate.study_comfort", temperature=22)
        await home.advance(minutes=1)

    await home.restart()

    assert home.state("comfort", "Study").attributes["target_temp_low"] == 22


async def test_quiet_decisions_and_watched_devices_cost_no_writes(home):
    await home.add(lamp := Light("Lamp", is_on=True))
    await set_up_study(home, temperature=23, lights=(lamp.entity_id,))
    await home.stay(hours=1)
    write = Store._async_write_data  # the harness's mock
    write.reset_mock()

    for minute in range(0, 180, 3):
        lamp.report(brightness=20 + minute)
        await home.stay(minutes=3)

    written = [call.args[0].key for call in write.call_args_list]
    assert "smart_climate_opt.devices" not in written
    assert 0 < len(written) <= 2 * 3  # an hour's memory, and a young room's model


async def test_a_damaged_store_that_cannot_be_moved_is_not_written_over(home, hass_storage):
    key = "smart_climate_opt.models"
    hass_storage[key] = {"version": 1, "key": key, "data": "nonsense"}

    with patch.object(Path, "rename", side_effect=PermissionError):
        valve = await set_up_study(home)
    running(home).async_use_model(running(home).model)
    await home.advance(minutes=2)

    assert (home.notices, hass_storage[key]["data"]) == (["file_left"], "nonsense")
    assert valve.target_temperature >= 20


async def test_a_damaged_log_that_cannot_be_moved_is_not_written_over(home):
    log_path(home).parent.mkdir(parents=True)
    log_path(home).write_bytes(b"nonsense")

    with patch.object(Path, "rename", side_effect=PermissionError):
        await (await opened(home)).async_merge(past_log(home, days=1))

    assert (home.notices, log_path(home).read_bytes()) == (["cannot_write"], b"nonsense")


async def test_a_passing_read_error_loses_no_row_and_refuses_the_export(home):
    await (await opened(home)).async_merge(past_log(home, days=1))
    with patch.object(Path, "read_bytes", side_effect=OSError("I/O error")):
        await set_up_study(home)
        await home.advance(minutes=30)
        assert (sorted(home.notices), len(running(home).log)) == (["cannot_write", "file_left"], 2)
        with pytest.raises(InputError, match="log cannot be read"):
            await home.entry.runtime_data.async_export()

    await home.advance(minutes=15)
    await home.reload()

    assert np.isfinite(running(home).log["temperature"]).sum() == 96 + 3
    assert (home.notices, list(log_path(home).parent.glob("*damaged*"))) == ([], [])


async def test_an_export_reports_damage_that_came_since_the_start(home):
    await set_up_study(home)
    await home.advance(minutes=30)
    log_path(home).write_bytes(b"nonsense")

    await home.entry.runtime_data.async_export()

    assert (home.notices, len(running(home).stored_log.whole())) == (["damaged_file"], 2)


async def test_a_store_that_the_disk_cannot_read_is_waited_for(home):
    await set_up_study(home)
    await home.call("climate.set_temperature", "climate.study_comfort", temperature=22)
    failure = HomeAssistantError()
    failure.__cause__ = OSError("I/O error")

    with patch.object(Store, "async_load", side_effect=failure):
        await home.hass.config_entries.async_reload("home")
    assert home.entry.state is ConfigEntryState.SETUP_RETRY
    await home.advance(minutes=1)

    assert (running(home).band.low, home.notices) == (22, [])


async def test_what_a_removed_room_saved_stays_in_the_total(home, hass_storage):
    rooms = {name: (await add_room(home, name))[1] for name in ("Study", "Attic")}
    key = "smart_climate_opt.memory"
    data = {"rooms": {"study": {"savings": {"money": 2}}, "attic": {"savings": {"money": 5}}}}
    hass_storage[key] = {"version": 1, "key": key, "data": data}
    await home.set_up(rooms, winter(home))

    home.hass.config_entries.async_remove_subentry(home.entry, "attic")
    await home.advance(10)
    await home.restart()
    await home.advance(10)

    assert float(home.state("estimated_savings").state) == pytest.approx(7, abs=0.05)


async def test_a_full_disk_is_reported_and_the_rows_are_written_later(home, caplog):
    await set_up_study(home)
    await home.advance(minutes=15)
    open_file = Path.open

    def full(path, mode="r", *args, **kwargs):
        if "a" in mode:
            raise OSError("No space left on device")
        return open_file(path, mode, *args, **kwargs)

    with patch.object(Path, "open", full), patch("os.rename", side_effect=OSError):
        await home.advance(minutes=45)
    assert home.notices == ["cannot_write"]
    assert home.state("status", "Study").state != "unavailable"
    assert caplog.text.count("Cannot write") == 1

    await home.advance(minutes=15)
    assert home.notices == []
    assert np.isfinite((await opened(home)).recent["temperature"]).sum() == 5


async def test_the_file_is_cut_back_to_a_year_and_memory_holds_six_weeks(home):
    log_path(home).parent.mkdir(parents=True)
    longest = log_format.encode(log_format.rows_of(past_log(home, days=MAX_ROWS / 96)))
    log_path(home).write_bytes(longest)
    log = await opened(home)

    await home.advance(minutes=15)
    await log.async_append(past_log(home, days=1 / 96))

    assert len(longest) < 10e6
    assert len(log_format.decode(log_path(home).read_bytes())[0]) == 366 * 96
    assert (len(log.recent), len(log.whole())) == (42 * 96, 366 * 96)


async def test_history_fills_gaps_and_replaces_nothing(home):
    log = await opened(home)
    await log.async_merge(past_log(home, days=1, temperature=20))
    await log.async_merge(past_log(home, days=2, temperature=10))

    assert log.recent["temperature"].reshape(2, 96).mean(axis=1) == pytest.approx([10, 20])


@pytest.mark.parametrize("seed", range(5))
def test_any_table_comes_back_from_its_bytes(seed):
    random = np.random.default_rng(seed)
    values = random.normal(0, 100, (len(COLUMNS), 50)).astype(np.float32).astype(float)
    values[random.random(values.shape) < 0.4] = np.nan
    values[:, random.integers(1, 49, 10)] = np.nan
    table = Table(900 * 2_000_000, 900, dict(zip(COLUMNS, values, strict=True)))

    rows, damage, _ = log_format.decode(log_format.encode(log_format.rows_of(table)))
    back = log_format.table_of(rows, table.end - 1, 1000)

    assert (back.start, damage) == (table.start, None)
    np.testing.assert_array_equal([back[name] for name in COLUMNS], values)


def test_columns_are_found_by_name():
    table = Table(900, 900, {"temperature": np.array([21.0])})
    data = log_format.encode(log_format.rows_of(table))
    other_columns = data.replace(b'"co2"', b'"gone"').replace(b'"temperature"', b'"co2"')

    back = log_format.table_of(log_format.decode(other_columns)[0], 900, 10)

    assert back["co2"] == [21]
    assert np.isnan(back["temperature"])


async def test_a_new_room_learns_from_the_recorder_at_once(recorded_home):
    home = recorded_home
    for hour in range(12):
        home.set("sensor.study_temperature", 19 + hour % 3 / 10, "temperature")
        await home.advance(hours=1)
    await async_wait_recording_done(home.hass)

    await set_up_study(home)

    assert running(home).model.days == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
async def test_what_an_earlier_release_stored_still_opens(home, hass_storage, sample):
    hass_storage.update(json.loads((sample / "stores.json").read_text()))
    log_path(home).parent.mkdir(parents=True)
    shutil.copy(sample / "study.log", log_path(home))
    stored = json.loads((sample / "entry.json").read_text())
    home.entry = MockConfigEntry(domain="smart_climate_opt", entry_id="home", **stored)
    home.entry.add_to_hass(home.hass)
    await add_room(home)
    await home.add(Light("Lamp"))
    await home.advance(minutes=62)

    assert await home.hass.config_entries.async_setup("home")
    await home.advance(5)

    room = running(home)
    assert home.notices == []
    assert (room.band.low, room.spec.weights.cost, room.model.days) == (21.5, 2, 0.25)
    assert home.state("status", "Study").attributes["held"][-1] == "lamps"
    assert (len(room.log), room.log["temperature"][-1]) == (28, 18)


async def test_an_entry_of_a_later_release_is_left_as_it_is(home):
    stored = json.loads((SAMPLES / "version_1/entry.json").read_text()) | {"version": 2}
    entry = MockConfigEntry(domain="smart_climate_opt", **stored)
    entry.add_to_hass(home.hass)

    assert not await home.hass.config_entries.async_setup(entry.entry_id)

    assert entry.state is ConfigEntryState.MIGRATION_ERROR
    assert (entry.version, entry.data) == (2, stored["data"])


def test_a_jump_of_the_clock_makes_up_no_rows():
    sampler = Sampler()
    sampler.add(Reading(time=100, temperature=20))

    assert sampler.add(Reading(time=9000, temperature=21)) == []
    assert sampler.add(Reading(time=200, temperature=22)) == []
    late = sampler.add(Reading(time=960, temperature=23))
    assert [(r.time, r.temperature) for r in late] == [(200, 22), (900, 22)]
