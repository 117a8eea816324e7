from dataclasses import replace

import pytest
from homeassistant.core import State
from homeassistant.setup import async_setup_component
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM

from custom_components.smart_climate_opt.sources import units
from tests.integration.support.sources import local, now


async def test_states_become_the_engines_units_or_nothing(hass):
    hass.config.units = US_CUSTOMARY_SYSTEM
    cases = [
        (units.TEMPERATURE, "68", "°F", 20),
        (units.TEMPERATURE, "68", None, 20),
        (units.TEMPERATURE, "21.5", "C", 21.5),
        (units.TEMPERATURE, "293.15", "K", 20),
        (units.TEMPERATURE, "85", "°C", None),
        (units.TEMPERATURE, "20", "%", None),
        (units.POWER, "1.5", "kW", 1500),
        (units.POWER, "1.5", None, None),
        (units.WIND_SPEED, "36", "km/h", 10),
        (units.HUMIDITY, "0", "%", None),
        (units.CO2, "65535", "ppm", None),
        *((units.VOC, text, None, None) for text in ("nan", "inf", "unavailable", "")),
    ]
    for quantity, text, unit, expected in cases:
        state = State("sensor.any", text, {"unit_of_measurement": unit})
        assert quantity.of(hass, state) == expected, (text, unit)


@pytest.mark.parametrize(("kind", "minutes"), [("motion", 10), ("occupancy", 5), ("presence", 0)])
async def test_a_room_stays_occupied_for_a_while_after_the_last_sign(home, sources, kind, minutes):
    await sources.start()
    sensor = home.set("binary_sensor.desk", False, kind)
    room = sources.room(occupancy=(sensor, home.set("binary_sensor.dead", None)))
    assert room.reading(now()).occupied is False

    for value in (True, False, True, False)[: 4 if minutes else 2]:
        await home.advance(60)
        home.set(sensor, value)
    if minutes:
        await home.advance(minutes * 60 - 5)
        assert (room.reading(now()).occupied, sources.events) == (True, 1)
    await home.advance(10)

    assert (room.reading(now()).occupied, sources.events) == (False, 2)


async def test_a_silent_contact_keeps_its_state_for_a_while_even_over_a_restart(home, sources):
    await sources.start()
    door = home.set("binary_sensor.balcony", True)
    sources.room(balcony_doors=(door,))
    home.set(door, None)
    await home.advance(minutes=20)
    await sources.restart()
    room = sources.room(balcony_doors=(door,))
    assert room.reading(now()).window_open

    await home.advance(minutes=15)
    reading = room.reading(now())
    assert (reading.window_open, reading.blind_blocked) == (None, True)

    home.set(door, False)
    reading = room.reading(now())
    assert (reading.window_open, reading.blind_blocked) == (False, False)


async def test_nobody_is_home_only_when_everyone_is_known_to_be_out(home, sources):
    await sources.start()
    room = sources.room()
    assert room.reading(now()).anyone_home is None

    for first, second, expected in [
        ("home", "unknown", True),
        ("not_home", "unknown", None),
        ("not_home", "Work", False),
    ]:
        home.set("person.first", first)
        home.set("person.second", second)
        await home.advance()
        assert room.reading(now()).anyone_home is expected
    assert sources.events == 3

    home.set("person.second", "Shed", in_zones=["zone.shed", "zone.home"])
    assert room.reading(now()).anyone_home


async def test_only_changes_that_matter_ask_for_a_decision(home, sources):
    wind, away = home.set("sensor.wind", 5, "wind_speed"), home.set("input_boolean.away", False)
    await sources.start(wind_speed=wind, away=away, people=(home.set("zone.home", 2),))
    room = sources.room(
        temperature=home.set("sensor.t", 20, "temperature"),
        co2=home.set("sensor.co2", 600, "carbon_dioxide"),
        illuminance=home.set("sensor.lux", 400, "illuminance"),
        occupancy=(home.set("binary_sensor.desk", True),),
        doors=(home.set("binary_sensor.door", False),),
    )
    room.wind_limit = 11
    for entity_id, harmless, urgent in [
        ("sensor.t", 19, 6),
        ("sensor.t", 5, None),
        ("sensor.co2", 900, 1100),
        ("sensor.lux", 140, 50),
        ("binary_sensor.door", None, True),
        ("zone.home", 1, 0),
        (away, None, True),
        (wind, 10.9, 11.2),
    ]:
        for value, expected in ((harmless, 0), (urgent, 1)):
            sources.events = 0
            home.set(entity_id, value)
            await home.advance()
            assert sources.events == expected, (entity_id, value)


async def test_a_short_gust_is_held_for_the_decision_and_the_next_one_asks_again(home, sources):
    await sources.start(wind_speed=home.set("sensor.wind", 5, "wind_speed"))
    room = sources.room(wind_limit=11)
    for speed in (14, 6):
        home.set("sensor.wind", speed)
        await home.advance(1)
    assert room.reading(now()).wind_speed == 14

    await home.advance(minutes=5)
    assert room.reading(now()).wind_speed == 6
    sources.events = 0
    home.set("sensor.wind", 13)
    await home.advance()
    assert sources.events == 1


async def test_the_hall_is_its_sensor_or_else_the_other_rooms(home, sources):
    await sources.start()
    hall = home.set("sensor.hall", 15, "temperature")
    room = sources.room(temperature=home.set("sensor.a", 30, "temperature"), hall_temperature=hall)
    frozen = sources.room("b", temperature=home.set("sensor.b", 10, "temperature"))
    sources.room("c", temperature=home.set("sensor.c", 22, "temperature"))
    assert room.reading(now()).hall_temperature == 15

    home.set(hall, None)
    frozen.report(replace(frozen.reading(now()), temperature=18), frozen.outlook(now()))

    assert room.reading(now()).hall_temperature == 20


@pytest.mark.parametrize("expected_lingering_timers", [True])  # the helper's own
async def test_a_schedule_helper_that_comes_late_fills_the_outlook(home, sources):
    await sources.start()
    room = sources.room(schedule="schedule.study")
    week = {
        "tuesday": [{"from": "22:10:00", "to": "24:00:00"}],
        "wednesday": [{"from": "07:00:00", "to": "08:00:00"}],
    }
    await async_setup_component(
        home.hass, "schedule", {"schedule": {"study": {"name": "S", **week}}}
    )
    await home.advance(10)

    outlook = room.outlook(now())
    expected = [local(22, 15 * i) for i in range(8)] + [local(7, 15 * i, days=1) for i in range(4)]
    assert outlook.times[outlook["scheduled"] == 1].tolist() == [m.timestamp() for m in expected]
    assert room.reading(now()).scheduled is False
    assert sources.events
