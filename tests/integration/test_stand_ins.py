"""What takes the place of each sensor or motor that a room lacks."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from homeassistant.setup import async_setup_component

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import (
    Comfort,
)
from simulation.devices import Light, Thermostat, Weather
from tests.integration.support.heated_room import HeatedRoom, live, watch
from tests.integration.support.single_room import (
    STUDY,
    heats_to,
    moves_advised,
    set_up_study,
    split_unit,
)

PRESENCE = "binary_sensor.presence"
BERLIN = ZoneInfo("Europe/Berlin")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


@pytest.mark.parametrize("expected_lingering_timers", [True])  # the schedule helper's own
async def test_without_an_occupancy_sensor_the_schedule_tells_even_if_someone_is_home(home):
    evenings = {day: [{"from": "18:00:00", "to": "22:00:00"}] for day in WEEKDAYS}
    config = {"schedule": {"study": {"name": "Study", **evenings}}}
    assert await async_setup_component(home.hass, "schedule", config)
    home.set("person.resident", "home")
    valve = Thermostat("Valve")
    await set_up_study(home, valve, temperature=19, schedule="schedule.study")
    room = HeatedRoom(STUDY, {valve: 1800}, 19)
    await live(home, room, hours=2)
    assert room.temperature < 18.5
    await live(home, room, hours=6.25)
    assert heats_to(valve) >= 20


async def test_without_a_schedule_anyone_at_home_tells(home):
    home.set("person.resident", "not_home")
    valve = Thermostat("Valve")
    await set_up_study(home, valve, temperature=19)
    await home.stay(hours=1)
    assert home.state("status", STUDY).state in ("empty", "preheating_for_arrival")
    home.set("person.resident", "home")
    await home.advance(30)
    assert heats_to(valve) >= 20
    assert home.state("status", STUDY).state == "heating"


@pytest.mark.parametrize("start", [datetime(2027, 1, 12, 19, 1, tzinfo=BERLIN)])
async def test_with_nothing_to_tell_the_room_is_kept_warm_but_no_lamp_comes_on(home):
    valve, lamp = Thermostat("Valve", target_temperature=12), Light("Lamp")
    lux = home.set("sensor.lux", 0, "illuminance")
    await set_up_study(home, valve, lamp, illuminance=lux)
    night = await live(home, HeatedRoom(STUDY, {valve: 1800}), hours=8)
    assert min(night[STUDY]) > 19.7
    assert home.calls_to(lamp) == []


@pytest.mark.parametrize("start", [datetime(2027, 1, 12, 1, 1, tzinfo=BERLIN)])
@pytest.mark.parametrize("bedroom", [True, False])
async def test_a_bedroom_is_occupied_in_its_sleep_hours_whatever_its_sensor_says(home, bedroom):
    valve = Thermostat("Valve")
    await set_up_study(
        home,
        valve,
        temperature=19,
        comfort=Comfort(sleep=(23, 9), bedroom=bedroom),
        occupancy=(home.set(PRESENCE, False, "presence"),),
    )
    await home.stay(minutes=30)
    assert (heats_to(valve) >= 20) == bedroom


@pytest.mark.parametrize(
    ("start", "cloud", "lit"),
    [
        (datetime(2027, 6, 22, 13, 1, tzinfo=BERLIN), 0, False),
        (datetime(2027, 1, 12, 20, 1, tzinfo=BERLIN), 0, True),
        (datetime(2027, 1, 12, 15, 31, tzinfo=BERLIN), 0, False),
        (datetime(2027, 1, 12, 15, 31, tzinfo=BERLIN), 100, True),
    ],
)
async def test_without_a_lux_sensor_the_sun_and_the_clouds_tell(home, cloud, lit):
    lamp = Light("Lamp")
    await set_up_study(
        home,
        Thermostat("Valve"),
        lamp,
        Weather("Sky", cloud_coverage=cloud),
        occupancy=(home.set(PRESENCE, True, "presence"),),
        window_azimuth_deg=220,
    )
    assert lamp.is_on == lit


async def test_without_a_power_meter_the_action_or_else_the_setpoint_explains_the_warmth(home):
    """The timer swings these rooms by 4 K a day, which nothing but their heating explains."""
    rooms = [HeatedRoom(name, {Thermostat(name): 2000}) for name in ("action", "setpoint")]

    def tend(room, now):
        (heater,) = room.heaters
        if now.minute % 15 == 0:
            room.report(home)
        if room.name == "action":
            heater.report(hvac_action="heating" if room.watts(heater) else "idle")

    await watch(home, rooms, tend, hours=18, metered=False)
    for room in rooms:
        assert home.state("status", room.name).attributes["model_error"] < 0.4


async def test_without_a_room_thermometer_the_thermostats_own_tells(home):
    unit = split_unit(current_temperature=17.0, target_temperature=16)
    await set_up_study(home, unit, Weather("Sky", native_temperature=15), temperature=None)
    assert heats_to(unit) >= 20
    unit.report(current_temperature=29.0)
    await home.stay(hours=1)
    assert unit.hvac_mode == "cool"


@pytest.mark.parametrize(
    ("temperature", "humidity", "reason"),
    [(22, 45, None), (22, 78, "damp_air"), (28, 40, "free_cooling")],
)
async def test_without_an_air_sensor_humidity_and_temperature_give_the_advice(
    home, temperature, humidity, reason
):
    await set_up_study(
        home,
        Thermostat("Valve"),
        Weather("Sky", native_temperature=15, humidity=50),
        temperature=temperature,
        humidity=home.set("sensor.humidity", humidity, "humidity"),
        occupancy=(home.set(PRESENCE, True, "presence"),),
    )
    await home.stay(minutes=5)
    assert moves_advised(home) == (["open"] if reason else [])
    assert home.state("window_advice", STUDY).attributes.get("reason") == reason


@pytest.mark.parametrize("start", [datetime(2027, 7, 20, 12, 1, tzinfo=BERLIN)])
async def test_a_blind_without_a_motor_gets_advice(home):
    await set_up_study(
        home,
        split_unit(),
        Weather("Sky", native_temperature=33, cloud_coverage=0),
        temperature=26,
        occupancy=(home.set(PRESENCE, True, "presence"),),
        manual_blind=True,
        window_azimuth_deg=180,
        window_area_m2=6,
    )
    assert moves_advised(home, "blind") == ["close"]
    assert home.state("blind_advice", STUDY).attributes["reason"] == "keep_cool"
