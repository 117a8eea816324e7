"""Array types, and the helpers that several models share."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def hold_last(values: Floats) -> Floats:
    """Fill each gap with the value before it. A gap at the start stays."""
    latest = np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(len(values))))
    return values[latest]


def fill(values: Floats, stand_in: Floats | float) -> Floats:
    """Put `stand_in` where a value is missing."""
    return np.where(np.isnan(values), stand_in, values)
