from datetime import UTC, datetime

import numpy as np
import pytest

from smart_climate_engine.air import relative_humidity, vapour_pressure
from smart_climate_engine.room.spec import Place
from smart_climate_engine.sun import sun_position, wall_irradiance


def place(latitude, longitude):
    return Place(time_zone="UTC", latitude=latitude, longitude=longitude)


def utc(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


def test_the_sun_stands_as_in_the_example_of_nrels_solar_position_algorithm():
    elevation, azimuth = sun_position(utc(2003, 10, 17, 19, 30, 30), place(39.742476, -105.1786))
    assert elevation[0] == pytest.approx(90 - 50.11162, abs=0.1)
    assert azimuth[0] == pytest.approx(194.34024, abs=0.1)


@pytest.mark.parametrize(
    ("latitude", "month", "height", "bearing"),
    [
        (51.5, 6, 90 - 51.5 + 23.44, 180),
        (51.5, 12, 90 - 51.5 - 23.44, 180),
        (-33.9, 6, 90 - 33.9 - 23.44, 0),
        (78.2, 12, 90 - 78.2 - 23.44, 180),  # polar night
    ],
)
def test_the_solstice_sun_culminates_at_the_height_that_geometry_gives(
    latitude, month, height, bearing
):
    minutes = utc(2027, month, 21) + 60 * np.arange(1440)
    elevation, azimuth = sun_position(minutes, place(latitude, 30.0))
    noon = elevation.argmax()
    assert elevation[noon] == pytest.approx(height, abs=0.05)
    assert noon == pytest.approx(600, abs=3)  # 30° east is two hours early
    assert np.cos(np.radians(azimuth[noon] - bearing)) > 0.999
    assert 0 < azimuth[noon - 180] < 180 < azimuth[noon + 180]


def on_walls(elevation, cloud):
    position = np.array([float(elevation)]), np.array([180.0])
    return wall_irradiance(position, np.array([float(cloud)]), [180, 90, 0])[:, 0]


def test_a_clear_beam_reaches_only_the_wall_that_faces_it():
    diffuse, south, east, north = on_walls(elevation=41.8, cloud=0)
    assert south == pytest.approx(846 * np.cos(np.radians(41.8)), rel=0.1)  # air mass 1.5
    assert (east, north) == pytest.approx((0, 0), abs=1e-6)
    assert 50 < diffuse < 200


def test_cloud_hides_the_beam_and_night_hides_everything():
    assert on_walls(30, 100)[1] < 0.15 * on_walls(30, 0)[1] < on_walls(30, 50)[1]
    assert on_walls(30, 100)[0] > 20
    assert not on_walls(-5, 0).any()


@pytest.mark.parametrize(
    ("celsius", "steam_table_hpa"), [(0, 6.112), (10, 12.282), (20, 23.393), (30, 42.470)]
)
def test_saturation_pressure_agrees_with_the_steam_tables(celsius, steam_table_hpa):
    assert vapour_pressure(celsius, 100) == pytest.approx(steam_table_hpa, rel=0.004)


def test_air_saturates_at_its_dew_point():
    assert relative_humidity(9.27, vapour_pressure(20, 50)) == pytest.approx(100, abs=0.3)
    temperatures = np.array([-10.0, 5, 35])
    assert relative_humidity(temperatures, vapour_pressure(temperatures, 40)) == pytest.approx(40)
