"""A meter's column as the samples that the energy forecast reads."""

from smart_climate_engine.energy.meter import Meter, MeterKind, Samples
from smart_climate_engine.errors import InputError

from .series import Series
from .units import Dimension, Unit

_TO_KILO = {Dimension.POWER: 0.001, Dimension.ENERGY: 1.0}  # from the engine's W and kWh


def samples_to_fit(series: Series, given: Unit | None) -> tuple[Samples, str | None]:
    """The readings as they are written, and their unit if the file or the user says it."""
    unit = series.stated_unit(given)
    return (series.starts, series.values), unit.name if unit else None


def samples_for(meter: Meter, series: Series) -> Samples:
    """The readings in the unit that `meter` was fitted on."""
    if series.unit is None:
        return series.starts, series.values
    dimension = Dimension.POWER if meter.kind is MeterKind.POWER else Dimension.ENERGY
    if series.unit.dimension is not dimension:
        raise InputError(f"the bundle's meter measures {dimension}, so not {series.unit.name}")
    return series.starts, series.unit.to_engine(series.values) * _TO_KILO[dimension] / meter.scale
