"""`fit-sensors`, `fit-energy` and `predict`, from file to file."""

import csv
import io
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from smart_climate_engine.bundle import Bundle, write_bundle
from smart_climate_engine.table import Table
from smart_climate_trainer.tables.hourly import as_csv

HOURS = np.arange(24 * 12)
HALL = 20 + np.sin(HOURS / 7) + np.sin(HOURS / 31)
STUDY = HALL + 1.5
USE = 0.4 + 0.8 * (HOURS % 24 == 18) + 0.02 * np.sin(HOURS)
LAST_DAY = HOURS >= 24 * 11
FIT_ENERGY = "fit-energy table.csv --target use --time-zone UTC --out bundle.zip"
PREDICT = "predict bundle.zip table.csv --out out.csv"
SITE = """\
version: 1
place: {time_zone: UTC, latitude: 50, longitude: 0}
history: {files: table.csv}
meter: {column: use, unit: kWh}
"""


def write_table(columns):
    Path("table.csv").write_bytes(as_csv(Table(1_769_385_600, 3600, columns), "UTC"))


def predicted(name):
    with Path("out.csv").open(encoding="utf-8") as file:
        return np.array([float(row[name]) for row in csv.DictReader(file)])


def test_a_blank_sensor_is_estimated_under_its_own_name_and_in_the_tables_unit(cli, refusal):
    hall, study = HALL * 1.8 + 32, STUDY * 1.8 + 32
    write_table({"hall temperature (°F)": hall, "STUDY TEMPERATURE (°F)": study})
    fit = "fit-sensors table.csv --target Study_Temperature --time-zone UTC --out bundle.zip"
    assert "RMSE" in cli(fit).out

    write_table({"hall_temperature": hall, "study_temperature": np.where(LAST_DAY, np.nan, study)})
    assert cli(f"{PREDICT} --temperature-unit F").status == 0
    np.testing.assert_allclose(predicted("Study_Temperature"), study, atol=0.2)

    write_table({"hall_temperature": hall - 40})
    assert "other temperatures were in °F" in refusal(PREDICT)
    assert "has none" in refusal(f"{PREDICT} --day-ahead")
    write_table({"other": hall})
    assert "none of the bundle's columns" in refusal(PREDICT)


def test_a_meter_is_forecast_in_kwh_whatever_unit_a_table_states(cli, refusal, caplog):
    write_table({"use": USE * 1000, "outdoor_temperature": HALL})
    assert cli(f"{FIT_ENERGY} --unit wh --country be").status == 0
    assert cli(f"{PREDICT} --day-ahead").status == 0
    from_wh = predicted("use")
    np.testing.assert_allclose(from_wh[LAST_DAY], USE[LAST_DAY], atol=0.15)

    write_table({"use [kWh]": USE, "outdoor_temperature": HALL})
    cli(f"{PREDICT} --day-ahead")
    np.testing.assert_allclose(predicted("use"), from_wh, atol=1e-3)
    assert "says kWh, not Wh" in refusal(f"{FIT_ENERGY} --unit Wh")
    assert "lacks" not in caplog.text

    write_table({"use (kW)": USE})
    assert "measures energy, so not kW" in refusal(PREDICT)
    assert "lacks 'outdoor_temperature'" in caplog.text
    write_table({"outdoor_temperature": HALL})
    assert "needs the meter's column" in refusal(f"{PREDICT} --day-ahead")


@pytest.mark.parametrize(("line", "allowed"), [("--help", set()), (PREDICT, {"numpy"})])
def test_quick_commands_import_no_slow_library(cli, line, allowed):
    write_table({"use": USE})
    cli(FIT_ENERGY)
    program = "import sys; from smart_climate_trainer.cli import main; sys.exit(main())"
    command = [sys.executable, "-X", "importtime", "-c", program, *line.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    slow = {"numpy", "pandas", "scipy", "sklearn", "xgboost", "aiohttp", "matplotlib"}
    assert set(re.findall(r"\| +(\w+)$", imports, re.MULTILINE)) & slow == allowed


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "required: COMMAND"),
        ("train", "one of the arguments SITE --url is required"),
        ("demo --seed -1", "whole number from 0"),
        (FIT_ENERGY.replace("table.csv", "gone.csv"), "gone.csv: No such file"),
        (FIT_ENERGY.replace("use", "usage"), "no column 'usage'.*did you mean 'use'"),
        (FIT_ENERGY.replace("UTC", "Mars"), "'Mars' is not a time zone"),
        (FIT_ENERGY.replace("bundle.zip", "nowhere/bundle.zip"), "cannot write nowhere"),
        (FIT_ENERGY.replace("bundle.zip", "table.csv"), "also an input"),
        (PREDICT, "no virtual sensors and no energy forecast"),
        ("predict table.csv bundle.zip --out out.csv", "not a Smart Climate Opt bundle"),
        ("train bundle.zip --out new.zip", "holds a 'bundle', not a site export"),
        ("train site.yaml --out table.csv", "table.csv is also an input"),
        ("train table.csv", "is a table; list it in a site file"),
        ("train .", "is a folder"),
        ("train site.yaml --out new/", "not of a folder"),
        ("--token eyJhb.eyJpc.x-y train", "invalid choice: '…'"),
    ],
)
def test_a_mistake_gives_one_line_and_changes_no_file(refusal, line, message):
    write_table({"use": USE})
    Path("bundle.zip").write_bytes(write_bundle(Bundle()))
    Path("site.yaml").write_text(SITE)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert re.search(message, refusal(line))
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_new_file_is_private(cli):
    write_table({"use": USE})
    assert cli(FIT_ENERGY).status == 0
    assert Path("bundle.zip").stat().st_mode & 0o777 == 0o600


def test_a_replaced_file_stays_private_and_any_output_takes_any_name(cli, monkeypatch):
    write_table({"电表": USE})
    Path("bundle.zip").touch(mode=0o600)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert cli(FIT_ENERGY.replace("use", "电表")).status == 0
    assert Path("bundle.zip").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        (KeyboardInterrupt, "interrupted"),
        (OSError(28, "No space left"), "bundle.zip: No space left"),
    ],
)
def test_trouble_while_writing_leaves_the_old_file(refusal, monkeypatch, trouble, message):
    def fsync(_):
        raise trouble

    write_table({"use": USE})
    Path("bundle.zip").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fsync)
    assert refusal(FIT_ENERGY).endswith(message)
    assert Path("bundle.zip").read_bytes() == b"old"
    assert len(list(Path().iterdir())) == 2
