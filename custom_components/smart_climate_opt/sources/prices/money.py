"""What a price's unit says about its scale. The size of a number never does."""

import re

from homeassistant.const import ATTR_UNIT_OF_MEASUREMENT
from homeassistant.core import State
from homeassistant.generated.currencies import ACTIVE_CURRENCIES, HISTORIC_CURRENCIES

STATED_SCALES = {"kWh": 1.0, "cents": 0.01, "MWh": 0.001}
_ENERGY_SCALES = {"kwh": 1.0, "mwh": 0.001, "wh": 1000.0}
_HUNDREDTHS = re.compile(r"(€|euro)?(c|cts?|cents?)€?|¢|p|pence|gbx|[öøo]re|snt|gr|rp|rappen|bani")
_WHOLES = re.compile(r"[a-z]{0,2}\$|[€£¥₩₹₪₺₴฿]|euros?|[dns]?kr|zł|kč|ft|lei|fr|r|лв")
_CODES = {code.lower() for code in ACTIVE_CURRENCIES | HISTORIC_CURRENCIES}
_CENT_FLAGS = ("price_in_cents", "use_cent")


def scale_of(state: State) -> float | None:
    """The factor from an entity's prices to whole money per kWh, or None if it does not say."""
    unit = str(state.attributes.get(ATTR_UNIT_OF_MEASUREMENT)).replace(" ", "").replace(".", "")
    money, _, energy = unit.replace("GBp", "p").lower().partition("/")
    if energy not in _ENERGY_SCALES:
        return None
    flagged = any(state.attributes.get(name) is True for name in _CENT_FLAGS)
    if flagged or _HUNDREDTHS.fullmatch(money):
        return _ENERGY_SCALES[energy] / 100
    return _ENERGY_SCALES[energy] if money in _CODES or _WHOLES.fullmatch(money) else None
