"""When decisions are made, and what a fault in one does."""

from datetime import timedelta
from itertools import pairwise
from unittest.mock import patch

import pytest
from homeassistant.core import CoreState
from homeassistant.exceptions import HomeAssistantError

from custom_components.smart_climate_opt.engine.smart_climate_engine.control.controller import (
    RoomController,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.control.memory import (
    Memory,
    Savings,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.model import RoomModel
from tests.integration.support.study import add_room, past_log, running, set_up_study, winter


@pytest.fixture
def readings():
    """What each decision was made on."""
    seen, decide = [], RoomController.decide

    def spy(controller, reading, *args, **kwargs):
        seen.append(reading)
        return decide(controller, reading, *args, **kwargs)

    with patch.object(RoomController, "decide", spy):
        yield seen


async def test_a_cold_room_is_heated_on_its_first_day(home):
    valve = await set_up_study(home)

    assert valve.target_temperature >= 20
    assert home.state("status", "Study").state == "heating"
    assert home.notices == []


async def test_decisions_come_each_quarter_hour_and_at_five_to(home, readings):
    await set_up_study(home)
    await home.advance_to(10, 12)
    readings.clear()

    await home.advance_to(11, 5)

    assert [divmod(r.time % 3600, 60) for r in readings] == [(m, 2) for m in (15, 30, 45, 55, 0)]


async def test_states_written_at_the_quarter_hour_give_one_decision_that_sees_them(home, readings):
    await set_up_study(home)
    await home.advance_to(10, 15)
    readings.clear()

    home.set("binary_sensor.study_window", True)
    home.set("sensor.study_temperature", 18.4)
    await home.advance(30)

    assert [(r.window_open, r.temperature) for r in readings] == [(True, 18.4)]
    assert running(home).log["temperature"][-1] == pytest.approx(18.4)


async def test_an_open_window_pauses_only_its_own_room_within_seconds(home, readings):
    (valve, study), (_, den) = await add_room(home), await add_room(home, "Den")
    await home.set_up({"Study": study, "Den": den}, winter(home))
    await home.advance(minutes=2)
    readings.clear()

    home.set("binary_sensor.study_window", True)
    await home.advance(5)

    assert len(readings) == 1
    assert home.state("status", "Study").state == "window_open"
    await home.advance(minutes=3)
    assert valve.target_temperature < 10


async def test_an_event_during_a_decision_is_not_lost(home):
    await set_up_study(home)
    await home.advance(60)
    decide = RoomController.decide

    def open_the_window_meanwhile(*args, **kwargs):
        home.hass.loop.call_soon_threadsafe(home.set, "binary_sensor.study_window", True)
        return decide(*args, **kwargs)

    with patch.object(RoomController, "decide", open_the_window_meanwhile):
        await home.call("smart_climate_opt.optimize")
    await home.advance(5)

    assert home.state("status", "Study").state == "window_open"


async def test_nothing_is_decided_before_home_assistant_has_started(home):
    home.hass.set_state(CoreState.starting)
    await set_up_study(home)
    await home.advance(minutes=20)

    assert home.calls == []
    assert home.state("status", "Study").state == "unavailable"


async def test_a_fault_in_one_room_stops_no_other_and_leaves_no_setback(home, caplog):
    (valve, study), (other, den) = await add_room(home), await add_room(home, "Den")
    home.set("binary_sensor.study_window", True)
    await home.set_up({"Study": study, "Den": den}, winter(home))
    await home.advance(minutes=5)
    assert valve.target_temperature < 10
    decide = RoomController.decide

    def fail_in_the_study(controller, *args, **kwargs):
        if controller.room.spec.name == "Study":
            raise ZeroDivisionError
        return decide(controller, *args, **kwargs)

    with patch.object(RoomController, "decide", fail_in_the_study):
        home.set("binary_sensor.den_window", True)
        await home.advance(hours=1)
        with pytest.raises(HomeAssistantError, match="no plan for Study"):
            await home.call("smart_climate_opt.optimize")
        with pytest.raises(HomeAssistantError, match="no plan for Study"):
            await home.call("smart_climate_opt.get_plan", room="Study")

    assert other.target_temperature < 10
    assert valve.target_temperature >= 16
    assert home.notices == ["room_fault"]
    assert caplog.text.count("Cannot decide for Study") == 1
    assert home.state("status", "Study").state == "unavailable"
    assert home.state("heating_control", "Study").state == "on"
    await home.advance(minutes=20)
    assert home.notices == []
    assert valve.target_temperature < 10


async def test_a_young_model_learns_every_six_hours_and_at_night(home):
    await set_up_study(home)
    fits = {0.0}
    for hour in range(19):
        home.set("sensor.study_temperature", 19 + hour % 2 / 10)
        await home.advance(hours=1)
        fits.add(running(home).model.fitted_until)

    times = sorted(fits)[1:]
    assert [timedelta(seconds=b - a) for a, b in pairwise(times)] == [
        timedelta(hours=hours) for hours in (6, 6, 3)
    ]
    assert home.state("status", "Study").attributes["days_of_data"] == 0.7


async def test_learnt_state_that_cannot_be_used_is_dropped_and_the_room_runs(home):
    valve = await set_up_study(home)
    room = running(home)
    room.async_use_model(RoomModel(parameters=None, days=30))
    room.memory = Memory(savings=Savings(money=4.0))

    home.set("binary_sensor.study_window", True)
    await home.advance(minutes=3)

    assert valve.target_temperature < 10
    assert home.notices == ["learning_again"]
    assert float(home.state("estimated_savings").state) == pytest.approx(4, abs=0.1)


async def test_a_fit_that_fails_stops_no_other_rooms(home, caplog):
    rooms = {name: (await add_room(home, name))[1] for name in ("Study", "Den")}
    await home.set_up(rooms, winter(home))
    for room_id in ("study", "den"):
        await running(home, room_id).stored_log.async_merge(past_log(home, days=0.25))

    with patch("custom_components.smart_climate_opt.runtime.room.fit_room") as fit:
        fit.side_effect = [ZeroDivisionError, RoomModel(days=9)]
        await home.advance_to(10, 11)

    assert "Cannot fit the model of Study" in caplog.text
    assert [running(home, room_id).model.days for room_id in ("study", "den")] == [0, 9]


async def test_the_debug_log_tells_each_decision_and_command(home, caplog):
    caplog.set_level("DEBUG", "custom_components.smart_climate_opt")
    await set_up_study(home)

    assert "Study is heating: thermostats {'climate." in caplog.text
    assert "to set_temperature {'temperature': " in caplog.text
