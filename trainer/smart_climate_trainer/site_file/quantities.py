"""A site's columns as the log's quantities: in the engine's units, and without glitches."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from smart_climate_engine.arrays import Floats
from smart_climate_engine.errors import InputError
from smart_climate_engine.room.history import PLAUSIBLE_INDOORS
from smart_climate_engine.sensors.channels import PLAUSIBLE, Quantity

from ..names import key_of, quoted
from ..tables.column import STATES, Column
from ..tables.series import Series, merged
from ..tables.sheet import Sheet, columns_named
from ..tables.units import CELSIUS, Dimension, Unit, doubt_about
from .schema import Origin

_LOGGER = logging.getLogger(__name__)
_MOST_GLITCHES = 0.3  # as a share of the values; more means a wrong column or unit


@dataclass(frozen=True)
class _Kind:
    dimension: Dimension
    low: float
    high: float


# By the end of a log column's name; the first match counts.
_KINDS = {
    ("outdoor_temperature",): _Kind(Dimension.TEMPERATURE, *PLAUSIBLE[Quantity.TEMPERATURE]),
    ("temperature", "setpoint"): _Kind(Dimension.TEMPERATURE, *PLAUSIBLE_INDOORS),
    ("humidity",): _Kind(Dimension.PERCENT, *PLAUSIBLE[Quantity.HUMIDITY]),
    ("cloud_coverage", "lamp", "blind"): _Kind(Dimension.PERCENT, 0, 100),
    ("co2",): _Kind(Dimension.OTHER, *PLAUSIBLE[Quantity.CO2]),
    ("voc", "illuminance"): _Kind(Dimension.OTHER, 0, 200_000),
    ("power", "spare_pv"): _Kind(Dimension.POWER, -100, 1_000_000),  # an inverter draws at night
    ("price",): _Kind(Dimension.PRICE, -1_000_000, 1_000_000),
    ("mode", "action"): _Kind(Dimension.OTHER, -1, 1),
    ("",): _Kind(Dimension.OTHER, 0, 1),
}


@dataclass(frozen=True)
class History:
    """A site's files, and the unit of their temperatures where nothing else states it."""

    sheets: Sequence[Sheet]
    temperature_unit: Unit | None
    any_other_than_celsius: bool  # then a winter's 30 outdoors could be either

    def quantity(self, name: str, origin: Origin) -> Series:
        kind = next(kind for endings, kind in _KINDS.items() if name.endswith(endings))
        if origin.column is None:
            always = Series(
                starts=np.zeros(1), ends=np.full(1, 1e12), values=np.array([origin.value])
            )
            series = self._converted(always, kind, origin)
        else:
            columns = columns_named(origin.column, *self.sheets)
            series = merged([self._read(column, kind, origin) for column in columns])
        return series.with_values(_without_glitches(name, kind, origin, series.values))

    def _read(self, column: Column, kind: _Kind, origin: Origin) -> Series:
        states = STATES
        if kind.dimension is Dimension.PERCENT:  # a lamp that is on, a blind that is open
            states = {word: 100 * value for word, value in STATES.items()}
        elif kind.high > 1:
            states = {}
        own = {key_of(word): value for word, value in (origin.states or {}).items()}
        return self._converted(column.series(states | own), kind, origin)

    def _converted(self, series: Series, kind: _Kind, origin: Origin) -> Series:
        unit = series.stated_unit(origin.unit)
        if not unit and kind.dimension is Dimension.TEMPERATURE:
            unit = self.temperature_unit
            if not unit and self.any_other_than_celsius:
                raise InputError(f"other temperatures are not in {CELSIUS.name}, so give its unit")
        if unit and unit.dimension is not kind.dimension:
            raise InputError(f"{unit.name} is not a unit of this quantity")
        if not unit and (doubt := doubt_about(kind.dimension, series.values, origin.column or "")):
            raise InputError(f"it {doubt}; give its unit, as in {{column: NAME, unit: UNIT}}")
        return replace(series, unit=unit).in_engine_units()


def _without_glitches(name: str, kind: _Kind, origin: Origin, values: Floats) -> Floats:
    high, known = kind.high, np.count_nonzero(~np.isnan(values))
    if name == "pv_power" and np.any(values > 100):  # panels have a peak that sunny days reach
        high = min(high, 10 * float(np.quantile(values[values > 100], 0.95, method="lower")))
    wrong = (values < kind.low) | (values > high * (1 + 1e-9))
    label = quoted(origin.column or origin.value)
    if wrong.sum() > _MOST_GLITCHES * known:
        raise InputError(
            f"many values of {label}, such as {values[wrong][0]:g}, are not within {kind.low:g} "
            f"to {high:g}; check the column and its unit"
        )
    if wrong.any():
        _LOGGER.warning("Left out %d impossible value(s) of %s.", wrong.sum(), label)
    if not known:
        _LOGGER.warning("The column %s has no values.", label)
    return np.where(wrong, np.nan, values.clip(0) if kind.dimension is Dimension.POWER else values)
