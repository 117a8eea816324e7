import numpy as np
import pytest

from smart_climate_engine.clock import STEP, STEPS_PER_DAY
from smart_climate_engine.room.daylight import Sky, fit_daylight, logged_sky, transmittance
from smart_climate_engine.room.model import Room, RoomModel
from smart_climate_engine.room.size import size_of
from smart_climate_engine.room.spec import Comfort, Lamp, Place
from smart_climate_engine.room.ventilation import (
    air_changes,
    diluted,
    draught,
    fit_ventilation,
    staleness,
    voc_limit,
)
from smart_climate_engine.table import Table
from tests import made_up_room as truth
from tests.made_up_room import SUMMER, WINTER, MadeUpRoom, at, during, spec_of

pytestmark = pytest.mark.filterwarnings("error")

SPEC = spec_of(lamp=Lamp())
PRIOR = Room(SPEC, RoomModel()).parameters


def expected_lux(spec, *hours, day=SUMMER):
    sky = Sky(spec, at(np.array(hours, dtype=float), day), np.zeros(len(hours)))
    return sky.lux(Room(spec, RoomModel()).parameters)


def test_an_east_window_is_brightest_in_the_morning():
    night, morning, afternoon = expected_lux(spec_of(window_azimuth_deg=90), 0, 8, 16)
    assert morning > 3 * afternoon > night == 0


def test_an_unknown_window_is_taken_to_face_the_equator_in_both_hemispheres():
    south = spec_of(place=Place(time_zone="UTC", latitude=-51.5, longitude=0))
    assert expected_lux(south, 12, day=WINTER) == pytest.approx(expected_lux(SPEC, 12), rel=0.05)
    facing_the_pole = expected_lux(spec_of(window_azimuth_deg=0), 12)
    assert expected_lux(SPEC, 12) > 2 * facing_the_pole


def test_the_daylight_outside_the_blind_is_read_from_a_sensor_behind_it():
    sky = Sky(SPEC, at(np.array([12.0, 12, 0]), SUMMER), np.zeros(3))
    behind = 900 * transmittance(PRIOR, 50) + PRIOR["lamp_lux"] / 2
    noon, unmeasured, night = sky.measured_lux(PRIOR, np.array([behind, np.nan, 80]), 50, 50)
    assert noon == pytest.approx(900, rel=0.02)
    assert (unmeasured, night) == (sky.lux(PRIOR)[1], 0)


def test_a_ray_on_the_sensor_does_not_make_more_heat_than_the_sun_has():
    sky = Sky(SPEC, np.array([at(12.0)]), np.zeros(1))
    assert sky.irradiance(PRIOR, np.array([90_000.0]))[0] < 1000


def test_the_fit_finds_what_the_blind_lets_through():
    rows = np.arange(6 * STEPS_PER_DAY)
    daylight = 1500 * np.maximum(np.sin(np.pi * (rows % 96 - 16) / 64), 0) * (rows % 96 > 16)
    blind, lamp = 100.0 * (rows % 14 < 7), 100.0 * (rows % 96 > 86)
    lux = daylight * np.where(blind, 1, 0.3) + 2.5 * lamp
    log = Table(SUMMER, STEP, {"illuminance": lux, "blind": blind, "lamp": lamp})
    found = fit_daylight(SPEC, log, PRIOR)
    assert transmittance(found, 0) == pytest.approx(0.3, abs=0.03)
    assert transmittance(found, 100) == pytest.approx(1)
    assert found["lamp_lux"] == pytest.approx(250, rel=0.05)


def test_solar_power_stands_in_for_cloud_cover():
    day = np.maximum(np.sin(np.pi * (np.arange(96) - 24) / 48), 0)
    power = np.outer([4000, 4000, 600, 4000, 4000], day).ravel()
    lux = logged_sky(SPEC, Table(WINTER, STEP, {"pv_power": power})).lux(PRIOR)
    assert lux[2 * 96 + 48] < 0.6 * lux[96 + 48]


def test_one_air_change_leaves_a_share_of_one_over_e():
    changes = air_changes({"leak_ach": 0.5, "window_ach": 2.5, "door_ach": 1}, window=1, door=1)
    assert changes == 1  # four an hour
    assert diluted(1420, changes, 0) == pytest.approx(420 + 1000 / np.e)
    assert diluted(1020, 0.25, 150) == pytest.approx(1020)  # breathed out as fast as it leaves


def test_a_window_draws_more_the_larger_the_difference_either_way():
    assert 0 < draught(20, 20) < draught(20, 30) == draught(20, 10) < draught(20, -10)


def test_voc_reaches_its_limit_where_co2_would_and_co2_comes_first():
    found = staleness(SPEC, 250, np.array([np.nan, 600]), np.array([250.0, 250]))
    assert found.tolist() == [SPEC.comfort.co2_max, 600]
    assert np.isnan(staleness(SPEC, None, np.nan, 250))


def test_the_voc_limit_is_given_else_above_what_is_usual_in_the_room():
    log = Table(0, STEP, {"voc": np.linspace(50, 150, 200)})
    assert voc_limit(spec_of(comfort=Comfort(voc_max=80)), log) == 80
    assert 110 < voc_limit(SPEC, log) < 250
    assert voc_limit(SPEC, log.tail(4)) is None


def test_air_changes_are_learnt_from_voc_alone():
    spec = spec_of(has_door=True)
    log = MadeUpRoom(spec, occupied=during(7, 18)).live(days=4)
    log = log.with_columns({"voc": (log["co2"] - 420) / 7, "co2": log["none"]})
    found = fit_ventilation(spec, size_of(spec), log, PRIOR)
    assert found["leak_ach"] == pytest.approx(truth.LEAK_ACH, rel=0.15)
    assert found["door_ach"] == pytest.approx(truth.DOOR_ACH, rel=0.15)
