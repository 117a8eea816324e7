"""`predict`: a bundle's estimates for each hour of a table, through the engine alone."""

import logging
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from smart_climate_engine.arrays import Floats
from smart_climate_engine.bundle import MAX_BUNDLE_BYTES, read_bundle
from smart_climate_engine.energy.model import EnergyModel
from smart_climate_engine.energy.predict import predict_table
from smart_climate_engine.errors import InputError
from smart_climate_engine.sensors.estimate import predict_sensors
from smart_climate_engine.sensors.model import SensorModels
from smart_climate_engine.table import Table

from ..files import check_output, read_bytes, write_whole
from ..names import quoted
from ..tables.hourly import as_csv, hourly_table, read_series
from ..tables.meter import samples_for
from ..tables.series import Series
from ..tables.sheet import read_sheet

_LOGGER = logging.getLogger(__name__)


def run(
    *, bundle: Path, table: Path, out: Path, day_ahead: bool, temperature_unit: str | None
) -> None:
    check_output(out, bundle, table)
    models = read_bundle(read_bytes(bundle, MAX_BUNDLE_BYTES))
    sensors, energy = models.sensors, models.energy
    if not (some := sensors or energy):
        raise InputError(f"{bundle} has no virtual sensors and no energy forecast to predict with")
    if day_ahead and not energy:
        raise InputError(f"--day-ahead is for an energy forecast, and {bundle} has none")
    targets = [*(sensors.targets if sensors else ()), *([energy.target] if energy else ())]
    inputs = [*(sensors.inputs if sensors else ()), *(energy.inputs if energy else ())]
    sheet = read_sheet(table, some.time_zone)
    columns = read_series(sheet, [*targets, *inputs], temperature_unit, models.saw_fahrenheit)
    _check_columns(table, columns, set(inputs) - set(targets), targets)
    hours = hourly_table(sheet, columns)
    found = _sensors(sensors, hours, columns) if sensors else {}
    if energy:
        found[energy.target] = _energy(energy, hours, columns.get(energy.target), day_ahead)
    write_whole(out, as_csv(Table(hours.start, hours.step, found), some.time_zone))


def _check_columns(
    path: Path, found: Mapping[str, Series], inputs: set[str], targets: Iterable[str]
) -> None:
    if not found:
        wanted = ", ".join(map(quoted, [*targets, *sorted(inputs)][:4]))
        raise InputError(f"{path} has none of the bundle's columns, such as {wanted}")
    # A day's extremes are worked out from its hours where the table does not have them.
    absent = [
        name for name in inputs - found.keys() if re.sub("_(min|max)$", "", name) not in found
    ]
    if absent:
        names = ", ".join(map(quoted, sorted(absent)))
        _LOGGER.warning("%s lacks %s, so the estimates are less exact.", path, names)


def _sensors(
    models: SensorModels, hours: Table, columns: Mapping[str, Series]
) -> dict[str, Floats]:
    """Each target in the unit that the table has it in."""
    found = dict(predict_sensors(models, hours).columns)
    for name, series in columns.items():
        if name in found and series.unit:
            found[name] = series.unit.from_engine(found[name])
    return found


def _energy(model: EnergyModel, hours: Table, meter: Series | None, day_ahead: bool) -> Floats:
    if meter is None and day_ahead:
        raise InputError(f"--day-ahead needs the meter's column, {quoted(model.target)}")
    samples = samples_for(model.meter, meter) if meter else None
    return predict_table(model, hours, day_ahead, samples)[model.target]
