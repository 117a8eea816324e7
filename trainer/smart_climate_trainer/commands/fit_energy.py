"""`fit-energy`: an energy forecast from one table."""

from pathlib import Path

from smart_climate_engine.bundle import Bundle, write_bundle

from ..energy.training import train_energy
from ..files import check_output, write_whole
from ..tables.hourly import all_columns, any_fahrenheit, hourly_table, read_series
from ..tables.meter import samples_to_fit
from ..tables.sheet import read_sheet
from ..tables.units import unit_named


def run(
    *,
    table: Path,
    target: str,
    time_zone: str,
    country: str | None,
    unit: str | None,
    temperature_unit: str | None,
    compare: bool,
    hybrid: str | None,
    out: Path,
    seed: int,
) -> None:
    check_output(out, table)
    sheet = read_sheet(table, time_zone)
    columns = read_series(sheet, all_columns(sheet, [target]), temperature_unit)
    samples, unit = samples_to_fit(columns[target], unit_named(unit or ""))
    training = train_energy(
        hourly_table(sheet, columns),
        target,
        time_zone,
        country,
        samples=samples,
        unit=unit,
        compare=compare,
        hybrid=hybrid,
        seed=seed,
    )
    bundle = Bundle(energy=training.model, saw_fahrenheit=any_fahrenheit(columns))
    write_whole(out, write_bundle(bundle))
    print(f"{training.summary()}\n\nWrote {out}.")
