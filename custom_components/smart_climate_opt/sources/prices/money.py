"""What a price's unit says about its scale. The size of a number never does."""

from homeassistant.const import ATTR_UNIT_OF_MEASUREMENT
from homeassistant.core import State
from homeassistant.generated.currencies import ACTIVE_CURRENCIES, HISTORIC_CURRENCIES

STATED_SCALES = {"kWh": 1.0, "cents": 0.01, "MWh": 0.001}
_ENERGY_SCALES = {"kwh": 1.0, "mwh": 0.001, "wh": 1000.0}
_HUNDREDTHS = frozenset(
    [
        "c",
        "ct",
        "cts",
        "cent",
        "cents",
        "¢",
        "c€",
        "€c",
        "ct€",
        "€ct",
        "€cent",
        "eurocent",
        "eurocents",
        "cent€",
        "snt",
        "senti",
        "p",
        "pence",
        "gbx",
        "öre",
        "øre",
        "ore",
        "gr",
        "rp",
        "rappen",
        "bani",
    ]
)
_WHOLES = frozenset(
    [
        "€",
        "$",
        "£",
        "¥",
        "₩",
        "₹",
        "₪",
        "₺",
        "₴",
        "฿",
        "a$",
        "c$",
        "nz$",
        "r$",
        "us$",
        "euro",
        "euros",
        "kr",
        "dkr",
        "nkr",
        "skr",
        "zł",
        "kč",
        "ft",
        "lei",
        "fr",
        "r",
        "лв",
    ]
) | {code.lower() for code in ACTIVE_CURRENCIES | HISTORIC_CURRENCIES}
_CENT_FLAGS = ("price_in_cents", "use_cent")


def scale_of(state: State) -> float | None:
    """The factor from an entity's prices to whole money per kWh, or None if it does not say."""
    unit = str(state.attributes.get(ATTR_UNIT_OF_MEASUREMENT)).replace(" ", "").replace(".", "")
    money, _, energy = unit.replace("GBp", "p").lower().partition("/")
    if energy not in _ENERGY_SCALES:
        return None
    if money in _HUNDREDTHS or any(state.attributes.get(name) is True for name in _CENT_FLAGS):
        return _ENERGY_SCALES[energy] / 100
    return _ENERGY_SCALES[energy] if money in _WHOLES else None
