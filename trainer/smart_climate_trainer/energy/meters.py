"""Telling from a column's name and readings what kind of meter it is."""

import re

import numpy as np

from smart_climate_engine.clock import HOUR
from smart_climate_engine.energy.meter import Meter, MeterKind, Samples
from smart_climate_engine.errors import InputError
from smart_climate_engine.table import Table

UNITS = {"kWh": 1.0, "Wh": 0.001, "kW": 1.0, "W": 0.001}
_RISES_OF_A_COUNTER = 0.8  # of all changes; one that is reset every day has about 0.95
# A home's peak is above the first in W or Wh, and below the second in kW or kWh.
_PEAK_IN_WATTS, _PEAK_IN_KILOWATTS = 500.0, 50.0


def recognise(name: str, samples: Samples, rows: Table, unit: str | None) -> tuple[Meter, str]:
    """The kind of meter, and its unit: the given one, the one in its name, or by its size."""
    words = re.findall("[a-z]+", name.lower())
    units = {each.lower(): each for each in UNITS}
    if unit is not None and unit.lower() not in units:
        raise InputError(f"the unit {unit!r} is unknown; use one of {', '.join(UNITS)}")
    unit = next((units[word] for word in [str(unit).lower(), *words[::-1]] if word in units), None)
    kind = _kind(name, words, samples, unit)
    unit = unit or _unit_by_size(name, Meter(kind=kind), samples, rows)
    return Meter(kind=kind, scale=UNITS[unit]), unit


def _kind(name: str, words: list[str], samples: Samples, unit: str | None) -> MeterKind:
    times, values = samples
    changes = np.diff(values[~np.isnan(values)])
    rises, falls = int((changes > 0).sum()), int((changes < 0).sum())
    if unit in ("kW", "W"):
        return MeterKind.POWER
    if rises >= max(_RISES_OF_A_COUNTER * (rises + falls), 3):
        return MeterKind.COUNTER
    if unit is None and "power" in words:
        return MeterKind.POWER
    # An hour's kWh and its mean kW are the same number; for other periods they are not.
    if (
        unit is None
        and "energy" not in words
        and len(times) > 1
        and np.median(np.diff(times)) != HOUR
    ):
        raise InputError(
            f"{name!r} may be energy or power; say which with --unit (kWh, Wh, kW or W)"
        )
    return MeterKind.INTERVAL


def _unit_by_size(name: str, meter: Meter, samples: Samples, rows: Table) -> str:
    is_power = meter.kind is MeterKind.POWER
    values = samples[1] if is_power else meter.hourly(samples, rows)
    peak = np.quantile(values[values > 0], 0.99, method="lower") if (values > 0).any() else 0
    small, large = ("W", "kW") if is_power else ("Wh", "kWh")
    if _PEAK_IN_KILOWATTS < peak < _PEAK_IN_WATTS:
        raise InputError(f"{name!r} may be in {small} or in {large}; say which with --unit")
    return small if peak >= _PEAK_IN_WATTS else large
