"""Array types, and the helpers that several models share."""

import math
import mmap

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def hold_last(values: Floats) -> Floats:
    """Fill each gap with the value before it. A gap at the start stays."""
    latest = np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(len(values))))
    held: Floats = values[latest]
    return held


def fill(values: Floats, stand_in: Floats | float) -> Floats:
    """Put `stand_in` where a value is missing."""
    return np.where(np.isnan(values), stand_in, values)


def off_heap(shape: tuple[int, ...], kind: DTypeLike = np.float64) -> Floats:
    """Zeros in memory straight from the system, which gets it back. The allocator would hoard it.

    A part takes no memory until it is written to.
    """
    size = math.prod(shape) * np.dtype(kind).itemsize
    return np.ndarray(shape, kind, mmap.mmap(-1, max(size, 1)))
