"""What comfort and commands are worth.

Money inside the controller is counted in kWh at the home's usual price, so the currency is of no
account. The user's weights multiply these defaults.
"""

from typing import Any

from ..clock import STEPS_PER_HOUR

KELVIN_HOUR = 0.45  # outside the band while someone is in
LIMIT_KELVIN_HOUR = 20.0  # past a hard limit, whatever the weights
STRAY = 0.035  # per K² and hour away from the plan
DARK_HOUR = 1.0
VIEW_HOUR = 0.008  # an open blind by day, to someone who is in
PPM_HOUR = 1e-3  # just above the limit
DAMP_PERCENT = 0.15  # for each % of relative humidity above the limit that airing takes out
THERMOSTAT_COMMAND = 0.0009
LAMP_COMMAND = 0.004
BLIND_COMMAND = 0.005
PROMPT = 0.006
CLEARLY = 0.0002  # what the check must save to overrule the policy; less than any command

STEP_HOURS = 1 / STEPS_PER_HOUR
KWH_PER_WATT_STEP = STEP_HOURS / 1000


def bill(watts: Any, buy: Any, sell: Any, spare_w: Any) -> Any:
    """A step's cost: spare solar power at the price it would have sold for, the rest as bought."""
    return (sell * watts + (buy - sell) * (watts - spare_w) * (watts > spare_w)) * KWH_PER_WATT_STEP
