"""Files of format version 1, which every later release must open. The home in them is made up."""

import re
from pathlib import Path

import numpy as np
import pytest

from smart_climate_engine.bundle import read_bundle
from smart_climate_engine.energy.model import USE
from smart_climate_engine.energy.predict import predict_table
from smart_climate_engine.sensors.estimate import predict_sensors
from smart_climate_engine.site import read_site
from smart_climate_trainer.site_file import load_site

SAMPLES = Path(__file__).parent / "samples"


def export():
    return read_site((SAMPLES / "export-v1.zip").read_bytes())


@pytest.mark.parametrize(
    "site", [export, lambda: load_site(SAMPLES / "site.yaml")], ids=["zip", "yaml"]
)
def test_a_stored_site_opens(site):
    room = site().rooms["office"]
    assert (room.spec.name, room.spec.comfort.temperature_max) == ("Office", 24)
    assert len(room.log) == 956
    assert 18 < np.median(room.log["temperature"]) < 22


def test_a_stored_bundle_opens_and_runs():
    bundle, site = read_bundle((SAMPLES / "bundle-v1.zip").read_bytes()), export()
    assert bundle.rooms["office"].model.days == pytest.approx(10, abs=0.5)

    forecast = predict_table(bundle.energy, site.energy, True)[USE]
    assert forecast.sum() == pytest.approx(site.energy[USE].sum(), rel=0.1)

    hours = site.sensors.table
    blank = hours.with_columns({"office_temperature": np.full(len(hours), np.nan)})
    estimate = predict_sensors(bundle.sensors, blank)["office_temperature"]
    assert np.abs(estimate - hours["office_temperature"]).mean() < 1


def test_the_manual_shows_the_stored_site_file():
    page = (Path(__file__).parents[2] / "docs" / "trainer.md").read_text(encoding="utf-8")
    assert re.findall(r"```yaml\n(.*?)```", page, re.DOTALL) == [
        (SAMPLES / "site.yaml").read_text(encoding="utf-8")
    ]
