"""Home Assistant's real stores on disk, which the harness replaces by a dictionary."""

import shutil
from contextlib import asynccontextmanager
from datetime import UTC

import pytest
from homeassistant.helpers import issue_registry as ir
from homeassistant.util import dt as dt_util

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import Place
from simulation.core import running_core
from tests.integration.support.home import SimulatedHome
from tests.integration.support.study import running, set_up_study

BERLIN = Place(time_zone="Europe/Berlin", latitude=52.5, longitude=13.4)


@asynccontextmanager
async def home_in(folder, clock):
    async with running_core(str(folder), BERLIN) as hass:
        try:
            yield SimulatedHome(hass, clock)
        finally:
            await hass.config_entries.async_unload("home")
            dt_util.set_default_time_zone(UTC)


@pytest.fixture
async def killed(tmp_path, clock):
    """The integration's files as a kill leaves them, seconds after the user's last change."""
    async with home_in(tmp_path / "first", clock) as home:
        await set_up_study(home)
        await home.advance(minutes=30)
        await home.call("climate.set_temperature", "climate.study_comfort", temperature=22)
        await home.call("smart_climate_opt.hold", duration="01:00:00")
        await home.advance(5)
        others = shutil.ignore_patterns("core.*")
        return shutil.copytree(tmp_path / "first", tmp_path / "second", ignore=others)


async def test_a_kill_loses_no_choice_no_hold_and_no_finished_row(killed, clock):
    async with home_in(killed, clock) as home:
        await set_up_study(home)

        assert home.state("comfort", "Study").attributes["target_temp_low"] == 22
        assert home.state("status", "Study").attributes["held"] == ["heating"]
        assert running(home).log["temperature"].tolist() == [18, 18]


@pytest.mark.parametrize(
    "damaged",
    [b'{"version": 1, "da', b"\x00\xff" * 99, b"[1]", b'{"version": 2, "data": {}}', b'{"a": 1}'],
    ids=["cut short", "binary", "a list", "newer", "another shape"],
)
async def test_damaged_stores_are_kept_and_reported_and_the_room_runs(tmp_path, clock, damaged):
    (storage := tmp_path / ".storage").mkdir()
    for name in ("choices", "devices"):
        (storage / f"smart_climate_opt.{name}").write_bytes(damaged)

    async with home_in(tmp_path, clock) as home:
        valve = await set_up_study(home)

        assert valve.target_temperature >= 20
        assert len(ir.async_get(home.hass).issues) == 2
    assert [path.read_bytes() for path in storage.glob("smart_climate_opt.*.*")] == [damaged] * 2
