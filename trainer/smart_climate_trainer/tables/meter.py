"""A meter's column as the samples that the energy forecast reads."""

from smart_climate_engine.energy.meter import Samples
from smart_climate_engine.errors import InputError

from .series import Series
from .units import Dimension, Unit


def meter_samples(series: Series, given: Unit | None) -> tuple[Samples, str | None]:
    """The samples and their unit: kW or kWh, or None if neither the file nor the user says."""
    unit = series.stated_unit(given)
    if unit is None:
        return (series.starts, series.values), None
    if unit.dimension is Dimension.POWER:
        return (series.starts, unit.to_engine(series.values) / 1000), "kW"
    if unit.dimension is Dimension.ENERGY:
        return (series.starts, unit.to_engine(series.values)), "kWh"
    raise InputError(f"a meter cannot be in {unit.name}; name a column in kWh, Wh, kW or W")
