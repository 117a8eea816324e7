"""What goes to the trainer, and what comes back."""

import weakref
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

from custom_components.smart_climate_opt.engine.smart_climate_engine.bundle import (
    Bundle,
    RoomBundle,
    write_bundle,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.control.policy import (
    Policy,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.errors import InputError
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.model import RoomModel
from custom_components.smart_climate_opt.engine.smart_climate_engine.site import read_site
from custom_components.smart_climate_opt.storage.room_log import RoomLog
from tests.integration.support.bundles import bundle, smallest_policy
from tests.integration.support.study import add_room, past_log, running, set_up_study, winter

STORED_BUNDLE = Path(__file__).parents[2] / "trainer/samples/bundle-v1.zip"


@pytest.fixture(scope="module")
def policy():
    return smallest_policy()


async def install(home, data):
    return await home.entry.runtime_data.async_install_bundle(data)


async def test_the_export_has_the_whole_log_and_the_room_as_it_is_set_now(home):
    await set_up_study(home)
    await running(home).stored_log.async_merge(log := past_log(home, days=60))
    await home.call("climate.set_temperature", "climate.study_comfort", temperature=21)

    site = read_site(await home.entry.runtime_data.async_export())

    study = site.rooms["study"]
    assert (site.place.time_zone, study.spec.comfort.temperature_min) == ("Europe/Berlin", 21)
    assert [source.id for source in study.spec.sources] == ["climate.study_valve"]
    assert study.log.start == log.start
    np.testing.assert_allclose(study.log["temperature"], log["temperature"], atol=1e-5)


async def test_the_export_does_not_hold_all_logs_at_once(home):
    await home.set_up({name: (await add_room(home, name))[1] for name in "ABCD"}, winter(home))
    for room_id in "abcd":
        await running(home, room_id).stored_log.async_merge(past_log(home, days=2))
    whole, blocks, held = RoomLog.whole, [], []

    def watched(log):
        table = whole(log)
        blocks.append(weakref.ref(table["temperature"].base))
        held.append(sum(block() is not None for block in blocks))
        return table

    with patch.object(RoomLog, "whole", watched):
        site = read_site(await home.entry.runtime_data.async_export())

    assert max(held) <= 2
    assert [len(room.log) for room in site.rooms.values()] == [192] * 4
    assert site.sensors.targets == tuple(f"{room_id}_temperature" for room_id in "abcd")


async def test_a_reload_frees_the_old_bundle_without_the_garbage_collector(home, policy):
    await set_up_study(home)
    await install(home, bundle(policy))
    old_home, old_policy = home.entry.runtime_data, weakref.ref(running(home).policy)

    await home.reload()

    assert home.entry.runtime_data is not old_home
    assert old_policy() is None
    assert running(home).policy is not None


@pytest.mark.parametrize("room", [{"key": "study"}, {"key": "a", "name": " STUDY"}])
async def test_a_bundle_takes_effect_at_once_and_after_a_restart(home, policy, room):
    await set_up_study(home)

    assert await install(home, bundle(policy, days=30, **room)) == ["Study"]
    assert running(home).proposals_made == 1
    await home.restart()

    assert running(home).proposals_made >= 1
    assert home.state("status", "Study").attributes["days_of_data"] == 30


@pytest.mark.parametrize(
    ("own_days", "age", "expected_days"), [(5, 0, 30), (5, 9000, 5), (1, 9000, 30)]
)
async def test_the_newer_model_is_used_unless_it_knows_next_to_nothing(
    home, policy, own_days, age, expected_days
):
    await set_up_study(home)
    now = home.clock.now.timestamp()
    running(home).async_use_model(RoomModel(days=own_days, fitted_until=now))

    await install(home, bundle(policy, days=30, fitted_until=now - age))

    assert running(home).model.days == expected_days


async def test_the_bundle_of_an_earlier_release_still_decides(home):
    await home.set_up({"Office": (await add_room(home, "Office"))[1]}, winter(home))
    stored = await home.hass.async_add_executor_job(STORED_BUNDLE.read_bytes)

    assert await install(home, stored) == ["Office", "virtual sensors", "energy forecast"]
    assert running(home, "office").proposals_made == 1
    assert home.notices == []


async def test_a_few_hours_of_log_do_not_replace_a_trained_model(home, policy):
    await set_up_study(home)
    await install(home, bundle(policy, days=30))

    await running(home).async_add_history(past_log(home, days=0.5))

    assert running(home).model.days == 30


async def test_a_refused_bundle_leaves_the_one_in_use(home, policy):
    await set_up_study(home)
    await install(home, good := bundle(policy, days=30))
    other = bundle(policy, days=9, fitted_until=1)

    with pytest.raises(InputError, match="bundle"):
        await install(home, other[:-40])
    with pytest.raises(InputError, match=r"rooms \[Attic\], and the home has \[Study\]"):
        await install(home, bundle(policy, key="a", name="Attic"))
    with (
        patch.object(Policy, "propose", side_effect=IndexError),
        pytest.raises(InputError, match="do not run"),
    ):
        await install(home, other)
    with (
        patch("os.rename", side_effect=OSError),
        pytest.raises(InputError, match="cannot be stored"),
    ):
        await install(home, other)

    assert running(home).model.days == 30
    assert await home.hass.async_add_executor_job(stored_bundle(home).read_bytes) == good


def stored_bundle(home):
    return Path(home.hass.config.path(".storage/smart_climate_opt/home/bundle.zip"))


async def test_a_damaged_stored_bundle_is_kept_and_the_room_runs_without(home):
    stored_bundle(home).parent.mkdir(parents=True)
    stored_bundle(home).write_bytes(b"PK broken")

    valve = await set_up_study(home)

    assert valve.target_temperature >= 20
    assert home.notices == ["damaged_file"]
    assert len(list(stored_bundle(home).parent.glob("bundle.zip.damaged*"))) == 1


async def test_a_rooms_name_goes_before_another_rooms_key(home, policy):
    await set_up_study(home)
    rooms = {
        key: RoomBundle(name=name, model=RoomModel(days=days, fitted_until=2e9), policy=policy)
        for key, name, days in (("front", "Study", 30), ("Study", "Guest room", 40))
    }

    await install(home, write_bundle(Bundle(rooms=rooms)))

    assert running(home).model.days == 30
