"""Moist air, by the Magnus formula with the WMO's constants."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

OUTDOOR_CO2 = 420.0  # ppm
HEAT_CAPACITY = 0.34  # Wh per m³ and K


def vapour_pressure(temperature: ArrayLike, humidity: ArrayLike) -> Any:
    """hPa, from °C and % relative humidity."""
    celsius = np.asarray(temperature)
    return np.asarray(humidity) / 100 * 6.112 * np.exp(17.62 * celsius / (243.12 + celsius))


def relative_humidity(temperature: ArrayLike, vapour: ArrayLike) -> Any:
    """%, from °C and hPa."""
    return np.asarray(vapour) / vapour_pressure(temperature, 1.0)
