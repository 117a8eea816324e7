"""Whole days: the currency, the savings, and a restart in between."""

import json
from dataclasses import replace

import numpy as np
import pytest

from smart_climate_engine.control.controller import RoomController
from smart_climate_engine.control.memory import Memory
from smart_climate_engine.documents import from_document, to_document
from smart_climate_engine.room.model import fit_room
from smart_climate_engine.room.reading import Charge
from smart_climate_engine.room.spec import Blind, Lamp
from tests.made_up_room import (
    HEATER,
    SPLIT,
    USUAL_PRICE,
    VALVE,
    MadeUpRoom,
    at,
    during,
    heating,
    outlook_of,
    spec_of,
)

pytestmark = pytest.mark.filterwarnings("error")


def afternoon(currency=1):
    valve = replace(VALVE, fuel_price=0.1 * currency)
    spec = spec_of(SPLIT, valve, lamp=Lamp(), blind=Blind(), has_window=True, has_door=True)
    price = during(17, 19, 0.7 * currency, 0.21 * currency)
    usual = USUAL_PRICE * currency
    return MadeUpRoom(spec, time=at(13), occupied=during(14, 20), price=price, usual_price=usual)


def commands(moments):
    return [to_document(replace(moment.decision, plan=None)) for moment in moments]


def test_prices_a_hundred_times_as_large_give_the_same_commands():
    euros, cents = afternoon().run(8), afternoon(100).run(8)
    assert commands(euros) == commands(cents)
    assert len(euros[-1].memory.commands) > 3
    assert cents[-1].memory.savings.money == pytest.approx(100 * euros[-1].memory.savings.money)


def test_memory_survives_json_and_a_restart_neither_loses_nor_repeats_savings():
    steady, restarted = afternoon(), afternoon()
    for moment in restarted.run(5):
        text = json.dumps(to_document(moment.memory), allow_nan=False)
        restarted.memory = from_document(Memory, json.loads(text))
        assert restarted.memory == moment.memory
    restarted.controller = RoomController(restarted.spec, steady.controller.room.model, None)
    saved = restarted.run(1)[-1].memory.savings.money
    assert saved == pytest.approx(steady.run(6)[-1].memory.savings.money, abs=0.01)


@pytest.mark.parametrize("source", [HEATER, VALVE], ids=["electricity", "fuel"])
def test_the_savings_are_what_a_twin_with_a_plain_thermostat_pays_more(source):
    spec, habits = spec_of(source), {"occupied": during(17, 22), "air": 20.5, "outdoor": 0.0}
    model = fit_room(spec, MadeUpRoom(spec, **habits).live(days=5))
    ours, twin = (
        MadeUpRoom(spec, thermostats={source.id: heating(20.5)}, **habits) for _ in range(2)
    )
    for _ in range(96):
        ours.advance()
    for _ in range(2 * 96):
        twin.advance()
    ours.controller = RoomController(spec, model, None)
    saved = ours.run(24)[-1].memory.savings.money
    assert twin.paid - ours.paid > 0.05 * twin.paid
    assert saved == pytest.approx(twin.paid - ours.paid, rel=0.3)


def test_nothing_is_counted_while_the_heating_is_not_ours():
    watched = {"heater": heating(15, charge=Charge.NOBODY)}
    assert MadeUpRoom(spec_of(HEATER), thermostats=watched).run(2)[-1].memory.savings.money == 0


def test_a_room_kept_warmer_than_the_plain_thermostats_shows_a_loss():
    spec = spec_of(HEATER, SPLIT)
    room = MadeUpRoom(spec, thermostats={"heater": heating(24, charge=Charge.PERSON)})
    saved = room.run(4)[-1].memory.savings.money
    assert -room.paid < saved < -0.3 * room.paid


def test_heat_drawn_from_the_next_room_is_no_saving():
    def saved(hall_temperature):
        room = MadeUpRoom(spec_of(HEATER), air=17.0, thermostats={"heater": heating(17)})
        for _ in range(24):
            hall = np.full(len(room.log), hall_temperature)
            log, outlook = room.log.with_columns({"hall_temperature": hall}), outlook_of(room.time)
            _, room.memory = room.controller.decide(room.reading(), log, outlook, room.memory)
            room.advance()
        return room.memory.savings.money

    assert 0 < saved(20.5) < 0.98 * saved(np.nan)
