"""Where the sun is, and how much of it reaches a window."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .clock import DAY
from .room.spec import Place

_J2000 = 946_728_000  # noon UTC on 1 January 2000
_GROUND_ALBEDO = 0.2


def sun_position(times: ArrayLike, place: Place) -> tuple[Floats, Floats]:
    """Elevation and azimuth in degrees, by the Astronomical Almanac's low-precision formulas."""
    days = (np.atleast_1d(np.asarray(times, dtype=float)) - _J2000) / DAY
    anomaly = np.radians(357.528 + 0.9856003 * days)
    ecliptic = np.radians(280.46 + 0.9856474 * days + 1.915 * np.sin(anomaly))
    tilt, latitude = np.radians(23.436), np.radians(place.latitude)
    declination = np.arcsin(np.sin(tilt) * np.sin(ecliptic))
    ascension = np.arctan2(np.cos(tilt) * np.sin(ecliptic), np.cos(ecliptic))
    hour_angle = np.radians(280.46 + 360.9856474 * days + place.longitude) - ascension
    toward_meridian = np.cos(declination) * np.cos(hour_angle)
    up = np.sin(latitude) * np.sin(declination) + np.cos(latitude) * toward_meridian
    north = np.cos(latitude) * np.sin(declination) - np.sin(latitude) * toward_meridian
    east = -np.cos(declination) * np.sin(hour_angle)
    return np.degrees(np.arcsin(np.clip(up, -1, 1))), np.degrees(np.arctan2(east, north)) % 360


def wall_irradiance(
    position: tuple[Floats, Floats], cloud_coverage: Floats, facings: ArrayLike
) -> Floats:
    """W/m² on upright surfaces: a row for the diffuse light, then one for each facing's beam.

    The clear sky is Meinel's. Cloud hides the beam and scatters part of it.
    """
    elevation, azimuth = np.radians(position[0]), np.radians(position[1])
    height, cloud = np.maximum(np.sin(elevation), 0), cloud_coverage / 100
    clear_beam = 1353 * 0.7 ** (1 / np.maximum(height, 0.02)) ** 0.678 * (height > 0)
    beam = clear_beam * (1 - 0.95 * cloud**1.5)
    sky = 110 * np.sqrt(height) + 0.25 * (clear_beam - beam) * height
    diffuse = (sky + _GROUND_ALBEDO * (sky + beam * height)) / 2
    incidence = np.cos(elevation) * np.cos(azimuth - np.radians(np.atleast_1d(facings))[:, None])
    return np.vstack([diffuse, beam * np.maximum(incidence, 0)])
