"""A sensor is lent to a room and taken away, and the room keeps its reading."""

import numpy as np
import pytest
from homeassistant.helpers import entity_registry as er

from tests.integration.support.dialogs import CLEAR, Dialog
from tests.integration.support.learnt_home import LearntHome
from tests.integration.support.study import running, set_up_study

LENT = "sensor.study_temperature"


@pytest.fixture
async def learnt(home):
    return await LearntHome(home).set_up()


async def choose(home, room, temperature):
    dialog = await Dialog.for_room(home.hass, home.entry, room)
    result = await dialog.submit(sensors={"temperature": temperature})
    assert result["reason"] == "reconfigure_successful"
    await home.advance()


async def cleared(home):
    await choose(home, "study", CLEAR)


async def deleted(home):
    er.async_get(home.hass).async_remove(LENT)
    home.hass.states.async_remove(LENT)


async def put_in_another_area(home):
    er.async_get(home.hass).async_update_entity(LENT, area_id="attic")
    home.set(LENT, 12.0)


async def chosen_for_another_room(home):
    er.async_get(home.hass).async_update_entity(LENT, area_id=None)
    await choose(home, "attic", LENT)
    home.set(LENT, 12.0)


@pytest.mark.parametrize("take_away", [cleared, deleted, put_in_another_area])
async def test_the_room_keeps_its_reading_with_no_notice(home, learnt, take_away):
    before = float(learnt.shown().state)
    learnt.dead.add("study_temperature")
    await take_away(home)
    await home.advance(10)
    assert float(learnt.shown().state) == pytest.approx(before, abs=0.02)
    await learnt.live(2)
    assert learnt.shown().attributes["source"] == "estimated"
    assert learnt.error() < 0.5
    assert home.notices == []


async def test_a_sensor_belongs_to_the_room_that_chose_it_last(home, learnt):
    learnt.dead.add("study_temperature")
    await chosen_for_another_room(home)
    await home.restart()
    assert learnt.shown().attributes["source"] == "estimated"
    assert float(learnt.shown(room="Attic").state) == 12
    assert home.notices == []


async def test_two_rooms_share_a_sensor_that_stays_in_its_area(home, learnt):
    await choose(home, "attic", LENT)
    assert learnt.shown().attributes["source"] == "measured"
    assert learnt.shown(room="Attic").state == learnt.shown().state


async def test_the_reading_outlasts_the_log(home, learnt):
    await cleared(home)
    logs = [running(home, room).stored_log._path for room in ("study", "kitchen", "attic")]
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    for log in logs:
        log.unlink()
    await home.hass.config_entries.async_setup(home.entry.entry_id)
    await learnt.live(2)
    assert np.isnan(running(home).log["temperature"]).all()
    assert learnt.shown().attributes["source"] == "estimated"
    assert learnt.error() < 0.6


async def test_the_past_of_a_sensor_from_elsewhere_is_not_the_rooms(home):
    learnt = await LearntHome(home).set_up(temperature=None)
    virtual = home.entry.runtime_data.virtual
    assert np.isfinite(virtual.trusted("study", running(home).log)["temperature"]).any()
    await choose(home, "study", LENT)
    await learnt.live(1)
    trusted = home.entry.runtime_data.virtual.trusted("study", running(home).log)
    assert np.isfinite(trusted["temperature"]).sum() == 4


async def test_a_sensor_deleted_too_early_gives_a_notice(home):
    await set_up_study(home)
    home.hass.states.async_remove(LENT)
    await home.advance(minutes=50)
    assert home.notices.count("sensor_left") == 1
    assert home.state("virtual_temperature", "Study").state == "unavailable"


async def test_one_of_our_own_entities_is_never_taken_as_a_reading(home, learnt):
    own, study = home.entity_id("virtual_temperature", "Kitchen"), home.entry.subentries["study"]
    data = {**study.data, "temperature": own}
    home.hass.config_entries.async_update_subentry(home.entry, study, data=data)
    await learnt.live(1)
    assert learnt.shown().attributes["source"] == "estimated"
