"""The scale on which each quantity is nearest to linear in its inputs."""

import numpy as np

from ..arrays import Floats
from .channels import FLAGS, PLAUSIBLE, Quantity

# The least spread that counts as movement: about a sensor's resolution, on its scale.
_RESOLUTION = {Quantity.HUMIDITY: 0.01, Quantity.CO2: 0.003} | dict.fromkeys(FLAGS, 0.2)


def resolution(quantity: Quantity) -> float:
    return _RESOLUTION.get(quantity, 0.03)


def plausible(values: Floats, quantity: Quantity) -> Floats:
    """The values, with error codes blanked."""
    low, high = PLAUSIBLE.get(quantity, (-1e12, 1e12))
    return np.where((values >= low) & (values <= high), values, np.nan)


def to_scale(values: Floats, quantity: Quantity) -> Floats:
    """Rooms differ in CO₂ by a factor, and in humidity by both a factor and an offset."""
    values = plausible(values, quantity)
    if quantity is Quantity.HUMIDITY:
        return np.sqrt(values)
    return np.log(values) if quantity is Quantity.CO2 else values


def from_scale(values: Floats, quantity: Quantity) -> Floats:
    """Back to the quantity's unit, within what is plausible."""
    if quantity in PLAUSIBLE:
        values = np.clip(values, *to_scale(np.array(PLAUSIBLE[quantity]), quantity))
    if quantity is Quantity.HUMIDITY:
        return values**2
    return np.exp(values) if quantity is Quantity.CO2 else values
