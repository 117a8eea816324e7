# /// script
# dependencies = ["emhass==0.18.7"]
# ///
"""EMHASS's thermal plan for `decision_time.py`, which starts this in an environment of its own.

Each line of input is a day's outlook; each line of output, the CPU seconds that its plan took.
It plans one continuous load, with no battery and none of its forecasts, web server or publishing.
EMHASS's own cache decides, as in its service, whether the last problem can be used again.
"""

import asyncio
import json
import logging
import sys
import time
from pathlib import Path
from typing import Any

import pandas as pd
from emhass import command_line, optimization, utils  # type: ignore[import-not-found]

# About the made-up living room: K an hour at full power, and the share of its lead lost an hour.
POWER_W, HEATING_RATE, COOLING_CONSTANT = 800.0, 3.0, 0.05
SETTINGS = {
    "optimization_time_step": 15,
    "num_threads": 1,
    "set_use_pv": True,
    "number_of_deferrable_loads": 1,
    "nominal_power_of_deferrable_loads": [POWER_W],
    "operating_hours_of_each_deferrable_load": [0],
    "treat_deferrable_load_as_semi_cont": [False],
}
COST_FUNCTION, LOGGER = "profit", logging.getLogger("emhass")
DATA = Path(utils.__file__).with_name("data")
PATHS = {"associations_path": DATA / "associations.csv"}


async def configuration() -> Any:
    config = await utils.build_config(PATHS, LOGGER, DATA / "config_defaults.json")
    params = await utils.build_params(PATHS, {"time_zone": "UTC"}, config | SETTINGS, LOGGER)
    return utils.get_yaml_parse(params, LOGGER)


def planner_for(hass: Any, settings: Any, plant: Any, steps: int) -> Any:
    key = settings, plant, COST_FUNCTION, hass, LOGGER, steps
    if planner := command_line.OptimizationCache.get(*key):
        planner.optim_conf = settings
        planner.update_thermal_start_temps(settings)
        return planner
    prices = "import_price", "export_price"
    planner = optimization.Optimization(
        hass, settings, plant, *prices, COST_FUNCTION, PATHS, LOGGER, num_timesteps=steps
    )
    command_line.OptimizationCache.put(planner, *key)
    return planner


def main() -> None:
    hass, settings, plant = asyncio.run(configuration())
    air = None
    for line in sys.stdin:
        asked = json.loads(line)
        day = pd.DataFrame(asked["outlook"], pd.to_datetime(asked["times"], unit="s", utc=True))
        thermal = asked["band"] | {
            "heating_rate": HEATING_RATE,
            "cooling_constant": COOLING_CONSTANT,
            "start_temperature": air or max(asked["band"]["min_temperatures"]),
        }
        settings = settings | {"def_load_config": [{"thermal_config": thermal}]}
        start = time.process_time()
        planner = planner_for(hass, settings, plant, len(day))
        plan = planner.perform_naive_mpc_optim(day, day["pv_power"], day["other_power"], len(day))
        seconds = time.process_time() - start
        if planner.optim_status != "Optimal":
            sys.exit(f"EMHASS found no plan: {planner.optim_status}")
        # Its room follows its plan, so its hard bounds can always be met.
        air = float(plan["predicted_temp_heater0"].iloc[1])
        print(seconds, flush=True)


if __name__ == "__main__":
    main()
