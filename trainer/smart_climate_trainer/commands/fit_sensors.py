"""`fit-sensors`: virtual sensors from one table."""

from pathlib import Path

from smart_climate_engine.bundle import Bundle, write_bundle

from ..files import check_output, write_whole
from ..sensors.training import fit_sensors
from ..tables.hourly import all_columns, any_fahrenheit, hourly_table, read_series
from ..tables.sheet import read_sheet


def run(
    *,
    table: Path,
    targets: list[str],
    time_zone: str,
    temperature_unit: str | None,
    out: Path,
    seed: int,
) -> None:
    check_output(out, table)
    sheet = read_sheet(table, time_zone)
    columns = read_series(sheet, all_columns(sheet, targets), temperature_unit)
    targets = [name for name in dict.fromkeys(targets) if name in columns]
    training = fit_sensors(hourly_table(sheet, columns), targets, time_zone, seed=seed)
    bundle = Bundle(sensors=training.models, saw_fahrenheit=any_fahrenheit(columns))
    write_whole(out, write_bundle(bundle))
    print(f"{training.summary()}\n\nWrote {out}.")
