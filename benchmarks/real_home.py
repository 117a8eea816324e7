"""The room model on a real home: six hours ahead, from each quarter hour of its last seven days.

The trainer gets a site file and a table that ends before those days. Each forecast gets the heating
and the weather that followed, and no indoor temperature after its start. A setpoint hints at the
temperature, so the trial runs again with run time alone. The exit status is 0 if in both the RMSE
is at most 0.70 times that of "the temperature stays as it is", over the same starts.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
import pandas as pd
from sklearn.metrics import root_mean_squared_error
from threadpoolctl import threadpool_limits

from benchmarks.common import SHARED_DATA, verdict
from smart_climate_engine.clock import STEPS_PER_HOUR
from smart_climate_engine.room.model import Room
from smart_climate_engine.site import Site
from smart_climate_engine.table import Table
from smart_climate_trainer.site_file import load_site
from smart_climate_trainer.training import train_site

MAX_RATIO = 0.70
TEST_DAYS, AHEAD = 7, 6 * STEPS_PER_HOUR
SITE_FILE = """\
version: 1
place: {time_zone: America/Los_Angeles, latitude: 37.8, longitude: -122.3, country: US}
history:
  files: [history.csv]
  temperature_unit: °F
  columns:
    outdoor_temperature: outdoor_temperature
    pv_power: {column: pv_power, unit: kW}
virtual_sensors: false
rooms:
  house:
    sources: [{kind: heat_pump}]
    columns:
      temperature: indoor_temperature
      heat_pump_action: hvac_action
"""
TRIALS = {
    "Run time and setpoint": SITE_FILE + "      heat_pump_setpoint: setpoint\n",
    "Run time alone": SITE_FILE,
}


def site_of(site_file: str, rows: pd.DataFrame) -> Site:
    with TemporaryDirectory() as folder:
        rows.to_csv(Path(folder, "history.csv"), index=False)
        (path := Path(folder, "site.yaml")).write_text(site_file, encoding="utf-8")
        return load_site(path)


def forecast(room: Room, log: Table, start: int) -> float:
    """Later readings are overwritten, so that neither the state nor a thermostat can see them."""
    known = log.window(log.start, start + AHEAD + 1)
    air = known["temperature"]
    air[start:] = air[start]
    return float(air[-1] + room.forecast_errors(known, AHEAD)[start])


def trial(name: str, site_file: str, rows: pd.DataFrame) -> tuple[float, float]:
    """The RMSE of the room model, and that of no change."""
    times = pd.to_datetime(rows["time"])
    test_from = times.max() - pd.Timedelta(days=TEST_DAYS)
    training = train_site(site_of(site_file, rows[times < test_from]), jobs=1, progress=False)
    if "house" not in training.rooms:
        sys.exit(f"FAIL | {training.summary()}")
    whole = site_of(site_file, rows).rooms["house"]
    room, log = Room(whole.spec, training.bundle.rooms["house"].model), whole.log
    air = log["temperature"]
    quarters = np.flatnonzero(log.times[:-AHEAD] >= test_from.timestamp())
    starts = quarters[np.isfinite(air[quarters] + air[quarters + AHEAD])]
    forecasts = np.array([forecast(room, log, start) for start in starts])
    if missing := np.isnan(forecasts).sum():
        sys.exit(f"FAIL | {name}: no forecast from {missing} of {len(starts)} starts")
    model, unchanged = (
        root_mean_squared_error(air[starts + AHEAD], each) for each in (forecasts, air[starts])
    )
    print(
        f"{name}: trained on {room.model.days:.1f} days, tested from {len(starts)} of "
        f"{len(quarters)} quarter hours: {model:.2f} K against {unchanged:.2f} K",
        flush=True,
    )
    return model, unchanged


def main() -> int:
    rows = pd.read_csv(SHARED_DATA / "homes" / "heat_pump_home.csv", dtype=str)
    errors = [trial(name, site_file, rows) for name, site_file in TRIALS.items()]
    model, unchanged = max(errors, key=lambda pair: pair[0] / pair[1])
    return verdict(
        model <= MAX_RATIO * unchanged,
        f"RMSE six hours ahead, worse trial: model {model:.2f} K, no change {unchanged:.2f} K",
        f"ratio {model / unchanged:.3f} (limit {MAX_RATIO:.2f})",
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
