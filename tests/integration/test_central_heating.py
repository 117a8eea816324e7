"""Three valves on a boiler and one split unit, with no lux or presence sensor."""

from itertools import pairwise

import pytest

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import SourceKind
from custom_components.smart_climate_opt.settings import HomeSettings, PriceSettings, SourceSettings
from simulation.devices import Switch, Thermostat, Weather
from tests.integration.support.heated_room import HeatedRoom, live
from tests.integration.support.single_room import split_unit


@pytest.mark.parametrize(
    ("gas", "electricity", "cheaper"),
    [(0.06, 0.45, "climate.lounge_valve"), (0.16, 0.20, "climate.split_unit")],
)
async def test_every_room_is_kept_warm_by_its_cheaper_source(home, gas, electricity, cheaper):
    boiler, split, sky = Switch("Boiler"), split_unit(), Weather("Sky")
    valves = {name: Thermostat(f"{name} valve") for name in ("Lounge", "Kitchen", "Bedroom")}
    rooms = [HeatedRoom(name, {valve: 1800}, 19, boiler=boiler) for name, valve in valves.items()]
    lounge = rooms[0]
    lounge.heaters[split] = 2500
    await home.add(boiler, split, sky, *valves.values())
    on_gas = SourceSettings(kind=SourceKind.FUEL, fuel_price=gas, efficiency=0.9)
    for room in rooms:
        room.report(home)
    await home.set_up(
        {r.name: r.settings(sources={valves[r.name].entity_id: on_gas}) for r in rooms},
        HomeSettings(
            import_price=PriceSettings(fixed=electricity),
            weather=sky.entity_id,
            boiler=boiler.entity_id,
        ),
    )
    await live(home, *rooms, hours=2)
    lounge.delivered.clear()
    temperatures = await live(home, *rooms, hours=8)

    assert all(19.5 < value < 21.5 for each in temperatures.values() for value in each)
    assert lounge.delivered[cheaper] > 0.9 * sum(lounge.delivered.values())
    switched = [call.time for call in home.calls_to(boiler)]
    assert switched
    assert all((later - earlier).total_seconds() >= 600 for earlier, later in pairwise(switched))


async def test_the_boiler_rests_when_no_room_wants_heat(home):
    boiler, valve, sky = Switch("Boiler"), Thermostat("Valve"), Weather("Sky")
    room = HeatedRoom("Lounge", {valve: 1800}, 18, boiler=boiler)
    await home.add(boiler, valve, sky)
    room.report(home)
    on_gas = SourceSettings(kind=SourceKind.FUEL, fuel_price=0.1)
    await home.set_up(
        {room.name: room.settings(sources={valve.entity_id: on_gas})},
        HomeSettings(weather=sky.entity_id, boiler=boiler.entity_id),
    )
    await live(home, room, hours=0.5)
    assert boiler.is_on
    assert home.state("heat_demand").state == "on"

    room.temperature = 24
    await live(home, room, hours=1)
    assert not boiler.is_on
    assert home.state("heat_demand").state == "off"
