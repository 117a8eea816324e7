import pytest

from smart_climate_trainer.tables.hourly import all_columns, hourly_table, read_series
from smart_climate_trainer.tables.sheet import read_sheet


@pytest.fixture
def sheet_of(tmp_path):
    def sheet_of(content, zone="UTC"):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_sheet(path, zone)

    return sheet_of


@pytest.fixture
def hours_of(sheet_of):
    """A file's first hour and its hourly columns, with None for a gap."""

    def hours_of(content, zone="UTC", temperature_unit=None):
        sheet = sheet_of(content, zone)
        table = hourly_table(sheet, read_series(sheet, all_columns(sheet, []), temperature_unit))
        return table.start, {
            name: [None if value != value else round(value, 6) for value in values.tolist()]
            for name, values in table.columns.items()
        }

    return hours_of
